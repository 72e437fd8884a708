//! `[[operators]]`: who may use the console.

use serde::{Deserialize, Serialize};

use super::Secret;
use crate::settings::passwords;

/// The name that a timeline gives to a request made with an API key. No operator may have it.
pub(crate) const API_ACTOR: &str = "api";

const MAX_NAME_CHARS: usize = 64;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Operator {
    pub name: Name,
    pub password_hash: PasswordHash,
    pub role: Role,
}

/// Each may do all that those before it may.
#[derive(
    Clone,
    Copy,
    Debug,
    Deserialize,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    strum::Display,
    strum::EnumString,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub(crate) enum Role {
    ReadOnly,
    Full,
    /// Also manages one merchant's settings, keys, webhooks and people.
    Owner,
    /// Of the service, and so of every merchant.
    Administrator,
}

/// What an operator logs in as, and what timelines call them.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Name(String);

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Secret")]
pub(crate) struct PasswordHash(Secret);

impl Name {
    pub(crate) fn as_str(&self) -> &str {
        &self.0
    }

    /// The form in which names are compared: a phone's keyboard adds a capital and a space.
    pub(crate) fn fold(typed: &str) -> String {
        typed.trim().to_lowercase()
    }

    pub(crate) fn is(&self, typed: &str) -> bool {
        Self::fold(&self.0) == Self::fold(typed)
    }
}

impl TryFrom<String> for Name {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let name = text.trim();
        if !(1..=MAX_NAME_CHARS).contains(&name.chars().count()) || name.contains(char::is_control)
        {
            return Err(format!(
                "must be one line of 1 to {MAX_NAME_CHARS} characters"
            ));
        }
        if name.eq_ignore_ascii_case(API_ACTOR)
            || super::KeyActor::read(&Self::fold(name)).is_some()
        {
            return Err(format!(
                "{name:?} is what timelines call the holder of an API key"
            ));
        }
        Ok(Self(name.into()))
    }
}

impl PasswordHash {
    pub(crate) fn expose(&self) -> &str {
        self.0.expose()
    }
}

impl TryFrom<Secret> for PasswordHash {
    type Error = String;

    fn try_from(secret: Secret) -> Result<Self, String> {
        passwords::check_hash(secret.expose())?;
        Ok(Self(secret))
    }
}

pub(super) fn faults(operators: &[Operator]) -> impl Iterator<Item = String> {
    operators
        .iter()
        .enumerate()
        .filter_map(|(position, operator)| {
            let name = operator.name.as_str();
            let is_taken = operators[..position]
                .iter()
                .any(|earlier| earlier.name.is(name));
            is_taken.then(|| format!("operators: the name {name:?} is given twice"))
        })
}
