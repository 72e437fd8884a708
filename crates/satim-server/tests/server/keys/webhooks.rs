//! Webhooks that are added, rotated and removed while the service runs.

use serde_json::{Value, json};
use standardwebhooks::Webhook;
use testkit::{Received, Receiver, TestDatabase, eventually, eventually_some, on_both_engines};

use super::cancel_one;
use crate::harness::{API_KEY, Agency, Api, ENCRYPTION_KEY, Shop, WEBHOOK_SECRET, text};

async fn add(api: &Api, receiver: &Receiver) -> Value {
    let request = json!({ "url": receiver.url() });
    api.post("/v1/webhooks", request).await.json(201)
}

async fn delivery_of(receiver: &Receiver, payment: &str) -> Received {
    eventually_some("the delivery", || async {
        let mut received = receiver.received().into_iter();
        received.find(|it| it.json()["data"]["id"] == payment)
    })
    .await
}

fn is_signed_by(delivery: &Received, webhook: &Value) -> bool {
    let verifier = Webhook::new(text(webhook, "secret")).unwrap();
    (verifier.verify(delivery.body.as_bytes(), &delivery.headers)).is_ok()
}

on_both_engines!(
    async fn m5_an_event_that_another_instance_commits_at_once_reaches_the_new_webhook(
        database: &TestDatabase,
    ) {
        let shop =
            Shop::open_with(database, &format!("encryption_keys = ['{ENCRYPTION_KEY}']")).await;
        assert_eq!(shop.folder.apply("books", &shop.gateway, "").await.code, 0);
        let (_, books) = shop
            .folder
            .new_key("books", &["payments", "webhooks"])
            .await;
        let second = shop.folder.serve().await;
        // The file's key reads nothing first, so with it the second instance is certainly behind.
        for key in [API_KEY, &books] {
            let (adding, committing) = (shop.server.with_key(key), second.with_key(key));
            let earlier = cancel_one(&committing, "earlier").await;
            for round in ["first", "second", "third"] {
                let receiver = Receiver::start().await;
                let webhook = add(&adding, &receiver).await;
                let payment = cancel_one(&committing, round).await;
                assert!(is_signed_by(
                    &delivery_of(&receiver, &payment).await,
                    &webhook
                ));
                assert!(
                    receiver
                        .received()
                        .iter()
                        .all(|it| !it.body.contains(&earlier))
                );
                let path = format!("/v1/webhooks/{}", text(&webhook, "id"));
                assert_eq!(committing.delete(&path).await.status, 204);
                adding.delete(&path).await.problem(404, "not_found");
            }
            adding
                .delete("/v1/webhooks/%00")
                .await
                .problem(404, "not_found");
        }
    }
);

#[tokio::test]
async fn both_secrets_sign_during_an_overlap_and_only_the_new_one_after() {
    let database = TestDatabase::sqlite();
    let (agency, receiver) = (Agency::open(&database).await, Receiver::start().await);
    agency.add("books", "").await;
    let api = agency.api("books").await;
    let first = add(&api, &receiver).await;
    let path = format!("/v1/webhooks/{}/rotate", text(&first, "id"));
    let rotate = async |request| api.post(&path, request).await;
    let signers = async |webhooks: &[&Value]| {
        let payment = cancel_one(&api, &rand::random::<u64>().to_string()).await;
        let delivery = delivery_of(&receiver, &payment).await;
        Vec::from_iter(webhooks.iter().map(|it| is_signed_by(&delivery, it)))
    };

    let second = rotate(json!({})).await.json(200);
    assert!(first["overlap_ends_at"].is_null() && second["overlap_ends_at"].is_string());
    assert_eq!(signers(&[&first, &second]).await, [true, true]);
    let third = rotate(json!({ "overlap_seconds": 0 })).await.json(200);
    assert_eq!(
        signers(&[&first, &second, &third]).await,
        [false, false, true]
    );
    let fourth = rotate(json!({ "overlap_seconds": 1 })).await.json(200);
    eventually("the end of the overlap", || async {
        api.get("/v1/webhooks").await.json(200)["data"][0]["overlap_ends_at"].is_null()
    })
    .await;
    assert_eq!(signers(&[&third, &fourth]).await, [false, true]);

    // A caller that keeps losing the answer never loses the secret that it has.
    for _ in 0..4 {
        rotate(json!({})).await.json(200);
    }
    rotate(json!({})).await.problem(409, "too_many_secrets");
    assert_eq!(signers(&[&fourth]).await, [true]);
    let too_long = rotate(json!({ "overlap_seconds": u64::MAX })).await;
    assert_eq!(
        too_long.problem(422, "invalid_field")["field"],
        "overlap_seconds"
    );
    assert!(!api.get("/v1/webhooks").await.text().contains("whsec_"));
    assert!(!agency.server.process.output().contains("whsec_"));
}

#[tokio::test]
async fn m7_a_dead_webhook_harms_only_its_merchant_and_its_removal_ends_its_deliveries() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    let (hanging, sound) = (Receiver::start().await, Receiver::start().await);
    hanging.delay(std::time::Duration::from_secs(3600));
    agency.add("toys", "").await;
    agency.add("books", "").await;
    let (toys, books) = (agency.api("toys").await, agency.api("books").await);
    let dead = add(&toys, &hanging).await;
    add(&books, &sound).await;
    for order in 0..24 {
        cancel_one(&toys, &order.to_string()).await;
    }
    let jobs = async |state: &str| {
        let page = toys
            .get(&format!("/v1/jobs?kind=webhook:&state={state}"))
            .await;
        page.json(200)["data"].as_array().unwrap().clone()
    };
    eventually("its slots to be full", || async {
        jobs("running").await.len() >= 16
    })
    .await;

    delivery_of(&sound, &cancel_one(&books, "order-1").await).await;
    let running = jobs("running").await;
    assert!(running.len() >= 16 && running.iter().all(|it| it["last_error"].is_null()));

    let path = format!("/v1/webhooks/{}", text(&dead, "id"));
    assert_eq!(toys.delete(&path).await.status, 204);
    assert!(jobs("pending").await.is_empty() && jobs("dead").await.is_empty());
    let given_up = jobs("discarded").await.remove(0);
    assert!(text(&given_up, "kind").starts_with("webhook:127.0.0.1-"));
    let replay = format!("/v1/jobs/{}/replay", text(&given_up, "id"));
    toys.post(&replay, json!({}))
        .await
        .problem(409, "webhook_removed");
}

#[tokio::test]
async fn m6_a_private_address_is_refused_at_once() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open_with(&database, "allow_private_urls = false").await;
    let receiver = Receiver::start().await;
    let port = url::Url::parse(&receiver.url()).unwrap().port().unwrap();
    let hosts = ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"];
    let urls = hosts.map(|host| format!("https://{host}:{port}/"));
    for url in urls.into_iter().chain([receiver.url()]) {
        let refusal = agency
            .server
            .post("/v1/webhooks", json!({ "url": url }))
            .await;
        let problem = refusal.problem(422, "invalid_field");
        assert!(
            problem["field"] == "url" && text(&problem, "detail").contains("private"),
            "{problem}"
        );
    }
    assert_eq!(
        agency.server.get("/v1/webhooks").await.json(200)["data"],
        json!([])
    );
}

#[tokio::test]
async fn a_webhook_that_cannot_be_added_or_removed_says_why() {
    let database = TestDatabase::sqlite();
    let mut shop = Shop::open(&database).await;
    let url = shop.webhook.url();
    let refusal = shop
        .server
        .post("/v1/webhooks", json!({ "url": url }))
        .await;
    assert!(text(&refusal.problem(409, "no_encryption_key"), "detail").contains("encryption_keys"));

    shop.folder.set(&format!(
        "encryption_keys = ['{ENCRYPTION_KEY}']
         webhooks = [{{ name = 'shop', url = '{url}/in?token=hidden', secrets = ['{WEBHOOK_SECRET}'] }}]"
    ));
    shop.restart().await;
    let api = shop.server.with_key(API_KEY);
    assert_eq!(
        api.get("/v1/webhooks").await.json(200)["data"],
        json!([{ "id": "shop", "url": format!("{url}/in"), "events": ["*"], "origin": "settings_file",
                 "created_at": null, "overlap_ends_at": null }])
    );
    api.delete("/v1/webhooks/shop")
        .await
        .problem(409, "webhook_in_settings");
    api.post("/v1/webhooks/shop/rotate", json!({}))
        .await
        .problem(409, "webhook_in_settings");
    for (request, field) in [
        (json!({}), "url"),
        (json!({ "url": "shop" }), "url"),
        (
            json!({ "url": format!("{url}/{}", "a".repeat(2048)) }),
            "url",
        ),
        (json!({ "url": url, "events": [] }), "events"),
        (json!({ "url": url, "events": ["payment.payed"] }), "events"),
        (
            json!({ "url": url, "events": vec!["payment.paid"; 33] }),
            "events",
        ),
    ] {
        let problem = api
            .post("/v1/webhooks", request)
            .await
            .problem(422, "invalid_field");
        assert_eq!(problem["field"], field, "{problem}");
    }
    let only_paid = json!({ "url": format!(" {url} "), "events": [" payment.paid"] });
    for _ in 0..16 {
        let added = api.post("/v1/webhooks", only_paid.clone()).await.json(201);
        assert_eq!(
            (&added["url"], &added["events"]),
            (&json!(url), &json!(["payment.paid"]))
        );
    }
    api.post("/v1/webhooks", only_paid)
        .await
        .problem(409, "too_many_webhooks");
    cancel_one(&api, "order-1").await;
    assert_eq!(shop.server.jobs("kind=webhook:").await.len(), 1);

    for _ in 0..1000 {
        let reply = api.delete("/v1/webhooks/none").await;
        if reply.status != 404 {
            reply.problem(429, "too_many_requests");
            return;
        }
    }
    panic!("changes have no limit");
}
