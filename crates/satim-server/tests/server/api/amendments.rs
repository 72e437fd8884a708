//! A link that cannot be paid, and a repeat that asks for something else.

use jiff::{SignedDuration, Timestamp};
use reqwest::Method;
use satim_simulator::{Endpoint, Fault, cards};
use serde_json::{Value, json};
use testkit::TestDatabase;

use crate::harness::{Reply, Shop, text};

fn request() -> Value {
    json!({ "reference": "order-1", "amount": "1500" })
}

async fn patch(shop: &Shop, id: &str, body: Value) -> Reply {
    let path = format!("/v1/payments/{id}");
    Reply::to(shop.server.api(Method::PATCH, &path).json(&body)).await
}

async fn renew(shop: &Shop, id: &str) -> Reply {
    let path = format!("/v1/payments/{id}/renew");
    shop.server.post(&path, json!({})).await
}

async fn run_out_of_time(shop: &Shop, id: &str) {
    let soon = Timestamp::now() + SignedDuration::from_secs(3);
    patch(shop, id, json!({ "expires_at": soon }))
        .await
        .json(200);
    let has_expired = |payment: &Value| payment["unpayable_reason"] == "expired";
    shop.until(id, "the expiry", has_expired).await;
}

/// What a shop does: it repeats its request, sees why the link is dead, and renews it.
async fn repeat_renew_and_pay(shop: &Shop, id: &str, reason: &str) {
    let dead = shop.server.post("/v1/payments", request()).await.json(200);
    assert_eq!(
        (text(&dead, "id"), text(&dead, "unpayable_reason")),
        (id, reason)
    );
    let listed = shop.server.get("/v1/payments").await.json(200);
    assert_eq!(listed["data"][0]["unpayable_reason"], reason);

    let renewed = renew(shop, id).await.json(200);
    assert_eq!(renewed["unpayable_reason"], Value::Null);
    assert_eq!(renewed["checkout_url"], dead["checkout_url"]);
    shop.pay(id, cards::ACCEPTED).await;
    shop.until_status(id, "paid").await;
    renew(shop, id).await.problem(409, "payment_not_open");
}

#[tokio::test]
async fn a_link_that_has_expired_says_so_and_is_renewed() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let id = shop.create("order-1").await;
    shop.attempt(&id).await;
    run_out_of_time(&shop, &id).await;
    repeat_renew_and_pay(&shop, &id, "expired").await;
}

#[tokio::test]
async fn a_link_with_ten_attempts_says_so_and_is_renewed() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let id = shop.create("order-1").await;
    for _ in 0..10 {
        shop.pay(&id, cards::WRONG_CVV).await;
    }
    shop.sync(&id).await;
    repeat_renew_and_pay(&shop, &id, "too_many_attempts").await;
}

#[tokio::test]
async fn a_payment_that_has_ended_as_expired_is_renewed_by_a_new_one() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let mut request = request();
    request["metadata"] = json!({ "cart": 7 });
    let old = shop.create_with(request).await;
    let id = text(&old, "id");
    run_out_of_time(&shop, id).await;
    shop.until_status(id, "expired").await;

    let new = renew(&shop, id).await.json(201);
    assert_ne!(new["checkout_url"], old["checkout_url"]);
    assert_eq!(new["metadata"], old["metadata"]);
    assert_eq!(renew(&shop, id).await.json(200), new);
}

#[tokio::test]
async fn a_repeat_names_what_it_ignored_and_a_patch_changes_it() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let first = shop.create_with(request()).await;
    let id = text(&first, "id");
    let changes = json!({ "description": "كتاب\nNedjma", "language": "ar", "expires_at": "2099-01-01T00:00:00Z" });
    let mut other = request();
    other
        .as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    let repeat = shop.server.post("/v1/payments", other.clone()).await;
    assert_eq!(repeat.json(200), first);
    assert_eq!(
        repeat.header("satim-ignored-fields"),
        "description, language, expires_at"
    );

    let changed = patch(&shop, id, changes.clone()).await.json(200);
    assert_eq!(changed, shop.payment(id).await);
    assert_eq!(changed["version"], 2);
    for (field, value) in changes.as_object().unwrap() {
        assert_eq!(&changed[field], value);
    }
    for body in [other, request()] {
        let repeat = shop.server.post("/v1/payments", body).await;
        assert!(!repeat.headers.contains_key("satim-ignored-fields"));
    }
    let token = text(&first, "checkout_url").rsplit('/').next().unwrap();
    let page = Reply::to(shop.server.request(Method::GET, &format!("/pay/{token}"))).await;
    assert!(page.text().contains(r#"lang="ar""#) && page.text().contains("Nedjma"));
    let timeline = shop
        .server
        .get(&format!("/v1/payments/{id}/timeline"))
        .await
        .json(200);
    let line = &timeline["data"][1];
    assert_eq!(
        (text(line, "state"), text(line, "actor")),
        ("changed", "api")
    );

    let cleared = patch(&shop, id, json!({ "description": null }))
        .await
        .json(200);
    assert_eq!(
        (&cleared["description"], text(&cleared, "language")),
        (&Value::Null, "ar")
    );
}

#[tokio::test]
async fn a_bad_patch_names_its_field_and_changes_nothing() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let first = shop.create_with(request()).await;
    let id = text(&first, "id");
    for (field, value) in [
        ("amount", json!("2000")),
        ("language", json!("de")),
        ("description", json!("é".repeat(513))),
        ("expires_at", json!("2020-01-01T00:00:00Z")),
        ("expires_at", json!("tomorrow")),
    ] {
        let mut body = json!({ "language": "en" });
        body[field] = value;
        let problem = patch(&shop, id, body).await.problem(422, "invalid_field");
        assert_eq!(problem["field"], field);
    }
    assert_eq!(shop.payment(id).await, first);

    let (paid, _) = shop.paid("paid").await;
    patch(&shop, &paid, json!({ "language": "en" }))
        .await
        .problem(409, "payment_not_open");
}

#[tokio::test]
async fn an_order_number_that_is_refused_as_taken_costs_the_shop_no_error() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    shop.gateway.fault(Endpoint::Register, Fault::ErrorCode(1));
    let (id, _) = shop.paid("order-1").await;
    assert_eq!(shop.payment(&id).await["attempts"][0]["state"], "failed");
}

#[tokio::test]
async fn the_refusal_of_a_private_return_url_names_the_setting() {
    let database = TestDatabase::sqlite();
    let settings = "allow_private_urls = false\npublic_url = 'https://pay.example.dz'";
    let shop = Shop::open_with(&database, settings).await;
    for (url, names_it) in [
        ("http://localhost:3000/", true),
        ("http://127.0.0.1/", true),
        ("ftp://localhost/", false),
    ] {
        let mut body = request();
        body["return_url"] = url.into();
        let problem = shop
            .server
            .post("/v1/payments", body)
            .await
            .problem(422, "invalid_field");
        assert_eq!(problem["field"], "return_url");
        assert_eq!(
            text(&problem, "detail").contains("allow_private_urls"),
            names_it
        );
    }
}
