use std::collections::BTreeSet;

use reqwest::Method;
use satim_simulator::cards;
use serde_json::{Value, json};
use testkit::{TestDatabase, repository_root};

use crate::harness::{Reply, Shop};

async fn document(shop: &Shop) -> Reply {
    Reply::to(shop.server.request(Method::GET, "/openapi.json")).await
}

#[tokio::test]
async fn the_manuals_copy_is_what_is_served() {
    let database = TestDatabase::sqlite();
    let served = document(&Shop::open(&database).await).await;
    let copy = repository_root().join("docs/openapi.json");
    if std::env::var_os("SATIM_UPDATE_SNAPSHOTS").is_some() {
        std::fs::write(&copy, served.text() + "\n").unwrap();
    }
    let copy: Value = serde_json::from_slice(&std::fs::read(copy).unwrap()).unwrap();
    assert!(
        served.json(200) == copy,
        "the API has changed: run again with SATIM_UPDATE_SNAPSHOTS=1, and read the diff"
    );
}

#[tokio::test]
async fn each_schema_has_exactly_the_fields_that_are_sent() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let schemas = document(&shop).await.json(200)["components"]["schemas"].take();

    let (paid, _) = shop.paid("paid").await;
    let refund = Reply::to(shop.operation(&paid, "refunds", "key", json!({}))).await;
    shop.keep_old_pages_open();
    let late = shop.create("late").await;
    let page = shop
        .server
        .post(&format!("/v1/payments/{late}/attempts"), json!({}))
        .await
        .json(200);
    shop.server
        .post(&format!("/v1/payments/{late}/cancel"), json!({}))
        .await
        .json(200);
    shop.gateway
        .pay(page["order_id"].as_str().unwrap(), cards::ACCEPTED)
        .unwrap();
    let in_review = shop
        .until(&late, "a review", |payment| !payment["review"].is_null())
        .await;
    let timeline = shop
        .server
        .get(&format!("/v1/payments/{paid}/timeline"))
        .await
        .json(200);

    let keys = |object: &Value| {
        object
            .as_object()
            .unwrap()
            .keys()
            .cloned()
            .collect::<BTreeSet<_>>()
    };
    for (name, sent) in [
        ("Payment", &in_review),
        ("Attempt", &in_review["attempts"][0]),
        ("Review", &in_review["review"]),
        ("Evidence", &in_review["review"]["evidence"]),
        ("Terms", &in_review["review"]["expected"]),
        ("SetAside", &in_review["set_aside"][0]),
        ("Operation", &serde_json::from_slice(&refund.body).unwrap()),
        ("PaymentPage", &page),
        ("TimelineEntry", &timeline["data"][0]),
        ("Event", &shop.server.events().await[0]),
        (
            "PaymentEvent",
            &shop.delivered(&paid, "payment.paid").await.json(),
        ),
    ] {
        assert_eq!(keys(&schemas[name]["properties"]), keys(sent), "{name}");
    }
}
