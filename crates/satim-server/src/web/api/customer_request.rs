//! A customer as a payment, a link's payment or a bill names them.

use satim_payments::CustomerDetails;
use serde::Deserialize;
use utoipa::ToSchema;

/// Who pays. The same three details are always the same customer. Events carry only their id.
#[derive(Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct CustomerRequest {
    /// A person's or a company's name.
    #[schema(max_length = 200)]
    name: Option<String>,
    /// One ordinary e-mail address.
    #[schema(example = "client@example.dz")]
    email: Option<String>,
    /// An Algerian number, or any other with its country code.
    #[schema(example = "0550 00 00 01")]
    phone: Option<String>,
}

impl From<CustomerRequest> for CustomerDetails {
    fn from(request: CustomerRequest) -> Self {
        let mut details = Self::default();
        (details.name, details.email, details.phone) = (request.name, request.email, request.phone);
        details
    }
}
