use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray, VariantNames};

use super::stable_names;

/// Why a payment's link cannot be paid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum UnpayableReason {
    /// The time to pay has passed. Renew the payment.
    Expired,
    /// It has had all its card pages. Renew the payment.
    TooManyAttempts,
    /// An earlier attempt is being looked into.
    InReview,
    /// It was paid or cancelled: see its status.
    NotOpen,
}

stable_names!(pub UnpayableReason, "unpayable_reason");
