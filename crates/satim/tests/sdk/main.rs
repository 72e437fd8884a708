//! The SDK, as a shop uses it.

mod callback;
