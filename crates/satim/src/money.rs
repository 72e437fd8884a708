//! Exact money: whole centimes, never floating point (A5).

mod amount;
mod balance;
mod currency;

pub use amount::Amount;
pub use balance::Balance;
pub use currency::Currency;
