use satim_simulator::{Endpoint, Fault};
use testkit::{TestDatabase, eventually};

use super::tab::{assert_says, html};
use super::{FULL, open, open_with, paid_late};

#[tokio::test]
async fn p6_a_late_payment_is_given_back_once_and_the_timeline_says_who_decided() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let (id, order, review) = paid_late(&shop, "order-1").await;
    let page = format!("/payments/{id}/reviews/{review}");
    assert_says(
        &tab.page(&page).await,
        "The money came after the payment was cancelled",
    );
    assert_says(
        &html(&tab.submit(&page, &[]).await, 422),
        "Choose a decision",
    );
    let too_long = [("resolution", "refund"), ("note", &"x".repeat(1001))];
    assert_says(
        &html(&tab.submit(&page, &too_long).await, 422),
        "at most 1000 characters",
    );

    let decision = [("resolution", "refund"), ("note", "out of <b>stock</b>")];
    let clicks = tokio::join!(tab.submit(&page, &decision), tab.submit(&page, &decision));
    assert_eq!(clicks.0.header("location"), clicks.1.header("location"));
    eventually("the refund", || async { shop.order(&order).remaining == 0 }).await;
    assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
    let payment = tab.follow(clicks.0).await;
    let (_, closing) = payment
        .split_once("Review closed: Give the money back")
        .unwrap();
    let (line, _) = closing.split_once("</li>").unwrap();
    assert!(
        line.contains("stock") && line.contains(FULL) && !line.contains("<b>"),
        "{line}"
    );

    let too_late = tab.submit(&page, &[("resolution", "accept")]).await;
    assert_says(&tab.follow(too_late).await, "no longer possible");
}

#[tokio::test]
async fn p9_an_unknown_refund_is_flagged_and_blocks_the_next_until_a_person_settles_it() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open_with(&database, r#"gateway.settling_period = "1s""#).await;
    let (id, _) = shop.paid("order-1").await;
    shop.paid("order-2").await;
    shop.gateway.fault(Endpoint::Refund, Fault::Http(503));
    let refund = format!("/payments/{id}/refund");
    let reply = tab
        .submit(&refund, &[("seen", "0"), ("amount", "300")])
        .await;
    let review = format!(
        "/payments/{id}/reviews/{}",
        shop.until_review(&id, "operation_unknown").await
    );
    assert_says(&tab.follow(reply).await, "do not repeat it");
    assert_says(&tab.page("").await, "alert-unknown");
    let flagged = tab.page("/payments?status=unknown_operation").await;
    assert!(flagged.contains("order-1") && !flagged.contains("order-2"));
    assert_says(
        &html(
            &tab.submit(&refund, &[("seen", "1"), ("amount", "300")])
                .await,
            422,
        ),
        "still awaits its outcome",
    );

    assert!(!tab.page(&review).await.contains("Dismiss"));
    eventually("the settling period", || async {
        tab.submit(&review, &[("resolution", "failed")])
            .await
            .status
            == 303
    })
    .await;
    assert_eq!(shop.payment(&id).await["operations"][0]["status"], "failed");
    assert!(!tab.page("").await.contains("alert-unknown"));
}
