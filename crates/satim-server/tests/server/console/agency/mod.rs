//! The pages of a service with several merchants.

mod audit;
mod browser;
mod checks;
mod form;
mod overview;
mod refusals;

use satim_simulator::Login;
use testkit::TestDatabase;

use super::tab::{Tab, field};
use super::{PASSWORD, operator, quick_hash};
use crate::harness::{Agency, Reply};

const ADMINISTRATOR: &str = "direction";
const NEW: &str = "/merchants/new";
const SETTINGS: &str = "/m/aures/settings";
/// The username, password and terminal of the merchant `aures`.
const ACCOUNT: [&str; 3] = ["aures-api", "figuier de Batna", "E010900777"];

fn administrator() -> String {
    operator(ADMINISTRATOR, &quick_hash(PASSWORD), "administrator")
}

/// An agency, and a tab in which its administrator is logged in.
struct Desk {
    agency: Agency,
    tab: Tab,
}

impl Desk {
    async fn open(database: &TestDatabase) -> Self {
        let agency = Agency::open_with(database, &administrator()).await;
        let [username, password, terminal] = ACCOUNT;
        (agency.gateway).add_login(Login::new(username, password, terminal));
        let tab = Tab::of(&agency.server, ADMINISTRATOR).await;
        Self { agency, tab }
    }

    /// With the merchant `aures`.
    async fn with_merchant(database: &TestDatabase) -> Self {
        let desk = Self::open(database).await;
        desk.tab.follow(desk.add(&[], &[]).await).await;
        desk
    }

    async fn restart_with(&mut self, settings: &str) {
        self.agency.server.kill().await;
        self.agency.folder.set(settings);
        self.agency.server = self.agency.folder.serve().await;
        self.tab = self.tab.on(&self.agency.server);
    }

    /// Sends the form that adds `aures`, with `changes` typed over it.
    async fn add(&self, changes: &[(&str, &str)], files: &[(&str, &[u8])]) -> Reply {
        let (csrf, address) = (
            field(&self.tab.page(NEW).await, "csrf"),
            self.agency.gateway.base_url(),
        );
        let usual = [
            ("csrf", &*csrf),
            ("name", "aures"),
            ("shop.name", "Librairie des Aurès"),
            ("gateway.base_url", &address),
            ("gateway.username", ACCOUNT[0]),
            ("gateway.password", ACCOUNT[1]),
            ("gateway.terminal_id", ACCOUNT[2]),
        ];
        self.tab
            .upload(NEW, &[&usual, changes].concat(), files)
            .await
    }

    /// Opens the settings of `aures`, and saves these changes.
    async fn edit(&self, changes: &[(&str, &str)], files: &[(&str, &[u8])]) -> Reply {
        let page = self.tab.page(SETTINGS).await;
        send(&self.tab, &page, changes, files).await
    }

    /// The keys that the audit log names in its latest change of settings.
    async fn last_change(&self) -> String {
        let log = self.tab.page("/m/aures/audit").await;
        between(
            between(&log, "merchant.changed", "</tr>"),
            "<code>",
            "</code>",
        )
        .into()
    }
}

/// Sends the settings form of this page.
async fn send(tab: &Tab, page: &str, fields: &[(&str, &str)], files: &[(&str, &[u8])]) -> Reply {
    let (csrf, revision) = (field(page, "csrf"), field(page, "revision"));
    let hidden = [("csrf", &*csrf), ("revision", &revision)];
    tab.upload(SETTINGS, &[&hidden, fields].concat(), files)
        .await
}

#[track_caller]
fn between<'a>(html: &'a str, start: &str, end: &str) -> &'a str {
    let rest = html.split_once(start);
    let (_, rest) = rest.unwrap_or_else(|| panic!("no {start:?} in {html}"));
    rest.split(end).next().unwrap()
}

/// What an input holds.
#[track_caller]
fn value<'a>(html: &'a str, name: &str) -> &'a str {
    between(
        between(html, &format!(r#"name="{name}""#), ">"),
        r#"value=""#,
        "\"",
    )
}

/// Each value of this attribute, in order.
fn all<'a>(html: &'a str, attribute: &str) -> Vec<&'a str> {
    let mark = format!(r#" {attribute}=""#);
    let rests = html.split(&mark).skip(1);
    rests.map(|rest| rest.split('"').next().unwrap()).collect()
}
