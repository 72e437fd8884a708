use nix::sys::signal::Signal;
use reqwest::Method;
use satim_simulator::{CALLBACK_SECRET, Endpoint, Fault, cards};
use serde_json::{Value, json};
use testkit::TestDatabase;

use crate::harness::inbox::{SOURCE_SECRET, order_paid, source};
use crate::harness::{API_KEY, Inbox, Reply, Server, Shop, WEBHOOK_SECRET, text};

/// Stops the server, and gives its log. Every line must be JSON.
async fn whole_log(server: &Server) -> Vec<Value> {
    assert!(server.process.end(Signal::SIGTERM).await.success());
    server.process.line_with("stopped").await;
    server
        .process
        .output()
        .lines()
        .map(|line| serde_json::from_str(line).expect(line))
        .collect()
}

#[tokio::test]
async fn a_request_id_follows_an_event_from_its_arrival_to_its_delivery() {
    let database = TestDatabase::sqlite();
    let Inbox {
        server, webhook, ..
    } = &Inbox::open(&database).await;
    let given = Reply::to(
        server
            .hook("monedo", &order_paid("evt_1"))
            .header("x-request-id", "proxy-17"),
    )
    .await;
    assert_eq!(given.header("x-request-id"), "proxy-17");
    let unfit = Reply::to(
        server
            .request(Method::GET, "/v1/events")
            .header("x-request-id", r#"", "level": "x"#),
    )
    .await;
    server.until_delivered(1).await;

    let log = whole_log(server).await;
    let about = |id: &str| {
        log.iter()
            .filter(|line| line["request_id"] == id)
            .collect::<Vec<_>>()
    };
    let mut steps: Vec<_> = about("proxy-17")
        .iter()
        .map(|line| (text(line, "result"), text(line, "event_id")))
        .collect();
    steps.sort_unstable();
    assert_eq!(
        steps,
        [
            ("done", webhook.received()[0].header("webhook-id")),
            ("stored", "evt_1")
        ]
    );

    assert!(
        unfit
            .header("x-request-id")
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || byte == b'-')
    );
    let [refusal] = about(unfit.header("x-request-id"))[..] else {
        panic!("not one line in {log:?}")
    };
    assert_eq!(
        (&refusal["route"], &refusal["status"]),
        (&json!("/v1/events"), &json!(401))
    );
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_most_detailed_log_holds_no_secret_signature_or_personal_data() {
    const CUSTOMER: &str = "customer@example.dz";
    let database = TestDatabase::sqlite();
    let settings = format!(
        "log.level = 'trace'\ngateway.callback_secrets = ['{CALLBACK_SECRET}']\n{}",
        source("monedo")
    );
    let shop = Shop::open_with(&database, &settings).await;
    let server = &shop.server;
    shop.webhook.answer_with(500, &[], CUSTOMER);

    let sale = json!({ "reference": "order-1", "amount": "1500", "description": CUSTOMER, "metadata": { "mail": CUSTOMER } });
    let payment = shop.create_with(sale).await;
    let (id, checkout_url) = (text(&payment, "id"), text(&payment, "checkout_url"));
    shop.gateway.fault(Endpoint::Acknowledge, Fault::LoseReply);
    shop.pay(id, cards::ACCEPTED).await;
    Reply::to(server.http.get(format!("{checkout_url}/return"))).await;
    shop.until_status(id, "paid").await;
    shop.gateway.fault(Endpoint::Refund, Fault::LoseReply);
    Reply::to(shop.operation(id, "refunds", "key", json!({}))).await;

    let event = json!({ "id": "evt_1", "type": "order.paid", "data": CUSTOMER }).to_string();
    assert_eq!(Reply::to(server.hook("monedo", &event)).await.status, 204);
    for refused in [
        server.hook_signed("monedo", "another secret", &event),
        server.hook("monedo", &json!(CUSTOMER).to_string()),
        server
            .request(Method::GET, &format!("/v1/payments?key={API_KEY}"))
            .bearer_auth("sk_test_mistyped"),
        server.request(Method::GET, &format!("/{API_KEY}")),
        server.api(Method::GET, &format!("/v1/payments?status={CUSTOMER}")),
        server
            .api(Method::POST, "/v1/payments")
            .json(&json!({ "reference": "a", "amount": CUSTOMER })),
        server
            .api(Method::POST, "/v1/payments")
            .json(&json!({ CUSTOMER: 1 })),
    ] {
        assert_eq!(Reply::to(refused).await.status / 100, 4);
    }
    let signature = shop.webhook.wait_for(1).await[0].header("webhook-signature")[3..].to_owned();
    let callback = shop.gateway.callbacks().remove(0).query;
    let checksum = callback
        .split('&')
        .find_map(|pair| pair.strip_prefix("checksum="))
        .unwrap();
    let token = checkout_url.rsplit('/').next().unwrap();

    let log = Value::from(whole_log(server).await).to_string();
    assert!(
        ["/callbacks/satim", "event refused", "job failed"]
            .iter()
            .all(|topic| log.contains(topic)),
        "{log}"
    );
    let secrets = [
        API_KEY,
        "sk_test_mistyped",
        &WEBHOOK_SECRET[6..],
        SOURCE_SECRET,
        CALLBACK_SECRET,
        "password",
        token,
    ];
    for private in secrets
        .into_iter()
        .chain([&signature, checksum, "v1=", CUSTOMER, "628058"])
    {
        assert!(!log.contains(private), "{private} is in {log}");
    }
}
