//! One suite for both engines. A test of an invariant starts with its name.
#![allow(clippy::unwrap_used)]

mod apps;
mod claiming_ahead;
mod clocks;
mod database;
mod delivery;
mod discarding;
mod example;
mod failing;
mod feed;
mod fixtures;
mod indexes;
mod intake;
mod jobs;
mod logs;
mod migrations;
mod operator;
mod outages;
mod pings;
mod reread;
mod scopes;
mod sender;
mod settings;
mod sharing;
mod signatures;
mod stored_webhooks;
mod worker;
