//! The operators' console, used over HTTP as a browser without JavaScript would.

mod agency;
mod browser;
mod confirmations;
mod deliveries;
mod finding;
mod guards;
mod links;
mod login;
mod operations;
mod operators;
mod people;
mod preferences;
mod recovery;
mod reviews;
mod set_aside;
pub(crate) mod tab;
mod terminals;
mod today;
mod upgraded;

use std::sync::LazyLock;

use argon2::password_hash::PasswordHasher;
use argon2::{Argon2, Params};
use satim_simulator::cards;
use serde_json::json;
use testkit::{TestDatabase, eventually_some};

use self::tab::Tab;
use crate::checkout::mishaps::pay_late;
use crate::harness::{Shop, WEBHOOK_SECRET, text};

pub(crate) const PASSWORD: &str = "corail du cap Rosa";
pub(crate) const FULL: &str = "comptabilite";
const READ_ONLY: &str = "audit";

/// The settings of both operators, whose password is [`PASSWORD`].
pub(crate) static OPERATORS: LazyLock<String> = LazyLock::new(|| {
    let hash = quick_hash(PASSWORD);
    operator(FULL, &hash, "full") + &operator(READ_ONLY, &hash, "read-only")
});

pub(crate) fn operator(name: &str, hash: &str, role: &str) -> String {
    format!("[[operators]]\nname = {name:?}\npassword_hash = {hash:?}\nrole = {role:?}\n")
}

pub(crate) fn quick_hash(password: &str) -> String {
    let argon2 = Argon2::from(Params::new(64, 1, 1, None).unwrap());
    argon2
        .hash_password(password.as_bytes())
        .unwrap()
        .to_string()
}

/// A shop, and a tab in which the full operator is logged in.
async fn open(database: &TestDatabase) -> (Shop, Tab) {
    open_with(database, "").await
}

async fn open_with(database: &TestDatabase, settings: &str) -> (Shop, Tab) {
    let shop = Shop::open_with(database, &format!("{settings}\n{}", *OPERATORS)).await;
    let tab = Tab::of(&shop.server, FULL).await;
    (shop, tab)
}

/// Restarts the shop with a webhook that is tried twice only.
async fn give_up_quickly(shop: &mut Shop) {
    let url = shop.webhook.url();
    shop.folder.set(&format!(r#"webhooks = [{{ name = "shop", url = "{url}", secrets = ["{WEBHOOK_SECRET}"], retry_schedule = ["50ms"] }}]"#));
    shop.restart().await;
}

/// Waits until this many jobs are dead, and gives their ids.
pub(crate) async fn dead_letters(shop: &Shop, count: usize) -> Vec<String> {
    eventually_some("the dead letters", || async {
        let page = shop.server.get("/v1/jobs?state=dead").await.json(200);
        let ids: Vec<_> = page["data"]
            .as_array()?
            .iter()
            .map(|job| text(job, "id").to_owned())
            .collect();
        (ids.len() == count).then_some(ids)
    })
    .await
}

/// A payment whose money came after it was cancelled: its id, its order's and its review's.
pub(crate) async fn paid_late(shop: &Shop, reference: &str) -> (String, String, String) {
    let id = shop.create(reference).await;
    let (order, review) = pay_late(shop, &id).await;
    (id, order, review)
}

/// A hold of 1500 dinars: its payment's id, and its order's.
pub(crate) async fn held(shop: &Shop, reference: &str) -> (String, String) {
    let payment = shop
        .create_with(json!({ "reference": reference, "amount": "1500", "capture": "manual" }))
        .await;
    let id = text(&payment, "id");
    let order = shop.pay(id, cards::ACCEPTED).await;
    shop.until_status(id, "authorized").await;
    (id.into(), order)
}
