//! The gateway's state and its rules: orders, money, customers and time. Nothing here does I/O.

pub(crate) mod addresses;
pub(crate) mod api;
mod call;
mod callback;
pub mod cards;
pub(crate) mod clock;
pub(crate) mod customer;
mod gateway;
pub(crate) mod language;
pub(crate) mod ledger;
mod merchant;
mod money;
mod order;
pub(crate) mod outcome;
mod past;
mod reported;
pub(crate) mod stored;
mod switches;
mod timers;

pub use call::Call;
pub use callback::{Callback, Delivery};
pub(crate) use gateway::Gateway;
pub(crate) use merchant::Logins;
pub use merchant::{CALLBACK_SECRET, Login, PASSWORD, TERMINAL_ID, USERNAME};
pub use order::{Order, Status};
pub use past::PastOrder;
pub use switches::{Access, CallbackMode, NumberStyle, Switches};
