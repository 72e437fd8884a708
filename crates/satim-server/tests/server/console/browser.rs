//! An accountant's days in Chromium. Their steps and checks are in `tests/scripts/browser`.

use satim_simulator::{Access, Endpoint, Fault};
use serde_json::json;
use testkit::TestDatabase;

use super::{FULL, PASSWORD, READ_ONLY, dead_letters, give_up_quickly, held, open_with, paid_late};
use crate::checkout::mishaps::restore;
use crate::cli::backups::back_up;
use crate::harness::{API_KEY, Reply, WEBHOOK_SECRET, browse};

const SETTINGS: &str = r#"
    shop.name = "Librairie des Aurès"
    gateway.allow_centimes = true"#;

async fn spend_a_day(language: &str) {
    let database = TestDatabase::sqlite();
    let (mut shop, _) = open_with(&database, SETTINGS).await;
    give_up_quickly(&mut shop).await;
    shop.webhook.answer_with(502, &[], "<h1>Bad Gateway</h1>");
    let (unheard_of, _) = shop.paid("CMD-1041").await;
    dead_letters(&shop, 1).await;
    shop.webhook.answer(200);
    paid_late(&shop, "CMD-1042").await;
    held(&shop, "CMD-1043").await;

    let service = json!({
        "url": shop.server.url, "api_key": API_KEY, "simulator_url": shop.gateway.url(), "database": database.url(),
        "operators": { "full": FULL, "readOnly": READ_ONLY, "password": PASSWORD },
    });
    browse("console", language, service).await;
    shop.delivered(&unheard_of, "payment.paid").await;
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js and sqlite3"]
async fn an_accountants_day_in_french() {
    spend_a_day("fr").await;
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js and sqlite3"]
async fn an_accountants_day_in_arabic() {
    spend_a_day("ar").await;
}

async fn spend_a_bad_day(language: &str) {
    let database = TestDatabase::sqlite();
    let (mut shop, _) = open_with(&database, SETTINGS).await;
    let url = shop.webhook.url();
    let webhooks = [("shop", "1h"), ("erp", "50ms")].map(|(name, wait)| {
        format!(r#"{{ name = "{name}", url = "{url}", secrets = ["{WEBHOOK_SECRET}"], retry_schedule = ["{wait}"] }}"#)
    });
    shop.folder
        .set(&format!("webhooks = [{}]", webhooks.join(", ")));
    shop.restart().await;
    shop.webhook.answer(502);
    let ((paid, _), (refunding, _)) = (shop.paid("CMD-1041").await, shop.paid("CMD-1042").await);
    dead_letters(&shop, 2).await;
    shop.gateway.fault(Endpoint::Refund, Fault::ErrorCode(7));
    Reply::to(shop.operation(
        &refunding,
        "refunds",
        "return-1",
        json!({ "amount": "200" }),
    ))
    .await;
    shop.until_operation(&refunding, "unknown").await;

    let service = json!({
        "url": shop.server.url, "api_key": API_KEY, "simulator_url": shop.gateway.url(), "database": database.url(),
        "operators": { "full": FULL, "password": PASSWORD }, "payments": { "paid": paid, "refunding": refunding },
    });
    browse("bad_day", language, service).await;
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js and sqlite3"]
async fn a_bad_day_in_french() {
    spend_a_bad_day("fr").await;
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js and sqlite3"]
async fn a_bad_day_in_arabic() {
    spend_a_bad_day("ar").await;
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js and sqlite3"]
async fn a_bad_day_in_english() {
    spend_a_bad_day("en").await;
}

#[tokio::test]
#[ignore = "needs Chromium and Node.js"]
async fn a_recovery_is_explained_to_the_customer_and_the_operator() {
    let database = TestDatabase::sqlite();
    let (mut shop, _) = open_with(&database, SETTINGS).await;
    shop.gateway
        .switch(|it| it.undocumented_endpoints = Access::Denied);
    back_up(&shop.folder, &database).await;
    restore(&mut shop, &database).await;
    let service = json!({
        "url": shop.server.url, "api_key": API_KEY, "operators": { "full": FULL, "password": PASSWORD },
    });
    for language in ["fr", "ar"] {
        browse("recovery", language, service.clone()).await;
    }
}
