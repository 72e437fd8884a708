use std::fmt;

use jiff::Timestamp;
use satim::{Amount, Balance, Currency, OrderNumber};
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray, VariantNames};

use super::{Attempt, AttemptId, OperationId, Payment, ReviewId, stable_names};

/// Why a person must look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum ReviewReason {
    /// The gateway shows money of another amount than the payment's.
    AmountMismatch,
    /// The gateway shows money in another currency.
    CurrencyMismatch,
    /// The gateway shows money under another order number.
    OrderNumberMismatch,
    /// Another attempt has paid already.
    DuplicatePayment,
    /// The payment was cancelled, expired or reversed when the money came.
    LatePayment,
    /// The money was all refunded before we first saw it.
    AlreadyRefunded,
    /// A hold was captured, and we never saw for how much.
    CapturedAmountUnknown,
    /// The money of an automatic payment stays held.
    UnexpectedHold,
    /// The gateway gives a status that we do not know.
    UnknownStatus,
    /// The gateway no longer knows the order.
    UnknownOrder,
    /// The card's bank had still not answered when the page ended.
    StuckPending,
    /// The gateway keeps contradicting what it showed before, or leaves the totals out.
    InconsistentReading,
    /// An operation may or may not have moved the money.
    OperationUnknown,
    /// The gateway accepted an operation, and its totals do not show it.
    OperationNotShown,
    /// Money moved that may be an operation which was already settled.
    PossibleDuplicate,
    /// The refund that closed a review failed, so the money is still there.
    RefundFailed,
    /// An order with money was found at the gateway, and the books had lost its payment.
    RecoveredOrder,
    /// The gateway already has an order under a number that the books have never used.
    LostOrder,
}

stable_names!(pub ReviewReason, "reason");

/// How a review is closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Resolution {
    /// Count the attempt's money: the payment becomes paid, or authorized.
    Accept,
    /// Give the attempt's money back.
    Refund,
    /// The operation did move the money.
    Succeeded,
    /// The operation did not move the money.
    Failed,
    /// Nothing is to be done here.
    Dismiss,
}

stable_names!(pub Resolution, "resolution");

/// Something that a person must decide, because no rule can.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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
    /// What we had asked for, to compare with the evidence. Missing only in an event that
    /// release 0.1.0 recorded.
    pub expected: Option<Terms>,
    /// When it was opened.
    pub created_at: Timestamp,
    /// How it was closed, once it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(ignore, value_type = Option<Object>))]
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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

/// What the gateway showed of an order. A field is empty if the gateway left it out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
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
