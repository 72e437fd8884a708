//! Which column means what.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use strum::{EnumString, VariantArray};

/// What a column can mean. As text it is in snake case, such as `due_on`.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    EnumString,
    VariantArray,
    strum::Display,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Role {
    Reference,
    /// The whole name, or the family name if another column has the first name.
    Name,
    FirstName,
    Email,
    Phone,
    Amount,
    DueOn,
    Description,
    Language,
}

impl Role {
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Whether there is no bill without it.
    pub fn is_required(self) -> bool {
        matches!(self, Self::Reference | Self::Amount)
    }
}

/// The column of each role, counted from 0. One column may have several roles.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Mapping {
    /// The bills are under this row. Without it, they start at the top.
    pub header_row: Option<u32>,
    columns: BTreeMap<Role, usize>,
    undecided: BTreeMap<Role, Vec<usize>>,
}

impl Mapping {
    /// No column has a role yet.
    pub fn new(header_row: Option<u32>) -> Self {
        Self {
            header_row,
            ..Self::default()
        }
    }

    pub fn column(&self, role: Role) -> Option<usize> {
        self.columns.get(&role).copied()
    }

    /// Gives the role to a column or to none. Either answers the question of [`Self::candidates`].
    pub fn set(&mut self, role: Role, column: Option<usize>) {
        self.undecided.remove(&role);
        match column {
            Some(column) => self.columns.insert(role, column),
            None => self.columns.remove(&role),
        };
    }

    /// The columns among which the person still has to choose. No row is read until they have.
    pub fn candidates(&self, role: Role) -> &[usize] {
        self.undecided.get(&role).map_or(&[], Vec::as_slice)
    }

    pub(super) fn propose(&mut self, role: Role, candidates: Vec<usize>) {
        if candidates.len() > 1 {
            self.undecided.insert(role, candidates);
        } else {
            self.set(role, candidates.first().copied());
        }
    }
}
