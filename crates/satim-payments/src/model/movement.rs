use jiff::Timestamp;
use jiff::civil::Date;
use satim::{OrderId, OrderNumber};
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray, VariantNames};

use super::{AttemptId, MovementId, PaymentId, SignedAmount, stable_names};

/// Which way money moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum MovementKind {
    /// Money was taken from a card. A hold is not a movement until it is captured.
    Payment,
    /// Some or all of it was given back.
    Refund,
    /// The payment was undone.
    Reversal,
}

stable_names!(pub MovementKind, "kind");

/// One change of money, as a line of the journal. It never changes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Movement {
    /// Our name for it.
    pub id: MovementId,
    /// Which way the money moved.
    pub kind: MovementKind,
    /// Above zero for a payment, and below zero for a refund or a reversal.
    pub amount: SignedAmount,
    /// The payment's. Money that is set aside has the one that the gateway gave.
    pub currency: String,
    /// When we saw the change.
    pub at: Timestamp,
    /// The payment that it belongs to.
    pub payment: PaymentId,
    /// That payment's reference.
    pub reference: String,
    /// The attempt whose money moved.
    pub attempt_id: AttemptId,
    /// That attempt's order number.
    pub order_number: OrderNumber,
    /// The gateway's name for the order.
    pub order_id: Option<OrderId>,
    /// The issuer's approval code.
    pub approval_code: Option<String>,
    /// The payment's totals leave this money out. The bank's statement has it.
    pub set_aside: bool,
    /// It records that a person accepted money that was set aside. Such movements add up to zero,
    /// and are not on the bank's statement.
    pub internal: bool,
}

/// The sums of some movements in one currency, in centimes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sums {
    /// How many payments.
    pub payments: i64,
    /// How many reversals.
    pub reversals: i64,
    /// What the payments brought.
    pub paid: i64,
    /// What the refunds gave back.
    pub refunded: i64,
    /// What the reversals gave back.
    pub reversed: i64,
    /// By how much the money that is set aside has grown. The other fields leave it out.
    pub set_aside: i64,
}

impl Sums {
    pub(crate) fn of(movement: &Movement) -> Self {
        let (mut sums, amount) = (Self::default(), movement.amount.centimes());
        match movement.kind {
            _ if movement.set_aside => sums.set_aside = amount,
            MovementKind::Payment => (sums.payments, sums.paid) = (1, amount),
            MovementKind::Refund => sums.refunded = -amount,
            MovementKind::Reversal => (sums.reversals, sums.reversed) = (1, -amount),
        }
        sums
    }

    /// The number of payments, less the number of reversals.
    pub fn payments_taken(&self) -> u64 {
        (self.payments - self.reversals).try_into().unwrap_or(0)
    }

    /// Whether any money moved that was not set aside.
    pub fn has_takings(&self) -> bool {
        self.paid != 0 || self.refunded != 0 || self.reversed != 0
    }

    /// What was paid, less what was reversed.
    pub fn taken(&self) -> i64 {
        self.paid - self.reversed
    }

    /// What the shop keeps.
    pub fn net(&self) -> i64 {
        self.taken() - self.refunded
    }
}

impl std::ops::AddAssign for Sums {
    fn add_assign(&mut self, other: Self) {
        self.payments += other.payments;
        self.reversals += other.reversals;
        self.paid += other.paid;
        self.refunded += other.refunded;
        self.reversed += other.reversed;
        self.set_aside += other.set_aside;
    }
}

impl std::iter::Sum for Sums {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        let mut total = Self::default();
        parts.for_each(|part| total += part);
        total
    }
}

/// The movements of one day in Algiers, in one currency.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct JournalDay {
    /// The day.
    pub day: Date,
    /// As the movements have it.
    pub currency: String,
    /// Their sums.
    pub sums: Sums,
}
