use jiff::{SignedDuration, Timestamp};
use satim::{Amount, Balance, Currency, Language};
use serde::{Serialize, Serializer, ser::SerializeStruct};

use super::{Attempt, Metadata, Operation, OperationId, PaymentId, Review, named_enum};

named_enum! {
    /// Where a payment stands.
    pub enum Status in "status" {
        /// Waiting for the customer.
        Open = "open",
        /// The money is held, and waits to be captured.
        Authorized = "authorized",
        /// The money is the shop's.
        Paid = "paid",
        /// Paid, and part was given back.
        PartiallyRefunded = "partially_refunded",
        /// Paid, and all was given back.
        Refunded = "refunded",
        /// The hold or the payment was undone.
        Reversed = "reversed",
        /// The shop closed it unpaid.
        Cancelled = "cancelled",
        /// Nobody paid in time.
        Expired = "expired",
    }
}

named_enum! {
    /// When the money is taken.
    #[derive(Default)]
    pub enum Capture in "capture" {
        /// As the customer pays.
        #[default]
        Automatic = "automatic",
        /// Later: paying only places a hold.
        Manual = "manual",
    }
}

/// What the shop wants paid, under its own reference, as it stood when it was read.
///
/// It serializes to the JSON that the HTTP API and events carry.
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
    /// The shop's own data.
    pub metadata: Metadata,
    /// The unguessable part of the checkout link. Whoever has it can see and pay this payment.
    pub checkout_token: String,
    /// `<public URL>/pay/<checkout token>`.
    pub checkout_url: String,
    /// Grows with every change of the JSON, so the newer of two copies has the higher one.
    pub version: i64,
    /// When it was created.
    pub created_at: Timestamp,
    /// No attempt starts from then on. One already started can still pay.
    pub expires_at: Timestamp,
    /// When we first saw it paid. Set once, and kept after a refund or a reversal.
    pub paid_at: Option<Timestamp>,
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
            metadata: Metadata::default(),
            checkout_token: String::new(),
            checkout_url: String::new(),
            version: 1,
            created_at: now,
            expires_at: now.checked_add(DEFAULT_LIFE).unwrap_or(now),
            paid_at: None,
            attempts: Vec::new(),
            operations: Vec::new(),
            reviews: Vec::new(),
        }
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
        let mut json = serializer.serialize_struct("Payment", 21)?;
        json.serialize_field("id", &self.id)?;
        json.serialize_field("reference", &self.reference)?;
        json.serialize_field("status", &self.status)?;
        json.serialize_field("amount", &self.amount)?;
        json.serialize_field("amount_captured", &self.amount_captured)?;
        json.serialize_field("amount_refunded", &self.amount_refunded)?;
        json.serialize_field("currency", &self.currency)?;
        json.serialize_field("description", &self.description)?;
        json.serialize_field("language", &self.language)?;
        json.serialize_field("capture", &self.capture)?;
        json.serialize_field("return_url", &self.return_url)?;
        json.serialize_field("metadata", &self.metadata)?;
        json.serialize_field("checkout_url", &self.checkout_url)?;
        json.serialize_field("review", &self.review())?;
        json.serialize_field("version", &self.version)?;
        json.serialize_field("created_at", &self.created_at)?;
        json.serialize_field("expires_at", &self.expires_at)?;
        json.serialize_field("paid_at", &self.paid_at)?;
        json.serialize_field("attempts", &self.attempts)?;
        json.serialize_field("operations", &self.operations)?;
        json.serialize_field("set_aside", &self.set_aside())?;
        json.end()
    }
}
