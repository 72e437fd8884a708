use std::fmt;

use jiff::Timestamp;
use satim::{Amount, Balance, Currency, OrderNumber};
use serde::{Deserialize, Serialize};

use super::{Attempt, AttemptId, OperationId, Payment, ReviewId, named_enum};

named_enum! {
    /// Why a person must look.
    pub enum ReviewReason in "reason" {
        /// The gateway shows money of another amount than the payment's.
        AmountMismatch = "amount_mismatch",
        /// The gateway shows money in another currency.
        CurrencyMismatch = "currency_mismatch",
        /// The gateway shows money under another order number.
        OrderNumberMismatch = "order_number_mismatch",
        /// Another attempt has paid already.
        DuplicatePayment = "duplicate_payment",
        /// The payment was cancelled, expired or reversed when the money came.
        LatePayment = "late_payment",
        /// The money was all refunded before we first saw it.
        AlreadyRefunded = "already_refunded",
        /// A hold was captured, and we never saw for how much.
        CapturedAmountUnknown = "captured_amount_unknown",
        /// The money of an automatic payment stays held.
        UnexpectedHold = "unexpected_hold",
        /// The gateway gives a status that we do not know.
        UnknownStatus = "unknown_status",
        /// The gateway no longer knows the order.
        UnknownOrder = "unknown_order",
        /// The card's bank had still not answered when the page ended.
        StuckPending = "stuck_pending",
        /// The gateway keeps contradicting what it showed before, or leaves the totals out.
        InconsistentReading = "inconsistent_reading",
        /// An operation may or may not have moved the money.
        OperationUnknown = "operation_unknown",
        /// The gateway accepted an operation, and its totals do not show it.
        OperationNotShown = "operation_not_shown",
        /// Money moved that may be an operation which was already settled.
        PossibleDuplicate = "possible_duplicate",
        /// The refund that closed a review failed, so the money is still there.
        RefundFailed = "refund_failed",
        /// An order with money was found at the gateway, and the books had lost its payment.
        RecoveredOrder = "recovered_order",
        /// The gateway already has an order under a number that the books have never used.
        LostOrder = "lost_order",
    }
}

named_enum! {
    /// How a review is closed.
    pub enum Resolution in "resolution" {
        /// Count the attempt's money: the payment becomes paid, or authorized.
        Accept = "accept",
        /// Give the attempt's money back.
        Refund = "refund",
        /// The operation did move the money.
        Succeeded = "succeeded",
        /// The operation did not move the money.
        Failed = "failed",
        /// Nothing is to be done here.
        Dismiss = "dismiss",
    }
}

/// Something that a person must decide, because no rule can.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// Our name for it.
    pub id: ReviewId,
    /// Why it was opened.
    pub reason: ReviewReason,
    /// The attempt it concerns.
    pub attempt_id: AttemptId,
    /// The operation it concerns, if any.
    pub operation_id: Option<OperationId>,
    /// What the gateway showed when it was opened.
    pub evidence: Evidence,
    /// What we had asked for, to compare with the evidence.
    pub expected: Terms,
    /// When it was opened.
    pub created_at: Timestamp,
    /// How it was closed, once it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub closure: Option<ReviewClosure>,
}

impl Review {
    /// Whether it still waits for a person.
    pub fn is_open(&self) -> bool {
        self.closure.is_none()
    }

    pub(crate) fn was_closed_as(&self, resolution: Resolution) -> bool {
        self.closure
            .as_ref()
            .is_some_and(|closure| closure.resolution == resolution)
    }
}

/// Who closed a review, how and when.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ReviewClosure {
    /// What was decided.
    pub resolution: Resolution,
    /// Who decided. None when a later reading settled it.
    pub actor: Option<String>,
    /// Their explanation.
    pub note: Option<String>,
    /// When.
    pub at: Timestamp,
}

/// What an order was registered with.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Terms {
    /// The payment's amount.
    pub amount: Amount,
    /// The payment's currency.
    pub currency: Currency,
    /// The attempt's order number.
    pub order_number: OrderNumber,
}

impl Terms {
    pub(crate) fn of(payment: &Payment, attempt: &Attempt) -> Self {
        Self {
            amount: payment.amount,
            currency: payment.currency,
            order_number: attempt.order_number.clone(),
        }
    }
}

impl fmt::Display for Terms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "amount {} {}, order {}",
            self.amount, self.currency, self.order_number
        )
    }
}

/// What the gateway showed of an order. A value that it left out is `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Evidence {
    /// The gateway's own status number.
    pub status: Option<i64>,
    /// The order's amount.
    pub amount: Option<Balance>,
    /// What was taken and not refunded.
    pub remaining: Option<Balance>,
    /// `DZD`, `USD` or `EUR`, or else the gateway's own code.
    pub currency: Option<String>,
    /// The order's number.
    pub order_number: Option<String>,
}

// Review ids derive from this text: changing it would bring closed reviews back.
impl fmt::Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn shown(value: Option<impl ToString>) -> String {
            value.map_or_else(|| "?".into(), |value| value.to_string())
        }
        write!(
            f,
            "status {}, amount {} {}, remaining {}, order {}",
            shown(self.status),
            shown(self.amount),
            shown(self.currency.as_ref()),
            shown(self.remaining),
            shown(self.order_number.as_ref()),
        )
    }
}
