use serde_json::json;
use testkit::TestDatabase;

use super::{ACCOUNTS, agency};
use crate::harness::browse;

#[tokio::test]
#[ignore = "needs Chromium and Node.js"]
async fn a_person_joins_and_turns_totp_on_with_a_phone_in_arabic() {
    let database = TestDatabase::sqlite();
    let agency = agency(&database).await;
    agency.tab("full", "books").await;
    let invitation = agency.folder.invite(ACCOUNTS, "administrator", None).await;
    let service = json!({ "url": agency.server.url, "invitation": invitation });
    browse("people", "ar", service).await;
}
