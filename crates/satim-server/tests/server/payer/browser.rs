//! Chromium on the pages. The steps are in `tests/scripts/browser/payer.js`.

use serde_json::json;
use testkit::TestDatabase;

use super::SETTINGS;
use crate::harness::{API_KEY, Shop, browse};

#[tokio::test]
#[ignore = "needs Chromium, Node.js and sqlite3"]
async fn a_parent_pays_a_link_and_a_bill_with_one_captcha_each() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open_with(&database, SETTINGS).await;
    let service = json!({
        "url": shop.server.url, "api_key": API_KEY, "simulator_url": shop.gateway.url(), "database": database.url(),
    });
    tokio::join!(
        browse("payer", "fr", service.clone()),
        browse("payer", "ar", service)
    );
}
