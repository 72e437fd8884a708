use satim_simulator::{Endpoint, Fault, cards};
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::tab::{assert_says, field, html};
use super::{FULL, held, open};
use crate::checkout::mishaps::pay_at_the_second_try;
use crate::harness::Reply;

on_both_engines!(
    async fn p8_a_confirmation_refunds_once_however_often_it_is_sent(database: &TestDatabase) {
        let (shop, tab) = open(database).await;
        let (id, order) = shop.paid("order-1").await;
        let refund = format!("/payments/{id}/refund");
        let asking = format!("{refund}?seen=0&amount=٣٠٠+DA");
        let confirmation = tab.page(&asking).await;
        assert_says(&confirmation, "300.00 DZD");
        let values =
            ["csrf", "seen", "balance", "amount"].map(|name| (name, field(&confirmation, name)));
        let form = values
            .each_ref()
            .map(|(name, value)| (*name, value.as_str()));

        let second = shop.folder.serve().await;
        let elsewhere = tab.on(&second);
        let clicks = tokio::join!(
            tab.post(&refund, &form),
            tab.post(&refund, &form),
            elsewhere.post(&refund, &form)
        );
        shop.until_status(&id, "partially_refunded").await;
        let again = tab.post(&refund, &form).await;
        for click in [clicks.0, clicks.1, clicks.2] {
            assert_eq!(click.header("location"), again.header("location"));
        }
        assert_says(
            &tab.follow(again).await,
            "Refund of 300.00 DZD: it succeeded.",
        );
        // The back button asks for the confirmation again.
        assert_says(
            &tab.follow(tab.get(&asking).await).await,
            "nothing more was done",
        );
        assert_eq!(
            (
                shop.calls(&order, Endpoint::Refund),
                shop.order(&order).refunded
            ),
            (1, 30_000)
        );
        let timeline = shop
            .server
            .get(&format!("/v1/payments/{id}/timeline"))
            .await
            .json(200);
        assert!(
            timeline["data"]
                .as_array()
                .unwrap()
                .iter()
                .any(|entry| entry["actor"] == FULL)
        );

        // Meant anew, the same amount is another refund.
        let seen = field(&tab.page(&refund).await, "seen");
        tab.submit(&refund, &[("seen", &seen), ("amount", "300.00")])
            .await;
        shop.until(&id, "two refunds", |payment| {
            payment["amount_refunded"] == "600.00"
        })
        .await;
    }
);

#[tokio::test]
async fn a_confirmation_left_open_while_money_moved_does_nothing() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let (id, order) = shop.paid("order-1").await;
    Reply::to(shop.operation(&id, "refunds", "return-1", json!({ "amount": "200" }))).await;
    shop.until_status(&id, "partially_refunded").await;
    let reply = tab
        .submit(
            &format!("/payments/{id}/refund"),
            &[("seen", "0"), ("amount", "300.00")],
        )
        .await;
    assert_says(&tab.follow(reply).await, "nothing more was done");
    assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
}

#[tokio::test]
async fn an_amount_that_cannot_be_refunded_is_not_offered_for_confirmation() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let (id, order) = shop.paid("order-1").await;
    let refund = format!("/payments/{id}/refund");
    for (typed, cause) in [
        ("1,500", "ambiguous"),
        ("1501", "more than what is left"),
        ("0", "more than zero"),
    ] {
        let page = html(
            &tab.get(&format!("{refund}?seen=0&amount={typed}")).await,
            422,
        );
        assert!(page.contains(cause) && !page.contains("Confirm"), "{page}");
    }
    let sent_anyway = tab
        .submit(&refund, &[("seen", "0"), ("amount", "1501")])
        .await;
    assert_says(&html(&sent_anyway, 422), "more than what is left");
    assert_eq!(shop.calls(&order, Endpoint::Refund), 0);

    let proposed = field(&tab.page(&refund).await, "amount");
    assert_eq!(
        field(
            &tab.page(&format!("{refund}?seen=0&amount={proposed}"))
                .await,
            "amount"
        ),
        "1500.00"
    );
}

#[tokio::test]
async fn a_refund_that_the_gateway_refuses_is_shown_as_failed() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let (id, _) = shop.paid("order-1").await;
    shop.gateway.fault(Endpoint::Refund, Fault::ErrorCode(5));
    let reply = tab
        .submit(
            &format!("/payments/{id}/refund"),
            &[("seen", "0"), ("amount", "300")],
        )
        .await;
    shop.until_operation(&id, "failed").await;
    assert_says(&tab.follow(reply).await, "it failed, and no money moved");
}

#[tokio::test]
async fn a_hold_is_captured_in_part_or_released_and_a_link_is_cancelled() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let (id, order) = held(&shop, "captured").await;
    let capture = format!("/payments/{id}/capture");
    assert_says(
        &tab.page(&format!("{capture}?seen=0&amount=1+200")).await,
        "the rest is let go",
    );
    let reply = tab
        .submit(&capture, &[("seen", "0"), ("amount", "1200")])
        .await;
    shop.until_status(&id, "paid").await;
    assert_says(
        &tab.follow(reply).await,
        "Capture of 1,200.00 DZD: it succeeded.",
    );
    assert_eq!(shop.order(&order).captured, 120_000);
    assert_says(
        &html(
            &tab.submit(&format!("/payments/{id}/cancel"), &[]).await,
            422,
        ),
        "no longer possible",
    );

    let ((hold, _), unpaid) = (
        held(&shop, "released").await,
        shop.create("cancelled").await,
    );
    for (id, status, outcome) in [
        (hold, "reversed", "Release of 1,500.00 DZD: it succeeded."),
        (unpaid, "cancelled", "is cancelled"),
    ] {
        let cancel = format!("/payments/{id}/cancel");
        let clicks = tokio::join!(tab.submit(&cancel, &[]), tab.submit(&cancel, &[]));
        assert!(
            shop.until_status(&id, status).await["operations"]
                .as_array()
                .unwrap()
                .len()
                <= 1
        );
        assert_says(&tab.follow(clicks.0).await, outcome);
        assert_says(&tab.follow(clicks.1).await, outcome);
    }
}

#[tokio::test]
async fn p8_nothing_that_moves_money_is_offered_while_an_operation_is_open() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let (id, _) = held(&shop, "order-1").await;
    shop.gateway.fault(Endpoint::Deposit, Fault::ErrorCode(7));
    Reply::to(shop.operation(&id, "capture", "ship-1", json!({}))).await;
    shop.until_operation(&id, "unknown").await;
    for step in ["capture", "capture?seen=1&amount=100", "cancel"] {
        let page = tab
            .follow(tab.get(&format!("/payments/{id}/{step}")).await)
            .await;
        assert_says(&page, "still awaits its outcome");
        assert!(
            !page.contains("/capture") && !page.contains("/cancel"),
            "{page}"
        );
    }
}

#[tokio::test]
async fn p8_a_review_offers_no_refund_while_an_operation_is_open() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let id = shop.create("order-1").await;
    let first = pay_at_the_second_try(&shop, &id).await;
    shop.gateway.pay(&first, cards::ACCEPTED).unwrap();
    let review = shop.until_review(&id, "duplicate_payment").await;
    let review = format!("/payments/{id}/reviews/{review}");
    assert!(!tab.page(&review).await.contains("disabled"));

    shop.gateway.fault(Endpoint::Refund, Fault::ErrorCode(7));
    Reply::to(shop.operation(&id, "refunds", "return-1", json!({ "amount": "200" }))).await;
    shop.until_operation(&id, "unknown").await;
    assert_says(
        &tab.page(&review).await,
        r#"value="refund" required disabled"#,
    );
    shop.close_review(review.rsplit('/').next().unwrap(), "dismiss")
        .await
        .json(200);
    let page = tab.page(&format!("/payments/{id}")).await;
    assert!(
        page.contains("Money set aside") && !page.contains("/refund"),
        "{page}"
    );
}
