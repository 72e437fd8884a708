use jiff::Timestamp;
use satim::Language;

/// What to change in an open payment. A field that is `None` stays as it is.
///
/// ```
/// let mut changes = satim_payments::PaymentChanges::default();
/// changes.language = Some(satim::Language::Arabic);
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PaymentChanges {
    /// The language of the customer's pages.
    pub language: Option<Language>,
    /// Shown to the customer. An empty text removes it.
    pub description: Option<String>,
    /// When it stops taking attempts.
    pub expires_at: Option<Timestamp>,
}
