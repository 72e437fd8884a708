//! Callbacks from the gateway, trusted for nothing but the name of an order to read.

mod rejection;
mod rsa;
mod source;
mod verifier;

pub use rejection::{BoxError, Rejection};
pub use source::{Callback, MAX_CALLBACK_BYTES};
pub use verifier::Verifier;
