//! Client and callback handler for SATIM, Algeria's CIB and Edahabia card gateway.
#![allow(dead_code, unused_imports)]

mod address;
mod credentials;
mod endpoint;
mod environment;
mod error;
mod language;
mod money;
mod order;
mod reply;
mod text;

pub use address::ReturnUrl;
pub use credentials::Credentials;
pub use endpoint::Endpoint;
pub use environment::Environment;
pub use error::{Error, ErrorKind, Outcome};
pub use language::Language;
pub use money::{Amount, Balance, Currency};
pub use order::{Expected, Order, OrderId, OrderNumber, OrderState, RefusalCause};
pub use reply::MAX_REPLY_BYTES;
