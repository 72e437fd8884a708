//! Named API keys, and what a merchant does with one.

mod console;
mod metrics;
mod sharing;
mod webhooks;

use jiff::{SignedDuration, Timestamp};
use reqwest::Method;
use serde_json::{Value, json};
use testkit::{TestDatabase, eventually, eventually_some, on_both_engines};

use crate::cli::{assert_says, run};
use crate::harness::{API_KEY, Agency, Api, Folder, Reply, SCOPES, Shop, open_tables, text};

async fn listed(folder: &Folder, id: &str) -> Value {
    let list = folder.run(&["--json", "keys", "list"]).await.json();
    let mut keys = list["data"].as_array().unwrap().iter();
    keys.find(|key| key["id"] == id).unwrap().clone()
}

/// Creates a payment and cancels it, which records an event. Gives the payment's id.
async fn cancel_one(api: &Api, reference: &str) -> String {
    let request = json!({ "reference": reference, "amount": "1500" });
    let payment = api.post("/v1/payments", request).await.json(201);
    let cancel = format!("/v1/payments/{}/cancel", text(&payment, "id"));
    api.post(&cancel, json!({})).await.json(200);
    text(&payment, "id").into()
}

on_both_engines!(
    async fn m3_a_key_is_shown_once_works_at_once_and_is_revoked_at_once_on_every_instance(
        database: &TestDatabase,
    ) {
        // It has no encryption key.
        let shop = Shop::open(database).await;
        let second = shop.folder.serve().await;
        let (id, key) = shop.folder.new_key("shop", &["payments", "read"]).await;
        assert_eq!(listed(&shop.folder, &id).await["last_used_at"], Value::Null);
        let instances = [shop.server.with_key(&key), second.with_key(&key)];
        for api in &instances {
            assert_eq!(
                api.get("/v1/account").await.json(200),
                json!({ "merchant": "shop", "environment": "test", "scopes": ["read", "payments"],
                        "allow_centimes": false, "suspended": false, "key_expires_at": null })
            );
        }
        let shown = eventually_some("the last use", || async {
            Some(listed(&shop.folder, &id).await).filter(|it| it["last_used_at"].is_string())
        })
        .await;
        assert_eq!(shown["prefix"], key[..16]);
        assert!(!shown.to_string().contains(&key[..17]));

        let by_name = cancel_one(&instances[0], "order-1").await;
        let by_the_file = cancel_one(&shop.server.with_key(API_KEY), "order-2").await;
        for (payment, actor) in [
            (by_name, &*format!("api: website ({id})")),
            (by_the_file, "api"),
        ] {
            let timeline = shop
                .server
                .get(&format!("/v1/payments/{payment}/timeline"))
                .await;
            let lines = timeline.json(200)["data"].take();
            assert!(
                lines
                    .as_array()
                    .unwrap()
                    .iter()
                    .any(|it| it["actor"] == actor),
                "{lines}"
            );
        }

        for said in ["no longer works", "revoked already"] {
            assert_says(
                &run(&shop.folder, &format!("keys revoke {id}"), 0)
                    .await
                    .stdout,
                &[said],
            );
            for api in &instances {
                let problem = api.get("/v1/payments").await.problem(401, "unauthorized");
                assert_eq!(problem["detail"], "this API key has been revoked");
            }
        }
        assert_eq!(listed(&shop.folder, &id).await["status"], "revoked");
        assert!(!shop.server.process.output().contains(&key[16..]));
        if !database.is_postgres() {
            let files =
                ["", "-wal"].map(|it| std::fs::read(format!("{}{it}", database.url())).unwrap());
            let stored = String::from_utf8_lossy(&files.concat()).into_owned();
            assert!(stored.contains(&key[..16]) && !stored.contains(&key[16..40]));
        }
    }
);

#[tokio::test]
async fn a_key_stops_at_its_end_and_its_use_is_written_once_a_minute() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    let (id, key) = agency.folder.new_key("shop", &["read"]).await;
    let busy = agency.server.with_key(&key);
    busy.get("/v1/events").await.json(200);
    let last_use = || async { listed(&agency.folder, &id).await["last_used_at"].take() };
    eventually("the first use", || async { last_use().await.is_string() }).await;
    let first = last_use().await;

    let end = Timestamp::now() + SignedDuration::from_secs(4);
    let line = format!("keys create --name brief --scope read --expires {end}");
    let made = run(&agency.folder, &line, 0).await.json();
    let brief = agency.server.with_key(text(&made, "key"));
    let refusal = eventually_some("the key's end", || async {
        busy.get("/v1/events").await.json(200);
        Some(brief.get("/v1/events").await).filter(|it| it.status != 200)
    })
    .await;
    assert!(Timestamp::now() >= end);
    assert_eq!(refusal.json(401)["detail"], "this API key has expired");
    assert_eq!(
        listed(&agency.folder, text(&made, "id")).await["status"],
        "expired"
    );
    assert_eq!(last_use().await, first);
}

on_both_engines!(
    async fn m2_a_key_of_another_service_in_the_same_database_is_refused(database: &TestDatabase) {
        let agency = Agency::open(database).await;
        let other = Agency::open_with(database, "app = 'other'").await;
        other.add("books", "").await;
        for merchant in ["other", "books"] {
            let theirs = other.api(merchant).await;
            assert_eq!(
                theirs.get("/v1/account").await.json(200)["merchant"],
                merchant
            );
            let here = agency.server.with_key(&theirs.key);
            here.get("/v1/account").await.problem(401, "unauthorized");
            for command in ["list", "create --name x --scope read", "revoke key_0"] {
                let line = format!("--merchant {merchant} keys {command}");
                assert_says(
                    &run(&agency.folder, &line, 1).await.stderr,
                    &["no merchant named"],
                );
            }
        }
    }
);

#[tokio::test]
async fn wrong_keys_and_the_files_key_need_no_table_and_prometheus_outlives_an_outage() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    let elsewhere = TestDatabase::sqlite();
    let whole_but_unknown = run(
        &Folder::new(&elsewhere),
        "keys create --name x --scope read",
        0,
    )
    .await
    .json();
    let status = async |key: &str, path: &str| agency.server.with_key(key).get(path).await.status;
    let ours = agency.api("shop").await;
    assert_eq!(status(&ours.key, "/v1/account").await, 200);

    let tables = open_tables(database.url()).await;
    let hide = async |table: &str| {
        let rename = tables.query(format!("ALTER TABLE {table} RENAME TO hidden_{table}"));
        rename.execute().await.unwrap();
    };
    hide("server_api_keys").await;
    assert_eq!(
        status(text(&whole_but_unknown, "key"), "/v1/account").await,
        401
    );
    assert_eq!(status(&ours.key, "/v1/account").await, 200);

    hide("server_services").await;
    assert_eq!(
        status(&ours.key.replace("test", "live"), "/v1/account").await,
        401
    );
    assert_eq!(status(API_KEY, "/v1/account").await, 200);
    assert_eq!(status(&ours.key, "/v1/account").await, 503);
    assert_eq!(status(&ours.key, "/metrics").await, 200);
}

#[tokio::test]
async fn a_key_that_cannot_be_made_says_why() {
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database);
    let long = format!("create --scope read --name {}", "é".repeat(51));
    for (line, code, cause) in [
        ("create --name x", 2, "--scope"),
        ("create --name x --scope admin", 2, "webhooks, metrics"),
        (
            "create --name x --scope read --expires 01/02/2027",
            2,
            "2027-01-15",
        ),
        (
            "create --name x --scope read --expires 2020-01-01",
            1,
            "in the future",
        ),
        ("create --name a\u{202e}b --scope read", 1, "one line"),
        (&long, 1, "1 to 50 characters"),
        ("revoke key_0", 1, "satim keys list"),
    ] {
        assert_says(
            &run(&folder, &format!("keys {line}"), code).await.stderr,
            &[cause],
        );
    }
    let line = format!("keys create --name x --scope {},read", SCOPES.join(","));
    let made = run(&folder, &line, 0).await.json();
    assert_eq!(
        listed(&folder, text(&made, "id")).await["scopes"],
        json!(SCOPES)
    );
}

#[tokio::test]
async fn a_hold_is_released_only_with_the_scope_refunds() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let (hold, order) = crate::console::held(&shop, "held").await;
    let cancel = async |scope| {
        let (_, key) = shop.folder.new_key("shop", &[scope]).await;
        let path = format!("/v1/payments/{hold}/cancel");
        Reply::to(shop.server.with_key(&key).request(Method::POST, &path)).await
    };
    let problem = cancel("payments").await.problem(403, "missing_scope");
    assert_says(text(&problem, "detail"), &["scope refunds"]);
    assert_eq!(shop.calls(&order, satim_simulator::Endpoint::Reverse), 0);
    cancel("refunds").await.json(200);
    shop.until_status(&hold, "reversed").await;
    assert_eq!(cancel("refunds").await.json(200)["status"], "reversed");
}
