//! Alerts by e-mail, and the heartbeat. `docs/reference/alerts.md` gives the rules.
//!
//! Every instance makes a round every few seconds. It reads the [`facts`] of all merchants at once,
//! and shows them to each merchant's [`memory`], which decides what is news. The new memory and its
//! e-mails are stored in one transaction, and a job sends them.

mod facts;
mod gateway;
mod heartbeat;
mod letter;
mod mailer;
mod memory;
mod profile;
mod round;
mod store;
mod trouble;

pub(super) use self::gateway::GatewaySigns;
