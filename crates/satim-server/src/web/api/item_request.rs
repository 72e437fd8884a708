//! A line of a payment, as a shop sends it.

use satim_payments::{Item, SignedAmount};
use serde::Deserialize;
use utoipa::ToSchema;

use super::{schemas, values};

/// One line of what a payment is for.
#[derive(Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ItemRequest {
    /// Shown to the customer.
    #[schema(min_length = 1, max_length = 200, example = "Atlas")]
    name: String,
    /// 1 by default.
    #[schema(minimum = 1, maximum = 4294967295_u32)]
    quantity: Option<u32>,
    #[serde(deserialize_with = "values::signed_amount")]
    #[schema(value_type = schemas::RequestedUnitAmount)]
    unit_amount: SignedAmount,
}

impl From<ItemRequest> for Item {
    fn from(request: ItemRequest) -> Self {
        Self::new(
            request.name,
            request.quantity.unwrap_or(1),
            request.unit_amount,
        )
    }
}
