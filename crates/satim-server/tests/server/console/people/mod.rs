//! Operators in the database: invitations, roles, passwords and TOTP.

mod browser;
mod commands;
mod invitations;
mod mail;
mod passwords;
mod roles;
mod totp;

use serde_json::Value;
use testkit::TestDatabase;

use super::tab::{Tab, html};
use crate::harness::people::page_of;
use crate::harness::{Agency, Folder, Reply, open_tables, text};

const ACCOUNTS: &str = "accounts@example.dz";
const OTHER_PASSWORD: &str = "les dunes de Taghit";

/// With the merchants `books` and `dates`.
async fn agency(database: &TestDatabase) -> Agency {
    let agency = Agency::open_with(database, "shop.name = 'Shop of the host'").await;
    agency.add("books", "").await;
    agency.add("dates", "").await;
    agency
}

/// Logged in as [`ACCOUNTS`].
async fn accounts(agency: &Agency, role: &str, merchant: &str) -> Tab {
    let link = agency.folder.invite(ACCOUNTS, role, Some(merchant)).await;
    Tab::joined(&agency.server, &link).await
}

/// The link that a merchant's page prints.
async fn invite(owner: &Tab, merchant: &str, email: &str, role: &str) -> String {
    let fields = [("email", email), ("role", role)];
    printed(
        &owner
            .submit(&format!("/m/{merchant}/people"), &fields)
            .await,
    )
}

#[track_caller]
fn printed(reply: &Reply) -> String {
    page_of(&html(reply, 200))
}

/// What a command that must succeed prints.
async fn operators(folder: &Folder, line: &str) -> Value {
    let arguments = Vec::from_iter(["--json", "operators"].into_iter().chain(line.split(' ')));
    folder.run(&arguments).await.json()
}

async fn id_of(folder: &Folder, name: &str) -> String {
    let list = operators(folder, "list").await;
    let mut people = list["data"].as_array().unwrap().iter();
    text(people.find(|it| it["name"] == name).unwrap(), "id").into()
}

/// Each line is a merchant, an actor, an action, a subject and a detail.
async fn audit_log(database: &TestDatabase) -> String {
    let sql = "SELECT COALESCE(merchant, '-') || ' ' || actor || ' ' || action || ' ' || subject || ' ' || detail AS line
               FROM server_audit ORDER BY id";
    column(database, sql).await
}

/// The `line` of each row.
async fn column(database: &TestDatabase, sql: &'static str) -> String {
    let rows = open_tables(database.url())
        .await
        .query(sql)
        .all()
        .await
        .unwrap();
    Vec::from_iter(rows.iter().map(|row| row.get::<String>("line").unwrap())).join("\n")
}

async fn age_links(database: &TestDatabase, hours: i64) {
    let tables = open_tables(database.url()).await;
    let update = tables.query("UPDATE server_operator_links SET expires_at = expires_at - $1");
    assert!(update.bind(hours * 3_600_000_000).execute().await.unwrap() > 0);
}

fn token_of(link: &str) -> &str {
    link.rsplit('/').next().unwrap()
}
