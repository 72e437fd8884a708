//! The shops in `integrations/`, each run for real against `satim dev`.

use std::net::{SocketAddr, TcpListener};

use jiff::Timestamp;
use reqwest::Method;
use satim_simulator::cards;
use serde_json::{Value, json};
use standardwebhooks::Webhook;
use testkit::{eventually, eventually_some, repository_root};
use tokio::net::TcpStream;
use tokio::process::Command;

use crate::harness::{Folder, Process, Reply, browse, client, text};

/// A shop's folder, and its command line, where `{address}` stands for where it is to listen.
type Example = (&'static str, &'static str);

const PHP: Example = ("php", "php -S {address} shop.php");
const NODE: Example = ("node", "node shop.js");
const PYTHON: Example = ("python", "python3 shop.py");

/// A shop that listens, beside `satim dev`.
struct Running {
    address: SocketAddr,
    /// What `satim dev` printed.
    facts: Value,
    _processes: [Process; 2],
    folder: Folder,
}

async fn start((directory, command_line): Example) -> Running {
    let address = TcpListener::bind("127.0.0.1:0")
        .unwrap()
        .local_addr()
        .unwrap();
    let (folder, webhook) = (Folder::empty(), format!("http://{address}/payment-events"));
    let (dev, facts) = folder.dev(&["--forward-to", &webhook]).await;
    let [url, api_key, secret] = ["url", "api_key", "webhook_secret"].map(|key| text(&facts, key));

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
    let shop = Process::start(command);
    eventually("the shop listens", || async {
        TcpStream::connect(address).await.is_ok()
    })
    .await;
    Running {
        address,
        facts,
        _processes: [dev.process, shop],
        folder,
    }
}

/// From the Buy button, through the bank, and back to the shop's page of the order.
async fn is_bought_from_in_a_browser(example: Example) {
    let shop = start(example).await;
    let mut service = shop.facts.clone();
    service["database"] = json!(shop.folder.path().join(".satim-dev/dev.db"));
    service["shop_url"] = json!(format!("http://{}/", shop.address));
    browse("example_shop", example.0, service).await;
}

/// Buys, pays, and sees one shipment, however often and however falsely the event then comes.
async fn ships_once(example: Example) {
    let shop = start(example).await;
    let (address, http) = (shop.address, client());
    let webhook = format!("http://{address}/payment-events");
    let [url, api_key, secret, simulator] =
        ["url", "api_key", "webhook_secret", "simulator_url"].map(|key| text(&shop.facts, key));
    let api = |method, path: &str| {
        Reply::to(
            http.request(method, format!("{url}{path}"))
                .bearer_auth(api_key),
        )
    };
    let shipments = format!("http://{address}/shipments");
    let shipped = async || Reply::to(http.get(&shipments)).await.json(200);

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
    ships_once(PHP).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs Node.js, and `npm ci` in integrations/node"]
async fn the_node_shop_ships_once() {
    ships_once(NODE).await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs a python3 that has integrations/python/requirements.txt"]
async fn the_python_shop_ships_once() {
    ships_once(PYTHON).await;
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js, sqlite3, and PHP with its curl and SQLite extensions"]
async fn the_php_shop_leads_from_its_buy_button_back_to_the_order() {
    is_bought_from_in_a_browser(PHP).await;
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js, sqlite3, and `npm ci` in integrations/node"]
async fn the_node_shop_leads_from_its_buy_button_back_to_the_order() {
    is_bought_from_in_a_browser(NODE).await;
}

#[tokio::test]
#[ignore = "needs Chromium, Node.js, sqlite3, and integrations/python/requirements.txt"]
async fn the_python_shop_leads_from_its_buy_button_back_to_the_order() {
    is_bought_from_in_a_browser(PYTHON).await;
}
