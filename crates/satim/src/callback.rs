//! Callbacks from the gateway, trusted for nothing but the name of an order to read.
//!
//! A [`Handler`] turns a [`Callback`] into a [`Verified`] order or a [`Rejection`]:
//!
//! 1. [`Callback`] extracts the order's id.
//! 2. The [`Verifier`] checks the checksum.
//! 3. A sliding window limits the rate.
//! 4. The call waits until no other works on that order.
//! 5. The shop's records and its [`ProcessedOrders`] are asked about the order.
//! 6. The order is read from the gateway and, if it is paid, compared with the records.
//! 7. An order that is paid, refunded or reversed is marked as processed.
//! 8. The next call is let in.
//!
//! The first two steps can be used alone. **A crash between the mark and the fulfilment loses the
//! order**; the `satim-payments` crate is the way that does not.
//!
//! ```
//! use satim::callback::{BoxError, Callback, Handler, Rejection, Verifier};
//! use satim::{Amount, Client, OrderId};
//!
//! # async fn price_of(_: OrderId) -> Result<Option<Amount>, BoxError> { Ok(None) }
//! # async fn ship(_: &OrderId) {}
//! fn handler(client: Client, secret: &str) -> Result<Handler, satim::Error> {
//!     Handler::builder(client, price_of)
//!         .verifier(Verifier::hmac([secret])?)
//!         .build()
//! }
//!
//! /// Answer `Ok` with HTTP 200, and a rejection with its `http_status()`.
//! async fn receive(handler: &Handler, query: &str) -> Result<(), Rejection> {
//!     let verified = handler.inspect(&Callback::from_query(query)?).await?;
//!     if verified.should_fulfil() {
//!         ship(verified.order_id()).await;
//!     }
//!     Ok(())
//! }
//! ```

mod builder;
mod handler;
mod locks;
mod rate_limit;
#[cfg(feature = "redis")]
mod redis_store;
mod rejection;
mod rsa;
mod source;
mod store;
mod verified;
mod verifier;

pub use builder::HandlerBuilder;
pub use handler::Handler;
#[cfg(feature = "redis")]
pub use redis_store::RedisStore;
pub use rejection::{BoxError, Rejection};
pub use source::{Callback, MAX_CALLBACK_BYTES};
pub use store::ProcessedOrders;
pub use verified::Verified;
pub use verifier::Verifier;
