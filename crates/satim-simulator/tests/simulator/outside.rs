//! The simulator as seen by software that was not written with it.

use satim_simulator::{Endpoint, Status};
use serde_json::{Value, json};
use testkit::{Receiver, node};

use crate::bench::Bench;

#[tokio::test]
#[ignore = "needs Node.js and `npm ci`"]
async fn another_banks_client_registers_reads_and_refunds() {
    let bench = Bench::start().await;
    let script = "crates/satim-simulator/tests/sberbank-client.js";
    let seen: Value = serde_json::from_str(&node(script, &[&bench.url()], "").await).unwrap();

    let expected = json!({
        "statuses": [0, 2, 4], "amount": 150_000, "unknown": null, "secondRefundError": "7",
    });
    assert_eq!(seen, expected);
    let order = bench.order_by_number("A1").unwrap();
    assert_eq!((order.refunded, order.remaining), (100_000, 50_000));
    assert_eq!(order.calls_to(Endpoint::Refund).len(), 2);
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js and `npm ci`"]
async fn a_customer_pays_on_a_phone_in_each_language_with_no_accessibility_fault() {
    let (bench, shop) = (Bench::start().await, Receiver::start().await);
    shop.answer_with(200, &[("content-type", "text/html")], "Thank you");
    let (back, mut pages) = (shop.url(), Vec::new());
    for language in ["fr", "ar", "en"] {
        let description = ("description", "Deux livres, livrés à Oran");
        let fields = [("language", language), ("returnUrl", &back), description];
        pages.push(bench.truth(&bench.registered(&fields).await).form_url);
    }

    let script = "crates/satim-simulator/tests/card-page.js";
    node(script, &[], &json!(pages).to_string()).await;

    for order in bench.orders() {
        assert_eq!(order.status, Status::Paid);
        let returns = shop.received();
        assert!(returns.iter().any(|seen| seen.target.contains(&order.id)));
    }
}
