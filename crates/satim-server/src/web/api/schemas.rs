//! For OpenAPI, the few shapes that no type of their own can describe.
#![expect(dead_code, reason = "these types only describe")]

use jiff::Timestamp;
use satim_billing::import::Import;
use satim_billing::{Bill, BillHistoryEntry, Link, LinkPayment};
use satim_payments::{Customer, Movement, PaymentSnapshot, TimelineEntry};
use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{
    KnownFormat, ObjectBuilder, OneOfBuilder, Schema, SchemaFormat, Type,
};
use utoipa::{PartialSchema, ToSchema};

use super::JobView;
use crate::service::mailing::BillMail;
use crate::service::webhooks::WebhookView;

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
    ImportList = Import;
    BillHistory = BillHistoryEntry;
    BillList = Bill;
    BillMailList = BillMail;
    JobList = JobView;
    LinkList = Link;
    LinkPaymentList = LinkPayment;
    MovementList = Movement;
    PaymentList = PaymentSnapshot;
    Timeline = TimelineEntry;
    CustomerList = Customer;
    WebhookList = WebhookView;
}

described!(
    JobState = text().enum_values(Some(
        satim_inbox::JobState::ALL
            .iter()
            .map(|state| state.as_str())
    ))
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
    RequestedUnitAmount = OneOfBuilder::new()
        .description(Some(
            "The price of one, with at most two decimals. A discount's is negative."
        ))
        .item(
            text()
                .pattern(Some(r"^-?[0-9]{1,10}(\.[0-9]{1,2})?$"))
                .examples(["750.00"])
        )
        .item(ObjectBuilder::new().schema_type(Type::Number))
);

described!(
    OnlyTrue = ObjectBuilder::new()
        .schema_type(Type::Boolean)
        .enum_values(Some([true]))
);

described!(File = text().format(Some(SchemaFormat::KnownFormat(KnownFormat::Binary))));

fn text() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::String)
}

/// A payment's event, or one forwarded from a source.
#[derive(ToSchema)]
pub(super) struct Event {
    /// Deduplicate on it.
    id: String,
    /// `payment.…`, or `<source>.<its type>`.
    r#type: String,
    timestamp: Timestamp,
    /// The merchant's name. Events that an earlier release recorded do not have it.
    #[schema(nullable = false)]
    merchant: Option<String>,
    /// The payment. From a source: `event`, the original, and `resource`, if it is read again.
    #[schema(value_type = Object)]
    data: (),
}
