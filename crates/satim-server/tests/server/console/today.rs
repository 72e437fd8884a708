use jiff::Timestamp;
use satim_payments::ALGIERS;
use satim_simulator::{Endpoint, Fault, cards};
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::tab::{Tab, assert_says};
use super::{FULL, OPERATORS, open, paid_late};
use crate::harness::{Folder, Server, WEBHOOK_SECRET, open_tables, text};

/// The figure on the tile with this title.
fn tile<'a>(page: &'a str, title: &str) -> &'a str {
    let (_, rest) = page.split_once(title).unwrap();
    rest.split_once("<bdi>")
        .unwrap()
        .1
        .split_once(" <")
        .unwrap()
        .0
}

on_both_engines!(
    async fn the_takings_add_up_dinars_alone_and_refusals_are_counted_by_cause(
        database: &TestDatabase,
    ) {
        let (shop, tab) = open(database).await;
        assert_eq!(tile(&tab.page("").await, "Net today"), "0.00");
        let today = || ALGIERS.to_datetime(Timestamp::now()).date();
        let first_day = today();
        shop.paid("order-1").await;
        let (id, _) = shop.paid("order-2").await;
        tab.submit(
            &format!("/payments/{id}/refund"),
            &[("seen", "0"), ("amount", "400")],
        )
        .await;
        shop.until_status(&id, "partially_refunded").await;
        let in_euros = shop
            .create_with(json!({ "reference": "order-3", "amount": "70", "currency": "EUR" }))
            .await;
        let id = text(&in_euros, "id");
        shop.pay(id, cards::INSUFFICIENT_FUNDS).await;
        shop.until(id, "a refusal", |payment| {
            payment["attempts"][0]["state"] == "rejected"
        })
        .await;
        shop.pay(id, cards::ACCEPTED).await;
        shop.until_status(id, "paid").await;

        let page = tab.page("").await;
        let tiles = ["Taken in 30 days", "Refunded in 30 days", "Net in 30 days"]
            .map(|title| tile(&page, title));
        assert_eq!(tiles, ["3,000.00", "400.00", "2,600.00"]);
        // Unless midnight came meanwhile.
        assert!(tile(&page, "Net today") == "2,600.00" || today() != first_day);
        assert_eq!(page.matches(r#"<rect class="net""#).count(), 30);
        assert_says(
            page.split_once("Day by day")
                .unwrap()
                .1
                .split_once("</table>")
                .unwrap()
                .0,
            "70.00 EUR",
        );
        assert_says(&page, "<span>Insufficient funds</span> <strong>1</strong>");
        assert_says(&page, "Nothing needs your attention");
    }

    async fn a_reversed_payment_is_not_counted(database: &TestDatabase) {
        let (shop, tab) = open(database).await;
        shop.paid("order-1").await;
        let (id, order) = shop.paid("order-2").await;
        shop.gateway.reverse(&order).unwrap();
        shop.sync(&id).await;
        shop.until_status(&id, "reversed").await;
        let page = tab.page("").await;
        assert_says(
            page.split_once("Taken in 30 days").unwrap().1,
            "Payments: <bdi>1</bdi>",
        );
        assert!(!page.contains("Payments: <bdi>2") && !page.contains(r#"class="amount">2<"#));
    }

    async fn a_webhook_that_has_failed_for_minutes_is_an_alert_until_it_recovers(
        database: &TestDatabase,
    ) {
        let (shop, tab) = open(database).await;
        shop.webhook.answer(500);
        let (id, _) = shop.paid("order-1").await;
        shop.webhook.wait_for(2).await;
        assert_says(&tab.page("").await, "Nothing needs your attention");

        let tables = open_tables(database.url()).await;
        let six_minutes_ago =
            "UPDATE inbox_jobs SET created_at = created_at - 360000000 WHERE kind = 'webhook:shop'";
        tables.query(six_minutes_ago).execute().await.unwrap();
        let page = tab.page("").await;
        assert_says(&page, "Deliveries to your shop are failing");
        assert!(!page.contains("Nothing needs your attention"));
        assert_says(&tab.page("/deliveries").await, "Failing since");

        shop.webhook.answer(200);
        shop.delivered(&id, "payment.paid").await;
        eventually("the alert's end", || async {
            tab.page("").await.contains("Nothing needs your attention")
        })
        .await;
    }
);

#[tokio::test]
async fn a_review_and_a_gateway_that_is_down_come_before_the_takings() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    paid_late(&shop, "order-1").await;
    shop.attempt(&shop.create("order-2").await).await;
    for endpoint in Endpoint::ALL {
        shop.gateway
            .fault_until_cleared(*endpoint, Fault::Http(503));
    }
    eventually("the alert", || async {
        tab.page("").await.contains("alert-gateway")
    })
    .await;
    let page = tab.page("").await;
    assert_says(page.split_once("Net today").unwrap().0, "alert-reviews");
    assert!(!page.contains("Nothing needs your attention"));
}

#[tokio::test]
async fn an_inbox_alone_has_no_payments_and_shows_a_stalled_worker() {
    let database = TestDatabase::sqlite();
    let receiver = testkit::Receiver::start().await;
    let webhook = format!(
        r#"webhooks = [{{ name = "shop", url = "{}", secrets = ["{WEBHOOK_SECRET}"] }}]"#,
        receiver.url()
    );
    let folder = Folder::new(&database).with(&OPERATORS).with(&webhook);
    let server = Server::start(folder.command(&["serve", "--no-worker"])).await;
    let tab = Tab::of(&server, FULL).await;
    assert_eq!(
        [
            tab.get("/payments").await.status,
            tab.get("/link").await.status
        ],
        [404, 404]
    );
    tab.submit("/deliveries/test", &[("webhook", "shop")]).await;
    assert!(!tab.page("").await.contains("/console/payments"));

    let tables = open_tables(database.url()).await;
    tables
        .query("UPDATE inbox_jobs SET run_at = run_at - 600000000")
        .execute()
        .await
        .unwrap();
    assert_says(&tab.page("").await, "alert-worker");
    let _worker = folder.serve().await;
    eventually("the alert's end", || async {
        !tab.page("").await.contains("alert-worker")
    })
    .await;
}
