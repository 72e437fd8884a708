//! What the forms that make a key or a webhook's secret have in common.
//!
//! A secret is shown in the answer to its form, and so is in no address. The form carries a random
//! `request`, by which a reload or a second click is recognised, and makes nothing more.

use super::failure::Failure;
use super::visit::Visit;
use crate::service::Refusal;

/// Why such a form was refused.
pub(super) struct Refused {
    /// The field at fault, or the name of the conflict.
    pub cause: String,
    /// What a library said, untranslated.
    pub record: Option<String>,
}

impl Refused {
    pub(super) fn because(cause: &str) -> Self {
        Self {
            cause: cause.into(),
            record: None,
        }
    }

    /// Fails if the error is ours, and not the operator's.
    pub(super) fn of(error: anyhow::Error) -> Result<Self, Failure> {
        match error.downcast::<Refusal>()? {
            Refusal::NoSuchMerchant(_) => Err(Failure::NotFound),
            Refusal::NoEncryptionKey => Ok(Self::because("no_encryption_key")),
            Refusal::Conflict(cause, _) => Ok(Self::because(cause)),
            Refusal::Invalid(faults) => {
                let fault = faults.into_iter().next().ok_or(Failure::UnreadableForm)?;
                Ok(Self {
                    cause: Some(fault.key)
                        .filter(|it| !it.is_empty())
                        .unwrap_or("url".into()),
                    record: Some(fault.message),
                })
            }
        }
    }

    pub(super) fn text_key(&self, page: &str) -> String {
        format!("console-{page}-fault-{}", self.cause.replace('_', "-"))
    }
}

pub(super) fn new_request() -> String {
    hex::encode(rand::random::<[u8; 16]>())
}

pub(super) fn request_of(visit: &Visit) -> Result<&str, Failure> {
    let request = Some(visit.field("request")).filter(|it| !it.is_empty());
    request.ok_or(Failure::UnreadableForm)
}
