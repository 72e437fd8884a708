//! Addresses and forms that no page would lead to.

use testkit::TestDatabase;

use super::open;
use super::tab::{assert_says, html};

#[tokio::test]
async fn a_request_that_makes_no_sense_gets_a_page_that_says_so() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let id = shop.create("open").await;
    let missing = [
        "/payments/x",
        "/payments/%00",
        "/deliveries/job_999",
        "/deliveries/x",
        "/language/de",
    ]
    .map(String::from);
    for page in missing.into_iter().chain([
        format!("/payments/{id}/receipt"),
        format!("/payments/{id}/reviews/x"),
    ]) {
        assert_says(&html(&tab.get(&page).await, 404), "Page not found");
    }
    for page in ["/payments?cursor=x", "/export?from=x"] {
        assert_says(&html(&tab.get(page).await, 400), "unreadable");
    }
    assert_eq!(
        tab.submit(&format!("/payments/{id}/refund"), &[("seen", "0")])
            .await
            .status,
        400
    );
    assert_eq!(
        tab.submit(
            "/link",
            &[("amount", "100"), ("days", &i64::MAX.to_string())]
        )
        .await
        .status,
        400
    );
    assert_eq!(
        tab.submit("/deliveries/test", &[("webhook", "other")])
            .await
            .status,
        404
    );
}
