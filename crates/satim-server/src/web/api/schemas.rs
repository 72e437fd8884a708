//! The libraries' JSON, described for OpenAPI. A test holds these to what is really sent.
#![expect(dead_code, reason = "these types only describe")]

use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{ObjectBuilder, OneOfBuilder, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use super::JobView;

/// Describes a type by hand.
macro_rules! described {
    ($name:ident = $schema:expr) => {
        pub(super) struct $name;

        impl ToSchema for $name {}

        impl PartialSchema for $name {
            fn schema() -> RefOr<Schema> {
                $schema.into()
            }
        }
    };
}

/// Describes enums by the names that the libraries list, so that none can be forgotten.
macro_rules! named {
    ($($name:ident = $values:expr;)+) => {$(
        described!($name = text().enum_values(Some($values.iter().map(|value| value.as_str()))));
    )+};
}

/// Describes pages by name. A generic one would repeat its item's schema in place.
macro_rules! lists {
    ($($name:ident = $item:ident;)+) => {$(
        #[derive(ToSchema)]
        pub(super) struct $name {
            data: Vec<$item>,
            /// Pass it as `cursor` to get the next page. Null on the last one.
            next_cursor: Option<String>,
        }
    )+};
}

lists! {
    JobList = JobView;
    PaymentList = Payment;
    Timeline = TimelineEntry;
}

named! {
    Capture = satim_payments::Capture::ALL;
    Currency = satim::Currency::ALL;
    EntryKind = satim_payments::EntryKind::ALL;
    JobState = satim_inbox::JobState::ALL;
    Language = satim::Language::ALL;
    OperationKind = satim_payments::OperationKind::ALL;
    OperationStatus = satim_payments::OperationStatus::ALL;
    OrderState = satim::OrderState::ALL;
    PaymentEventType = satim_payments::EventType::ALL;
    RefusalCause = satim::RefusalCause::ALL;
    Resolution = satim_payments::Resolution::ALL;
    ReviewReason = satim_payments::ReviewReason::ALL;
    Status = satim_payments::Status::ALL;
}

described!(
    Time = text().format(Some(utoipa::openapi::SchemaFormat::KnownFormat(
        utoipa::openapi::KnownFormat::DateTime
    )))
);

described!(
    Amount = text()
        .description(Some("Dinars, with two decimals."))
        .pattern(Some(r"^[0-9]+\.[0-9]{2}$"))
        .examples(["1500.00"])
);

described!(
    RequestedAmount = OneOfBuilder::new()
        .description(Some(
            "Dinars, above zero, with at most two decimals. A number is read exactly."
        ))
        .item(
            text()
                .pattern(Some(r"^[0-9]{1,10}(\.[0-9]{1,2})?$"))
                .examples(["1500.00"])
        )
        .item(
            ObjectBuilder::new()
                .schema_type(Type::Number)
                .exclusive_minimum(Some(0))
        )
);

described!(
    OnlyTrue = ObjectBuilder::new()
        .schema_type(Type::Boolean)
        .enum_values(Some([true]))
);

fn text() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::String)
}

/// What the shop wants paid, and where that stands.
#[derive(ToSchema)]
pub(super) struct Payment {
    id: String,
    /// The shop's own name for it.
    reference: String,
    status: Status,
    amount: Amount,
    /// What was taken, by the gateway's count.
    amount_captured: Amount,
    /// What was given back, by the gateway's count.
    amount_refunded: Amount,
    currency: Currency,
    description: Option<String>,
    language: Language,
    capture: Capture,
    return_url: Option<String>,
    #[schema(value_type = Object)]
    metadata: (),
    /// The customer's page. Whoever has this link can see and pay the payment.
    checkout_url: String,
    /// The oldest review that waits for a person.
    review: Option<Review>,
    /// Grows with every change, so the newer of two copies has the higher one.
    version: i64,
    created_at: Time,
    /// No attempt starts from then on. One already started can still pay.
    expires_at: Time,
    paid_at: Option<Time>,
    /// Its orders at the gateway, oldest first.
    attempts: Vec<Attempt>,
    /// Its refunds, captures and reversals, oldest first.
    operations: Vec<Operation>,
    /// The charges that its totals leave out, such as a second or a late one, oldest first.
    set_aside: Vec<SetAside>,
}

/// A charge that its payment does not count. It stays listed after it is given back.
#[derive(ToSchema)]
struct SetAside {
    /// Give it as `attempt_id` to refund this charge.
    attempt_id: String,
    /// What was taken or held.
    amount: Amount,
    /// What the customer has not got back.
    remaining: Amount,
    /// As the gateway gives it, which may not be the payment's.
    currency: String,
    /// Whether the money is only held.
    held: bool,
}

/// One order at the gateway.
#[derive(ToSchema)]
struct Attempt {
    id: String,
    /// The gateway's name for it. Null until it is registered.
    order_id: Option<String>,
    order_number: String,
    state: OrderState,
    refusal: Option<RefusalCause>,
    /// What to tell the customer, in the payment's language.
    message: Option<String>,
    approval_code: Option<String>,
    created_at: Time,
    approved_at: Option<Time>,
}

/// A refund, a capture or a reversal.
#[derive(ToSchema)]
pub(super) struct Operation {
    id: String,
    kind: OperationKind,
    amount: Amount,
    status: OperationStatus,
    /// Why it failed or is unknown.
    message: Option<String>,
    attempt_id: String,
    created_at: Time,
}

/// Something that a person must decide.
#[derive(ToSchema)]
struct Review {
    id: String,
    reason: ReviewReason,
    attempt_id: String,
    operation_id: Option<String>,
    evidence: Evidence,
    expected: Terms,
    created_at: Time,
}

/// What the order was registered with, to compare with the evidence.
#[derive(ToSchema)]
struct Terms {
    amount: Amount,
    currency: Currency,
    order_number: String,
}

/// What the gateway showed. A value that it left out is null.
#[derive(ToSchema)]
struct Evidence {
    /// The gateway's own status number.
    status: Option<i64>,
    amount: Option<Amount>,
    remaining: Option<Amount>,
    currency: Option<String>,
    order_number: Option<String>,
}

/// The gateway's page for one attempt.
#[derive(ToSchema)]
pub(super) struct PaymentPage {
    form_url: String,
    order_id: String,
    order_number: String,
}

/// One thing that happened to a payment.
#[derive(ToSchema)]
struct TimelineEntry {
    at: Time,
    kind: EntryKind,
    /// The id of the payment, attempt, operation, review or event.
    subject: String,
    /// What happened, as a stable word.
    state: String,
    /// Who asked for it: `api`, an operator, or the user of a command.
    actor: Option<String>,
    detail: Option<String>,
}

/// A payment's event, or one forwarded from a source.
#[derive(ToSchema)]
pub(super) struct Event {
    /// Deduplicate on it.
    id: String,
    /// `payment.…`, or `<source>.<its type>`.
    r#type: String,
    timestamp: Time,
    /// The payment. From a source: `event`, the original, and `resource`, if it is read again.
    #[schema(value_type = Object)]
    data: (),
}

/// What a webhook is sent about a payment.
#[derive(ToSchema)]
pub(super) struct PaymentEvent {
    /// Deduplicate on it.
    id: String,
    r#type: PaymentEventType,
    timestamp: Time,
    /// The payment as the change left it. Order is not promised: compare `version`.
    data: Payment,
}
