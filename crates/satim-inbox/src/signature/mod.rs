//! Signing what we send and verifying what we receive.

mod claims;
mod secret;
mod signer;
mod verifier;

pub use self::secret::SigningSecret;
pub(crate) use self::signer::Signer;
pub use self::verifier::{Scheme, SignatureError, Verifier};

const MONEDO_SIGNATURE: &str = "monedo-signature";
pub(crate) const WEBHOOK_ID: &str = "webhook-id";
const WEBHOOK_TIMESTAMP: &str = "webhook-timestamp";
const WEBHOOK_SIGNATURE: &str = "webhook-signature";
