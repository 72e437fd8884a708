use jiff::{SignedDuration, Timestamp};
use satim::{Amount, Balance, Currency, Language};
use serde::{Deserialize, Serialize, Serializer};
use strum::{Display, VariantArray, VariantNames};

use super::{
    Answer, Attempt, BillId, CustomerId, Item, LinkId, Metadata, Operation, OperationId, PaymentId,
    PaymentSnapshot, Review, UnpayableReason, stable_names,
};

/// Where a payment stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Status {
    /// Waiting for the customer.
    Open,
    /// The money is held, and waits to be captured.
    Authorized,
    /// The money is the shop's.
    Paid,
    /// Paid, and part was given back.
    PartiallyRefunded,
    /// Paid, and all was given back.
    Refunded,
    /// The hold or the payment was undone.
    Reversed,
    /// The shop closed it unpaid.
    Cancelled,
    /// Nobody paid in time.
    Expired,
}

stable_names!(pub Status, "status");

/// When the money is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum Capture {
    /// As the customer pays.
    #[default]
    Automatic,
    /// Later: paying only places a hold.
    Manual,
}

stable_names!(pub Capture, "capture");

/// What the shop wants paid, under its own reference, as it stood when it was read.
///
/// It serializes as a [`PaymentSnapshot`]: the JSON that the HTTP API and events carry.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Payment {
    /// Our name for it.
    pub id: PaymentId,
    /// The shop's name for it.
    pub reference: String,
    /// Where it stands.
    pub status: Status,
    /// What the shop asked for.
    pub amount: Amount,
    /// What was taken, by the gateway's count.
    pub amount_captured: Balance,
    /// What was given back, by the gateway's count.
    pub amount_refunded: Balance,
    /// The currency of every amount here.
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
    pub success_url: Option<String>,
    /// Where it leads instead when the payment was not made.
    pub failure_url: Option<String>,
    /// Who pays, if the shop said so.
    pub customer_id: Option<CustomerId>,
    /// The permanent link that made it, if one did.
    pub link_id: Option<LinkId>,
    /// The bill that it pays, if any.
    pub bill_id: Option<BillId>,
    /// What it is for. The lines add up to its amount, unless there are none.
    pub items: Vec<Item>,
    /// What the payer wrote in its link's fields. Its JSON leaves them out (B4).
    pub answers: Vec<Answer>,
    /// The shop's own data.
    pub metadata: Metadata,
    /// The unguessable part of the checkout link. Whoever has it can see and pay this payment.
    pub checkout_token: String,
    /// `<public URL>/pay/<checkout token>`.
    pub checkout_url: String,
    /// Why that link cannot be paid, if it cannot. Time alone can change it, with no new version.
    pub unpayable_reason: Option<UnpayableReason>,
    /// Grows with every change of the JSON, so the newer of two copies has the higher one.
    pub version: i64,
    /// When it was created.
    pub created_at: Timestamp,
    /// No attempt starts from then on. One already started can still pay.
    pub expires_at: Timestamp,
    /// When we first saw it paid. Set once, and kept after a refund or a reversal.
    pub paid_at: Option<Timestamp>,
    /// When its description, items and metadata were erased, if they were.
    pub erased_at: Option<Timestamp>,
    /// Its orders at the gateway, oldest first.
    pub attempts: Vec<Attempt>,
    /// Its refunds, captures and reversals, oldest first.
    pub operations: Vec<Operation>,
    /// Its reviews, open and closed, oldest first.
    pub reviews: Vec<Review>,
}

/// How long a payment takes attempts, unless the shop says otherwise.
const DEFAULT_LIFE: SignedDuration = SignedDuration::from_hours(24);

impl Payment {
    /// An open payment with every option at its default, and no link yet.
    pub(crate) fn blank(id: PaymentId, reference: String, amount: Amount, now: Timestamp) -> Self {
        Self {
            id,
            reference,
            status: Status::Open,
            amount,
            amount_captured: Balance::ZERO,
            amount_refunded: Balance::ZERO,
            currency: Currency::default(),
            description: None,
            language: Language::default(),
            capture: Capture::default(),
            return_url: None,
            success_url: None,
            failure_url: None,
            customer_id: None,
            link_id: None,
            bill_id: None,
            items: Vec::new(),
            answers: Vec::new(),
            metadata: Metadata::default(),
            checkout_token: String::new(),
            checkout_url: String::new(),
            unpayable_reason: None,
            version: 1,
            created_at: now,
            expires_at: Self::default_expiry(now),
            paid_at: None,
            erased_at: None,
            attempts: Vec::new(),
            operations: Vec::new(),
            reviews: Vec::new(),
        }
    }

    pub(crate) fn default_expiry(now: Timestamp) -> Timestamp {
        now.checked_add(DEFAULT_LIFE).unwrap_or(now)
    }

    /// The oldest review that still waits for a person.
    pub fn review(&self) -> Option<&Review> {
        self.reviews.iter().find(|review| review.is_open())
    }

    /// The attempt whose money this payment counts.
    pub fn paying_attempt(&self) -> Option<&Attempt> {
        self.attempts.iter().find(|attempt| attempt.standing.pays())
    }

    /// The attempt whose page the customer was last sent to.
    pub fn last_attempt(&self) -> Option<&Attempt> {
        self.attempts
            .iter()
            .rfind(|attempt| attempt.order_id.is_some())
    }

    /// Whether a customer may have paid on one of its pages since that was last read, or may still.
    pub fn may_be_paid(&self) -> bool {
        self.attempts.iter().any(Attempt::may_be_paid)
    }

    /// Whether a permanent link or a bill made it. Only they may make another in its place.
    #[doc(hidden)]
    pub fn has_origin(&self) -> bool {
        self.link_id.is_some() || self.bill_id.is_some()
    }

    /// What was taken and not given back.
    pub fn balance(&self) -> Balance {
        self.amount_captured.saturating_sub(self.amount_refunded)
    }

    pub(crate) fn operation(&self, id: &OperationId) -> Option<&Operation> {
        self.operations.iter().find(|operation| operation.id == *id)
    }
}

impl Serialize for Payment {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        PaymentSnapshot::from(self).serialize(serializer)
    }
}
