use std::fmt;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::search_text::folded;
use super::{CustomerId, contact};

/// Who pays. Each detail is optional. `Debug` shows none of them, so that they reach no log.
///
/// ```
/// let mut customer = satim_payments::CustomerDetails::default();
/// customer.email = Some("client@example.dz".into());
/// ```
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct CustomerDetails {
    /// A person's or a company's name.
    pub name: Option<String>,
    /// One ordinary e-mail address.
    pub email: Option<String>,
    /// An Algerian number, or any other with its country code. It is stored without spaces.
    pub phone: Option<String>,
}

impl CustomerDetails {
    /// Whether it says nothing.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Equal for checked details that differ only in letter case, accents, spaces or the way in
    /// which the phone number was written. It is as personal as the details, and is erased with them.
    #[doc(hidden)]
    pub fn fingerprint(&self) -> String {
        let part = |detail: &Option<String>, plain: fn(&str) -> String| {
            detail.as_deref().map(plain).unwrap_or_default()
        };
        let name = part(&self.name, folded);
        let email = part(&self.email, str::to_lowercase);
        let phone = part(&self.phone, contact::international);
        satim_inbox::event_id(&[&name, &email, &phone]).replace("evt_", "")
    }
}

impl fmt::Debug for CustomerDetails {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CustomerDetails").finish_non_exhaustive()
    }
}

/// A customer as they are stored. Payments, bills and events carry only the id (B4).
///
/// The same name, e-mail address and phone number are the same customer. A name alone is not
/// enough for that, because many people share one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Customer {
    /// Our name for them.
    pub id: CustomerId,
    /// Who they are.
    #[serde(flatten)]
    pub details: CustomerDetails,
    /// When they were first stored.
    pub created_at: Timestamp,
}
