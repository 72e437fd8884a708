use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray, VariantNames};

use super::stable_names;

/// Why the search for lost orders cannot show that it has found them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum RecoveryObstacle {
    /// The gateway refuses the extended status, which finds an order by its number, or has
    /// given it no clear answer for the settling period. Or a former account must be searched,
    /// and its login was not given.
    NoSearch,
    /// The backup is older than the key from which this account's order numbers derive.
    OldBackup,
    /// An order was found, and the gateway did not say which payment it was made for.
    UnplacedOrder,
}

stable_names!(pub RecoveryObstacle, "obstacle");

/// The search for the orders that a restored backup lacks. While there is one, no payment takes
/// an attempt (V4).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Recovery {
    /// When it began.
    pub since: Timestamp,
    /// How many orders it has brought into the books.
    pub orders_found: u64,
    /// If there is one, a person must check SATIM's console and then end the recovery.
    pub obstacle: Option<RecoveryObstacle>,
}

/// A recovery, and how far it has come. Stored as JSON: a new field needs a default.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Search {
    pub recovery: Recovery,
    /// The first place in the series of order numbers that the gateway has not been asked about.
    pub next: u64,
    /// The backup had the key to that series.
    pub has_the_key: bool,
    pub has_unplaced_orders: bool,
    /// Every order of the database that the restore replaced has been taken from it.
    pub has_replaced_books: bool,
    /// Since when the gateway has answered about no number.
    pub stalled_since: Option<Timestamp>,
}

/// How far a gateway account has come in its series of order numbers, which starts at 1 (V1).
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Account {
    /// The furthest place that was given to an attempt.
    pub issued: u64,
    /// The furthest place at which the gateway is known to have an order.
    pub confirmed: u64,
    pub reuses: u64,
    pub search: Option<Search>,
    /// This row stayed in place while older books were loaded around it.
    pub outlived_books: bool,
}

/// Every gateway account that an app's books know, by its id. Each has its own search, and together
/// those are one recovery.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Accounts(pub BTreeMap<String, Account>);

impl Accounts {
    pub(crate) fn of(&mut self, id: &str) -> &mut Account {
        self.0.entry(id.into()).or_default()
    }

    pub(crate) fn searches(&mut self) -> impl Iterator<Item = &mut Search> {
        self.0.values_mut().filter_map(|it| it.search.as_mut())
    }

    pub(crate) fn are_searched(&self) -> bool {
        self.0.values().any(|it| it.search.is_some())
    }

    pub(crate) fn recovery(&self) -> Option<Recovery> {
        let searches = self.0.values().filter_map(|it| it.search.as_ref());
        searches
            .map(|search| search.recovery.clone())
            .reduce(|one, other| Recovery {
                since: one.since.min(other.since),
                orders_found: one.orders_found + other.orders_found,
                obstacle: one.obstacle.or(other.obstacle),
            })
    }
}
