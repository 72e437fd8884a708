//! Databases written by earlier releases still open, whole. Each folder of `tests/fixtures` has
//! one for each engine, and what the API said of it. Released fixtures are never rewritten.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use reqwest::Method;
use satim_payments::PaymentEvent;
use satim_simulator::{Endpoint, Fault, Simulator, cards};
use serde_json::{Value, json};
use testkit::{TestDatabase, eventually, on_both_engines};
use tokio::process::Command;

use crate::harness::{Folder, Reply, Server, Shop, WEBHOOK_SECRET, text};

/// Set it to a new folder's name to write the present format there.
const NEW_FIXTURE: &str = "SATIM_NEW_FIXTURE";
const SETTINGS: &str = r#"public_url = "http://127.0.0.1:8080""#;
const STORED_MERCHANT: &str = "stored merchant";

type Answers = BTreeMap<String, Value>;

on_both_engines!(
    async fn every_released_format_reads_as_it_did(database: &TestDatabase) {
        let fixtures = fixtures();
        if let Some(name) = std::env::var_os(NEW_FIXTURE) {
            write(database, &fixtures.join(name)).await;
        }
        for fixture in fs::read_dir(fixtures).unwrap() {
            let copy = if database.is_postgres() {
                TestDatabase::postgres().await
            } else {
                TestDatabase::sqlite()
            };
            read(&copy, &fixture.unwrap().path()).await;
        }
    }
);

pub(crate) fn fixtures() -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures")
}

/// Fills an empty database.
pub(crate) async fn load(database: &TestDatabase, fixture: &Path) {
    let (data, _) = files(database, fixture);
    if database.is_postgres() {
        let mut psql = Command::new("psql");
        psql.args([
            "--quiet",
            "--set=ON_ERROR_STOP=1",
            "--dbname",
            database.url(),
            "--file",
        ])
        .arg(data);
        assert!(psql.output().await.unwrap().status.success());
    } else {
        fs::copy(data, database.url()).unwrap();
    }
}

async fn read(database: &TestDatabase, fixture: &Path) {
    load(database, fixture).await;
    assert_answers(database, &files(database, fixture).1).await;
}

/// The API says of the database what a fixture's file of `answers` has.
pub(crate) async fn assert_answers(database: &TestDatabase, answers: &Path) {
    let (_folder, server) = serve_without_worker(database).await;
    let mut then: Answers = serde_json::from_slice(&fs::read(answers).unwrap()).unwrap();
    // Format 1 has none.
    if let Some(merchant) = then.remove(STORED_MERCHANT) {
        let now = ask_as_a_merchant(&server, text(&merchant, "key")).await;
        assert_kept(STORED_MERCHANT, &merchant, &now);
    }
    for (path, answer) in &then {
        assert_kept(path, answer, &server.get(path).await.json(200));
    }

    // An event keeps its body for ever, so the library's type must read those of every release.
    for event in then["/v1/events"]["data"].as_array().unwrap() {
        let typed: PaymentEvent = serde_json::from_str(&event.to_string()).unwrap();
        assert_kept("event", event, &serde_json::to_value(typed).unwrap());
    }

    // A key that was used then must still name the same refund, or a retry would refund twice.
    let refunded = &then["/v1/payments?reference=refunded"]["data"][0];
    let repeat = server.api(
        Method::POST,
        &format!("/v1/payments/{}/refunds", text(refunded, "id")),
    );
    let repeat = Reply::to(
        repeat
            .header("idempotency-key", "return-1")
            .json(&json!({ "amount": 500 })),
    )
    .await;
    assert_eq!(repeat.json(200)["id"], refunded["operations"][0]["id"]);
}

/// It takes the hash of the key, and the merchant's encrypted settings and webhook.
async fn ask_as_a_merchant(server: &Server, key: &str) -> Value {
    let api = server.with_key(key);
    let (account, webhooks) = (api.get("/v1/account").await, api.get("/v1/webhooks").await);
    json!({ "key": key, "account": account.json(200), "webhooks": webhooks.json(200) })
}

/// A later release may add fields, and nothing else.
fn assert_kept(place: &str, then: &Value, now: &Value) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (key, value) in then {
                assert_kept(
                    &format!("{place}.{key}"),
                    value,
                    now.get(key).unwrap_or(&json!("gone")),
                );
            }
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            then.iter()
                .zip(now)
                .for_each(|(then, now)| assert_kept(&format!("{place}[]"), then, now));
        }
        // Time alone does this to an open payment.
        (Value::Null, now) if place.ends_with(".unpayable_reason") && now == "expired" => {}
        _ => assert_eq!(then, now, "{place}"),
    }
}

pub(crate) fn files(database: &TestDatabase, fixture: &Path) -> (PathBuf, PathBuf) {
    let data = fixture.join(if database.is_postgres() {
        "postgres.sql"
    } else {
        "sqlite.db"
    });
    (data.clone(), data.with_extension("json"))
}

/// Nothing changes by itself, and no call reaches the gateway.
pub(crate) async fn serve_without_worker(database: &TestDatabase) -> (Folder, Server) {
    let gateway = r#"gateway = { base_url = "http://127.0.0.1:9/payment/rest", username = "u", password = "p", terminal_id = "E1" }"#;
    let folder = Folder::new(database)
        .with(SETTINGS)
        .with(gateway)
        .with_encryption_key();
    let server = Server::start(folder.command(&["serve", "--no-worker"])).await;
    (folder, server)
}

async fn write(database: &TestDatabase, fixture: &Path) {
    trade(&Shop::open_with(database, SETTINGS).await).await;
    let (folder, server) = serve_without_worker(database).await;
    let payments = server.get("/v1/payments").await.json(200);
    let timelines = payments["data"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| format!("/v1/payments/{}/timeline", text(it, "id")));
    let lists = [
        "payments",
        "payments?reference=refunded",
        "payments?review=true",
        "movements",
        "events",
        "jobs",
        "customers",
        "links",
        "bills",
        "imports",
        "preferences",
    ];
    let mut said = Answers::new();
    for path in lists
        .map(|list| format!("/v1/{list}"))
        .into_iter()
        .chain(timelines)
    {
        said.insert(path.clone(), server.get(&path).await.json(200));
    }

    let webhook = format!(
        "webhooks = [{{ name = 'shop', url = 'http://127.0.0.1:9/', secrets = ['{WEBHOOK_SECRET}'] }}]"
    );
    let gateway = Simulator::start().await.unwrap();
    assert_eq!(folder.apply("books", &gateway, &webhook).await.code, 0);
    let (_, key) = folder.new_key("books", &["webhooks"]).await;
    said.insert(
        STORED_MERCHANT.into(),
        ask_as_a_merchant(&server, &key).await,
    );

    let (data, answers) = files(database, fixture);
    fs::create_dir_all(fixture).unwrap();
    fs::write(answers, serde_json::to_string(&said).unwrap()).unwrap();
    let mut dump = folder.command(&["backup"]);
    if database.is_postgres() {
        dump = Command::new("pg_dump");
        dump.args([
            "--no-owner",
            "--no-privileges",
            "--dbname",
            database.url(),
            "--file",
        ]);
    }
    assert!(dump.arg(data).status().await.unwrap().success());
}

/// Leaves payments in every kind of state, and work unfinished.
pub(crate) async fn trade(shop: &Shop) {
    let request = json!({
        "reference": "open", "amount": "99", "currency": "EUR", "language": "ar", "description": "كتاب « Nedjma »",
        "return_url": "https://example.dz/merci", "metadata": { "cart": [1, 2] },
    });
    shop.attempt(text(&shop.create_with(request).await, "id"))
        .await;

    let (refunded, _) = shop.paid("refunded").await;
    Reply::to(shop.operation(&refunded, "refunds", "return-1", json!({ "amount": 500 })))
        .await
        .json(200);
    shop.delivered(&refunded, "payment.refunded").await;

    let hold = shop
        .create_with(json!({ "reference": "held", "amount": "700", "capture": "manual" }))
        .await;
    shop.pay(text(&hold, "id"), cards::ACCEPTED).await;
    shop.until_status(text(&hold, "id"), "authorized").await;

    let refused = shop.create("refused").await;
    shop.gateway.cancel(&shop.attempt(&refused).await).unwrap();
    shop.delivered(&refused, "payment.attempt_failed").await;

    ask_without_code(shop).await;

    shop.webhook.answer(500);
    shop.keep_old_pages_open();
    for (reference, resolution) in [("in-review", None), ("reviewed", Some("refund"))] {
        let id = shop.create(reference).await;
        let order = shop.attempt(&id).await;
        shop.server
            .post(&format!("/v1/payments/{id}/cancel"), json!({}))
            .await
            .json(200);
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        let payment = shop
            .until(&id, "a review", |payment| !payment["review"].is_null())
            .await;
        if let Some(resolution) = resolution {
            let close = format!("/v1/reviews/{}/close", text(&payment["review"], "id"));
            shop.server
                .post(
                    &close,
                    json!({ "resolution": resolution, "note": "Payé trop tard" }),
                )
                .await
                .json(200);
        }
    }

    let (unknown, _) = shop.paid("unknown-refund").await;
    shop.gateway.fault(Endpoint::Refund, Fault::Http(502));
    Reply::to(shop.operation(&unknown, "refunds", "return-2", json!({})))
        .await
        .json(202);
    eventually("a failed delivery", || async {
        shop.server
            .get("/v1/jobs")
            .await
            .text()
            .contains(r#""status":500"#)
    })
    .await;
    shop.server.kill().await;
}

/// Leaves a link that has sold a place, and bills that are paid, settled, imported and repeating.
async fn ask_without_code(shop: &Shop) {
    let server = &shop.server;
    let pay = async |origin: &str, id: &str, request: Value| {
        let path = format!("/v1/{origin}/{id}/payments");
        let payment = server.post(&path, request).await.json(201);
        shop.pay(text(&payment, "id"), cards::ACCEPTED).await;
        shop.delivered(text(&payment, "id"), "payment.paid").await;
    };
    let customer = json!({ "name": "Élève A", "phone": "0550123456" });
    let link = json!({ "title": "Sortie", "amount": "800", "max_payments": 9, "max_quantity": 2, "fields": [{ "label": "Classe" }] });
    let link = server.post("/v1/links", link).await.json(201);
    let purchase = json!({ "quantity": 2, "customer": customer, "answers": [{ "label": "Classe", "value": "4 AM" }] });
    pay("links", text(&link, "id"), purchase).await;

    let bill = async |reference: &str, repeat: Option<&str>| {
        let bill = json!({ "reference": reference, "amount": "1200", "customer": customer, "repeat": repeat });
        text(&server.post("/v1/bills", bill).await.json(201), "id").to_owned()
    };
    pay("bills", &bill("monthly", Some("monthly")).await, json!({})).await;
    let settle = format!("/v1/bills/{}/settle", bill("settled", None).await);
    let cheque = json!({ "method": "cheque", "note": "N° 41" });
    server.post(&settle, cheque).await.json(200);
    crate::imports::imported(server, "reference,amount\n0012,18500").await;
}
