//! The SDK, as a shop uses it.

mod addresses;
mod amounts;
mod bench;
mod blocking;
mod breaker;
mod callback;
mod capabilities;
mod coalescing;
mod connections;
mod failures;
mod footprint;
mod paying;
mod registering;
mod replies;
mod retries;
mod script;
mod secrets;
mod settings;
mod states;
