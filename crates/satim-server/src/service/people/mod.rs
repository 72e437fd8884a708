//! The console's people: those of the settings file, and those that the database holds.
//!
//! An owner can print an invitation for any address and open it, so an address proves nothing. Three
//! rules make that harmless:
//!
//! - A role is given only by opening its own invitation, to an account with the invited address.
//! - Several accounts may have one address, and the password tells them apart. So none blocks
//!   another, and signing up never says whether there is one.
//! - An owner changes roles at one merchant, and nothing else of an account.

mod invitations;
mod links;
mod mail;
mod passwords;
mod person;
mod requests;
mod roles;
pub(crate) mod throttle;
mod totp;

use sha2::{Digest, Sha256};

pub(crate) use self::invitations::{Invitation, Joiner, NewInvitation};
pub(crate) use self::links::Printed;
pub(crate) use self::person::Person;
use super::Refusal;
use crate::notices::mail::parse_address;

/// Where a role or an invitation names its merchant, this stands for an administrator's.
const WHOLE_SERVICE: &str = "";
/// A person's label, which holds the address, must fit in a timeline.
const MAX_EMAIL_CHARS: usize = 200;

/// An address in the form in which it is stored and compared.
pub(crate) fn parse_email(typed: &str) -> Option<String> {
    let email = parse_address(typed)?.to_string().to_lowercase();
    (email.len() <= MAX_EMAIL_CHARS).then_some(email)
}

pub(crate) fn new_token() -> String {
    hex::encode(rand::random::<[u8; 32]>())
}

/// Stands for `secret` where it must not appear itself. Each purpose gives an unrelated value.
pub(crate) fn digest(purpose: &str, secret: &str) -> String {
    hex::encode(Sha256::digest(format!("{purpose}:{secret}")))
}

/// The console has a text for each `cause`.
fn refusal(cause: &'static str, sentence: impl Into<String>) -> anyhow::Error {
    Refusal::Conflict(cause, sentence.into()).into()
}

fn bad_email() -> anyhow::Error {
    refusal(
        "email",
        format!(
            "give one e-mail address of at most {MAX_EMAIL_CHARS} characters, such as accounts@example.dz"
        ),
    )
}
