//! The one merchant that the gateway knows.

/// The merchant's login.
pub const USERNAME: &str = "merchant";
/// The merchant's password.
pub const PASSWORD: &str = "password";
/// The merchant's terminal.
pub const TERMINAL_ID: &str = "E000000001";
/// The key that signs callbacks, until [`callback_secret`](crate::Switches::callback_secret) is changed.
pub const CALLBACK_SECRET: &str = "simulator-callback-secret";
