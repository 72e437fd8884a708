//! What a service with many apps needs to know of each, without opening it.

use serde::Serialize;

use super::{Attention, Sums};

/// One app's takings, and what needs looking at.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AppOverview {
    /// One for each currency in which money moved today.
    pub today: Vec<Takings>,
    /// The same for today and the 29 days before it.
    pub last_30_days: Vec<Takings>,
    /// As [`Payments::attention`](crate::Payments::attention) gives it.
    pub attention: Attention,
    /// Whether lost orders are being looked for.
    pub is_recovering: bool,
}

/// The journal's sums in one currency.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Takings {
    /// The currency.
    pub currency: String,
    /// The sums.
    pub sums: Sums,
}

/// What would be left unfinished if an app's books were removed.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Unsettled {
    /// Payments with a card page that can be paid, or that is still read in case it was.
    pub payable_payments: u64,
    /// Orders whose money is held.
    pub holds: u64,
    /// Refunds, captures and reversals that have neither succeeded nor failed.
    pub open_operations: u64,
    /// Reviews that are open.
    pub open_reviews: u64,
    /// Charges that no payment counts, and that have not been given back.
    pub charges_set_aside: u64,
    /// Orders with money that no acknowledgement has counted.
    pub unacknowledged_orders: u64,
    /// Attempts whose last read failed.
    pub unreadable_attempts: u64,
    /// Whether lost orders are being looked for.
    pub is_recovering: bool,
}

impl Unsettled {
    /// Whether everything is settled.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }
}
