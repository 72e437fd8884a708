//! The shops in `integrations/`, each run for real against `satim dev`.

use std::net::TcpListener;

use jiff::Timestamp;
use reqwest::Method;
use satim_simulator::cards;
use serde_json::{Value, json};
use standardwebhooks::Webhook;
use testkit::{eventually, eventually_some, repository_root};
use tokio::process::Command;

use crate::harness::{Folder, Process, Reply, client, text};

/// Buys, pays, and sees one shipment, however often and however falsely the event then comes.
/// `{address}` in the command line stands for where the shop is to listen.
async fn ships_once(directory: &str, command_line: &str) {
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let (folder, http, webhook) = (
        Folder::empty(),
        client(),
        format!("http://{address}/payment-events"),
    );
    let (_dev, facts) = folder.dev(&["--forward-to", &webhook]).await;
    let [url, api_key, secret, simulator] =
        ["url", "api_key", "webhook_secret", "simulator_url"].map(|key| text(&facts, key));
    let api = |method, path: &str| {
        Reply::to(
            http.request(method, format!("{url}{path}"))
                .bearer_auth(api_key),
        )
    };

    let command_line = command_line.replace("{address}", &address.to_string());
    let mut words = command_line.split(' ');
    let mut command = Command::new(words.next().unwrap());
    command
        .args(words)
        .current_dir(repository_root().join("integrations").join(directory));
    command.envs([
        ("SATIM_URL", url),
        ("SATIM_API_KEY", api_key),
        ("SATIM_WEBHOOK_SECRET", secret),
    ]);
    command
        .env("PORT", address.port().to_string())
        .env("DATABASE", folder.path().join("shop.db"));
    command.env("no_proxy", "127.0.0.1");
    let _shop = Process::start(command);
    let shipments = || Reply::try_to(http.get(format!("http://{address}/shipments")));
    let shipped = async || shipments().await.unwrap().json(200);
    eventually("the shop listens", || async { shipments().await.is_ok() }).await;

    let bought = Reply::to(http.post(format!("http://{address}/buy"))).await;
    let payment = api(Method::GET, "/v1/payments").await.json(200)["data"][0].take();
    assert_eq!(
        (bought.status, bought.header("location")),
        (303, text(&payment, "checkout_url"))
    );
    for (card, deliveries) in [(cards::INSUFFICIENT_FUNDS, 1), (cards::ACCEPTED, 2)] {
        assert_eq!(shipped().await, json!([]));
        let page = api(
            Method::POST,
            &format!("/v1/payments/{}/attempts", text(&payment, "id")),
        )
        .await
        .json(200);
        let pay = http.post(format!(
            "{simulator}/_simulator/orders/{}/pay",
            text(&page, "order_id")
        ));
        Reply::to(pay.json(&json!({ "card": card })))
            .await
            .json(200);
        eventually_some("the shop takes the event", || async {
            api(Method::GET, "/v1/jobs?kind=webhook:&state=done")
                .await
                .json(200)["data"]
                .get(deliveries - 1)
                .cloned()
        })
        .await;
    }
    assert_eq!(shipped().await, json!([payment["reference"]]));

    let paid = api(Method::GET, "/v1/events").await.json(200)["data"][1].take();
    let mut another = paid.clone();
    another["id"] = "evt_another".into();
    let post = |event: &Value, signed: &Value, age: i64| {
        let (id, time) = (text(event, "id"), Timestamp::now().as_second() - age);
        let signature = Webhook::new(secret)
            .unwrap()
            .sign(id, time, signed.to_string().as_bytes())
            .unwrap();
        let request = http
            .post(&webhook)
            .json(event)
            .header("webhook-id", id)
            .header("webhook-timestamp", time);
        // While a secret is being rotated, there are two signatures.
        request.header(
            "webhook-signature",
            format!("v1,{}= {signature}", "A".repeat(43)),
        )
    };
    for (request, status) in [
        (post(&paid, &paid, 0), 204),
        (post(&another, &paid, 0), 400),
        (post(&another, &another, 3600), 400),
        (http.post(&webhook).json(&another), 400),
        (http.post(&webhook), 400),
    ] {
        assert_eq!(Reply::to(request).await.status, status);
    }
    assert_eq!(shipped().await, json!([payment["reference"]]));
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PHP, with its curl and SQLite extensions"]
async fn the_php_shop_ships_once() {
    ships_once("php", "php -S {address} shop.php").await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Node.js, and `npm ci` in integrations/node"]
async fn the_node_shop_ships_once() {
    ships_once("node", "node shop.js").await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs a python3 that has integrations/python/requirements.txt"]
async fn the_python_shop_ships_once() {
    ships_once("python", "python3 shop.py").await;
}
