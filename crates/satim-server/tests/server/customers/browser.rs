//! An order from its checkout page to its erasure. The steps are in `tests/scripts/browser`.

use serde_json::json;
use testkit::TestDatabase;

use super::open;
use crate::console::{FULL, PASSWORD};
use crate::harness::{API_KEY, browse};

#[tokio::test]
#[ignore = "needs Chromium, Node.js and sqlite3"]
async fn an_order_is_paid_refunded_and_erased_in_french_and_in_arabic() {
    for language in ["fr", "ar"] {
        let database = TestDatabase::sqlite();
        let settings = "shop.name = 'Librairie des Aurès'\nreturn_schemes = ['myshop']";
        let (shop, _) = open(&database, settings).await;
        let service = json!({
            "url": shop.server.url, "api_key": API_KEY, "database": database.url(),
            "operators": { "full": FULL, "password": PASSWORD },
        });
        browse("customers", language, service).await;
    }
}
