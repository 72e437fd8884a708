use testkit::{TestDatabase, eventually};

use super::tab::assert_says;
use super::{FULL, dead_letters, give_up_quickly, open};

#[tokio::test]
async fn j7_dead_letters_show_their_tries_and_are_replayed_under_the_same_id() {
    let database = TestDatabase::sqlite();
    let (mut shop, tab) = open(&database).await;
    give_up_quickly(&mut shop).await;
    let tab = tab.on(&shop.server);
    shop.webhook.answer_with(500, &[], "<b>disk full</b>");
    let (first, _) = shop.paid("order-1").await;
    let job = format!("/deliveries/{}", dead_letters(&shop, 1).await[0]);
    let (second, _) = shop.paid("order-2").await;
    dead_letters(&shop, 2).await;
    assert_says(&tab.page("").await, "alert-dead");
    assert_says(&tab.page("/deliveries?show=dead").await, &job);
    assert!(!tab.page("/deliveries?show=waiting").await.contains(&job));
    let page = tab.page(&job).await;
    assert!(
        page.contains(&first) && page.contains("HTTP 500") && !page.contains("<b>"),
        "{page}"
    );
    assert_eq!(page.matches("<pre").count(), 2);

    shop.webhook.answer(200);
    assert_says(
        &tab.follow(tab.submit(&format!("{job}/replay"), &[]).await)
            .await,
        "sent again",
    );
    let delivered = shop.delivered(&first, "payment.paid").await;
    assert_eq!(
        delivered.header("webhook-id"),
        shop.webhook.received()[0].header("webhook-id")
    );
    assert_says(
        &shop
            .server
            .process
            .line_with(&format!("{job}/replay"))
            .await,
        FULL,
    );
    dead_letters(&shop, 1).await;
    eventually("the replay's outcome", || async {
        tab.page(&format!("{job}?done=replayed"))
            .await
            .contains("and it succeeded")
    })
    .await;

    tab.submit("/deliveries/replay", &[]).await;
    shop.delivered(&second, "payment.paid").await;
    assert!(!tab.page("").await.contains("alert-dead"));
}

#[tokio::test]
async fn a_test_event_reaches_the_webhook_and_is_listed() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    assert_says(
        &tab.follow(tab.submit("/deliveries/test", &[("webhook", "shop")]).await)
            .await,
        "webhook.test",
    );
    assert_eq!(
        shop.webhook.wait_for(1).await[0].json()["type"],
        "webhook.test"
    );
    eventually("its result", || async {
        tab.page("/deliveries").await.contains("badge done")
    })
    .await;
}

#[tokio::test]
async fn a_discarded_letter_names_its_operator_and_can_still_be_replayed() {
    let database = TestDatabase::sqlite();
    let (mut shop, tab) = open(&database).await;
    give_up_quickly(&mut shop).await;
    let tab = tab.on(&shop.server);
    shop.webhook.answer(500);
    let (payment, _) = shop.paid("order-1").await;
    let job = format!("/deliveries/{}", dead_letters(&shop, 1).await[0]);
    assert_says(&tab.page(&job).await, &format!("{job}/discard"));

    let page = tab
        .follow(tab.submit(&format!("{job}/discard"), &[]).await)
        .await;
    assert_says(&page, "it was not sent");
    assert_says(&page, &format!(r#"id="discarded"><bdi>{FULL}<"#));
    assert_says(&page, &format!("{job}/replay"));
    assert!(!tab.page("").await.contains("alert-dead"));

    shop.webhook.answer(200);
    tab.submit(&format!("{job}/replay"), &[]).await;
    shop.delivered(&payment, "payment.paid").await;
}
