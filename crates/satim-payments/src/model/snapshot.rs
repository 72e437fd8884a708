//! Payments and their events as JSON carries them.

use jiff::Timestamp;
use satim::{Amount, Balance, Currency, Language};
use serde::{Deserialize, Serialize};

use super::{
    Attempt, BillId, Capture, CustomerId, EventType, Item, LinkId, Metadata, Operation, Payment,
    PaymentId, Review, SetAside, Status, UnpayableReason,
};

/// What a webhook is sent about a payment.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct PaymentEvent {
    /// The same on every delivery, so use it to ignore a repeat.
    pub id: String,
    /// What happened.
    #[serde(rename = "type")]
    pub kind: EventType,
    /// When it was recorded.
    pub timestamp: Timestamp,
    /// The merchant's name. Events that an earlier release recorded do not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "openapi", schema(nullable = false))]
    pub merchant: Option<String>,
    /// The payment as the change left it. Events may arrive out of order: compare `version`.
    pub data: PaymentSnapshot,
}

/// What the shop wants paid, and where that stood at one moment.
// Not `PartialEq`: attempts and operations have private state, which JSON does not carry.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(as = Payment))]
#[non_exhaustive]
pub struct PaymentSnapshot {
    /// Our name for it.
    pub id: PaymentId,
    /// The shop's own name for it.
    pub reference: String,
    /// Where it stands.
    pub status: Status,
    /// What the shop asked for.
    pub amount: Amount,
    /// What was taken, by the gateway's count.
    pub amount_captured: Balance,
    /// What was given back, by the gateway's count.
    pub amount_refunded: Balance,
    /// The currency of these amounts.
    pub currency: Currency,
    /// Shown to the customer.
    pub description: Option<String>,
    /// The language of the customer's pages.
    pub language: Language,
    /// When the money is taken.
    pub capture: Capture,
    /// The shop's page that the result page leads back to.
    pub return_url: Option<String>,
    /// Where it leads instead once the payment is paid or authorized.
    #[serde(default)]
    pub success_url: Option<String>,
    /// Where it leads instead when the payment was not made.
    #[serde(default)]
    pub failure_url: Option<String>,
    /// Who pays, if the shop said so.
    #[serde(default)]
    pub customer_id: Option<CustomerId>,
    /// The permanent link that made it, if one did.
    #[serde(default)]
    pub link_id: Option<LinkId>,
    /// The bill that it pays, if any.
    #[serde(default)]
    pub bill_id: Option<BillId>,
    /// What it is for. The lines add up to its amount, unless there are none.
    #[serde(default)]
    pub items: Vec<Item>,
    /// The shop's own data.
    #[cfg_attr(feature = "openapi", schema(value_type = Object))]
    pub metadata: Metadata,
    /// The customer's page. Whoever has this link can see and pay the payment.
    pub checkout_url: String,
    /// Why that link cannot be paid, or null if it can. Time alone can change it, with no new
    /// version. Missing in an event that release 0.1.0 recorded.
    #[serde(default)]
    pub unpayable_reason: Option<UnpayableReason>,
    /// The oldest review that waits for a person.
    pub review: Option<Review>,
    /// Grows with every change, so the newer of two copies has the higher one.
    pub version: i64,
    /// When it was created.
    pub created_at: Timestamp,
    /// No attempt starts from then on. One already started can still pay.
    pub expires_at: Timestamp,
    /// When we first saw it paid. It is kept after a refund or a reversal.
    pub paid_at: Option<Timestamp>,
    /// When its description, items and metadata were erased, if they were.
    #[serde(default)]
    pub erased_at: Option<Timestamp>,
    /// Its orders at the gateway, oldest first.
    pub attempts: Vec<Attempt>,
    /// Its refunds, captures and reversals, oldest first.
    pub operations: Vec<Operation>,
    /// The charges that its totals leave out, such as a second or a late one, oldest first.
    /// Missing in an event that release 0.1.0 recorded.
    #[serde(default)]
    pub set_aside: Vec<SetAside>,
}

impl From<&Payment> for PaymentSnapshot {
    fn from(payment: &Payment) -> Self {
        Self {
            id: payment.id.clone(),
            reference: payment.reference.clone(),
            status: payment.status,
            amount: payment.amount,
            amount_captured: payment.amount_captured,
            amount_refunded: payment.amount_refunded,
            currency: payment.currency,
            description: payment.description.clone(),
            language: payment.language,
            capture: payment.capture,
            return_url: payment.return_url.clone(),
            success_url: payment.success_url.clone(),
            failure_url: payment.failure_url.clone(),
            customer_id: payment.customer_id.clone(),
            link_id: payment.link_id.clone(),
            bill_id: payment.bill_id.clone(),
            items: payment.items.clone(),
            metadata: payment.metadata.clone(),
            checkout_url: payment.checkout_url.clone(),
            unpayable_reason: payment.unpayable_reason,
            review: payment.review().cloned(),
            version: payment.version,
            created_at: payment.created_at,
            expires_at: payment.expires_at,
            paid_at: payment.paid_at,
            erased_at: payment.erased_at,
            attempts: payment.attempts.clone(),
            operations: payment.operations.clone(),
            set_aside: payment.set_aside(),
        }
    }
}
