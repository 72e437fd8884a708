//! Running the binary as its users do.
//!
//! [`Shop`] is a whole set-up: a server, its gateway and a webhook. [`Folder`] and [`Server`] are
//! its parts, for a test with other settings, several instances or a command to run.
//! [`Inbox`] is a server with a source of events in place of a gateway.

mod agency;
mod browser;
mod document;
mod folder;
pub(crate) mod inbox;
mod keys;
mod ledger;
pub(crate) mod people;
mod reply;
mod server;
mod shop;
mod socket;

use satim_inbox::{Database, Environment, Scope};

pub(crate) use agency::{Agency, ENCRYPTION_KEY};
pub(crate) use browser::browse;
pub(crate) use document::{codes_in_manual, listed_codes, openapi};
pub(crate) use folder::{Folder, Ran};
pub(crate) use inbox::Inbox;
pub(crate) use keys::{Api, SCOPES};
pub(crate) use ledger::{NO_TIMER, SHORT_LEASE};
pub(crate) use reply::Reply;
pub(crate) use server::{Process, Server, client};
pub(crate) use shop::Shop;
pub(crate) use socket::until_closed;

pub(crate) const API_KEY: &str = "sk_test_0123456789abcdef0123456789abcdef";
pub(crate) const WEBHOOK_SECRET: &str = "whsec_c2F0aW0tdGVzdC13ZWJob29rLXNlY3JldC0wMDE=";

/// The text at a key that must hold one.
pub(crate) fn text<'a>(object: &'a serde_json::Value, key: &str) -> &'a str {
    object[key]
        .as_str()
        .unwrap_or_else(|| panic!("no text at {key} in {object}"))
}

/// A server's database, opened beside it, for what no route shows or changes.
pub(crate) async fn open_tables(location: &str) -> Database {
    let opened = Database::open(location, scope()).await;
    opened.expect("the database")
}

/// As [`open_tables`], for a database that is sealed or must not be migrated.
pub(crate) async fn open_as_it_is(location: &str) -> Database {
    let opened = Database::open_as_it_is(location, scope()).await;
    opened.expect("the database")
}

fn scope() -> Scope {
    Scope::new("shop", Environment::Test).expect("a scope")
}
