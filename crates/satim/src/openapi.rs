//! The types that travel as text, described for OpenAPI. No derive can see into their `Display`.

use strum::VariantNames;
use utoipa::openapi::RefOr;
use utoipa::openapi::schema::{ObjectBuilder, Schema, Type};
use utoipa::{PartialSchema, ToSchema};

use crate::{Amount, Balance, Currency, Language, OrderId, OrderNumber, OrderState, RefusalCause};

macro_rules! described {
    ($($type:ident as $name:literal = $schema:expr;)+) => {$(
        impl ToSchema for $type {
            fn name() -> std::borrow::Cow<'static, str> {
                $name.into()
            }
        }

        impl PartialSchema for $type {
            fn schema() -> RefOr<Schema> {
                $schema.into()
            }
        }
    )+};
}

described! {
    Amount as "Amount" = dinars();
    Balance as "Amount" = dinars();
    Currency as "Currency" = names::<Self>();
    Language as "Language" = names::<Self>();
    OrderId as "OrderId" = text();
    OrderNumber as "OrderNumber" = text();
    OrderState as "OrderState" = names::<Self>();
    RefusalCause as "RefusalCause" = names::<Self>();
}

fn text() -> ObjectBuilder {
    ObjectBuilder::new().schema_type(Type::String)
}

fn names<T: VariantNames>() -> ObjectBuilder {
    text().enum_values(Some(T::VARIANTS.iter().copied()))
}

fn dinars() -> ObjectBuilder {
    text()
        .description(Some("Dinars, with two decimals."))
        .pattern(Some(r"^[0-9]+\.[0-9]{2}$"))
        .examples(["1500.00"])
}
