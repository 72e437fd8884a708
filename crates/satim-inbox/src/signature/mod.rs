//! Signing what we send and verifying what we receive.

mod claims;
mod names;
mod secret;
mod signer;
mod verifier;

pub(crate) use self::names::HeaderNames;
pub use self::secret::SigningSecret;
pub(crate) use self::signer::Signer;
pub use self::verifier::{Scheme, SignatureError, Verifier};
