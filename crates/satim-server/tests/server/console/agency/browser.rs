//! An agency's first day in Chromium. Its steps and checks are in `tests/scripts/browser/agency.js`.

use serde_json::json;
use testkit::TestDatabase;

use crate::harness::{Agency, browse};

async fn spend_the_first_day(language: &str) {
    let database = TestDatabase::sqlite();
    let settings = "api_keys = []\nshop.name = 'Agence Numidia'";
    let Agency {
        server,
        gateway,
        folder,
    } = Agency::open_with(&database, settings).await;
    let invitation = folder
        .invite("direction@example.dz", "administrator", None)
        .await;
    let service = json!({
        "url": server.url, "simulator_url": gateway.url(), "database": database.url(), "invitation": invitation,
    });
    browse("agency", language, service).await;
    for login in ["aures-api", "tolga-api"] {
        assert_eq!(gateway.orders_of(login).len(), 1, "{login}");
    }
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js and sqlite3"]
async fn an_agency_s_first_day_in_french() {
    spend_the_first_day("fr").await;
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js and sqlite3"]
async fn an_agency_s_first_day_in_arabic_on_a_phone() {
    spend_the_first_day("ar").await;
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js and sqlite3"]
async fn an_agency_s_first_day_in_english_on_a_phone() {
    spend_the_first_day("en").await;
}
