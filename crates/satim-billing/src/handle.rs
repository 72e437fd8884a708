//! The handle, and what links and bills have in common.

use std::str::FromStr;

use jiff::civil::Date;
use satim_inbox::Database;
use satim_payments::limits::MAX_PAGE_SIZE;
use satim_payments::{ALGIERS, Error, Payments};

/// The condition that keeps a scoped query within its app and environment (J2).
pub(crate) const OURS: &str = "app = $1 AND environment = $2";
/// 96 bits cannot be guessed, and still leave room for a message in one SMS.
const TOKEN_BYTES: usize = 12;
/// Sorts after every id.
const AFTER_EVERY_ID: &str = "~";

/// A merchant's links and bills. Cheap to clone.
///
/// Any call may also fail with [`ErrorKind::Storage`](satim_payments::ErrorKind::Storage).
#[derive(Clone, Debug)]
pub struct Billing {
    pub(crate) payments: Payments,
}

/// One page of a list, newest first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct List<T> {
    /// What is on this page.
    pub items: Vec<T>,
    /// What to pass to get the next page, if there is one.
    pub next_cursor: Option<String>,
}

impl Billing {
    /// The payments that it makes.
    pub fn payments(&self) -> &Payments {
        &self.payments
    }

    /// The date in Algiers, by the clock that payments go by.
    pub fn today(&self) -> Date {
        ALGIERS.to_datetime(self.payments.now()).date()
    }

    pub(crate) fn database(&self) -> &Database {
        self.payments.database()
    }

    /// V4: a lost payment may have taken the place, or paid the bill.
    pub(crate) async fn ensure_no_recovery(&self) -> Result<(), Error> {
        match self.payments.recovery().await? {
            Some(_) => Err(Error::recovering()),
            None => Ok(()),
        }
    }
}

impl<T> List<T> {
    /// From up to `limit + 1` items.
    pub(crate) fn of(mut items: Vec<T>, limit: usize, id: impl Fn(&T) -> String) -> Self {
        let has_more = items.len() > limit;
        items.truncate(limit);
        let next_cursor = items.last().filter(|_| has_more).map(id);
        Self { items, next_cursor }
    }
}

/// Checks a request for a page, and gives the text that all its ids sort before.
pub(crate) fn page_before<Id: FromStr + ToString>(
    cursor: Option<&str>,
    limit: usize,
) -> Result<String, Error> {
    if !(1..=MAX_PAGE_SIZE).contains(&limit) {
        return Err(Error::invalid(
            "limit",
            format!("must be from 1 to {MAX_PAGE_SIZE}"),
        ));
    }
    let id = cursor.map(str::parse::<Id>).transpose();
    let id = id.map_err(|_| Error::invalid("cursor", "is not one that this list gave"))?;
    Ok(id.map_or(AFTER_EVERY_ID.into(), |it| it.to_string()))
}

/// The unguessable end of a link's or a bill's address.
pub(crate) fn new_token() -> String {
    hex::encode(rand::random::<[u8; TOKEN_BYTES]>())
}

pub(crate) fn is_token(text: &str) -> bool {
    text.len() == 2 * TOKEN_BYTES && text.bytes().all(|it| it.is_ascii_hexdigit())
}

/// 32 hex digits that depend on `parts` alone.
pub(crate) fn digest(parts: &[&str]) -> String {
    satim_inbox::event_id(parts).replace("evt_", "")
}
