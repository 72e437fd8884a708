//! `satim gateway`, judged by the simulator's ledger.

use satim_simulator::{Endpoint, Fault, Misreport, Simulator, Status, cards};
use serde_json::{Value, json};

use super::{account_at, assert_says, closed_port, json, run};
use crate::harness::{Folder, text};

const REGISTER: &str = "gateway register --amount 1500 --return-url https://example.dz/merci";

async fn account() -> (Simulator, Folder) {
    let gateway = Simulator::start().await.unwrap();
    let folder = account_at(&gateway.base_url());
    (gateway, folder)
}

async fn register(folder: &Folder, options: &str) -> String {
    text(
        &json(folder, &format!("{REGISTER} {options}"), 0).await,
        "order_id",
    )
    .into()
}

async fn paid(gateway: &Simulator, folder: &Folder, options: &str) -> String {
    gateway
        .pay(&register(folder, options).await, cards::ACCEPTED)
        .unwrap()
        .id
}

async fn fails(folder: &Folder, line: &str, kind: &str, outcome: &str) -> Value {
    let error = json(folder, line, 1).await["error"].take();
    assert_eq!(
        [text(&error, "kind"), text(&error, "outcome")],
        [kind, outcome],
        "{line}: {error}"
    );
    error
}

#[tokio::test]
async fn an_order_is_registered_confirmed_and_refunded_with_no_database() {
    let (gateway, folder) = account().await;
    let registered = json(
        &folder,
        &format!("{REGISTER} --order-number A1042 --language ar --description Thé"),
        0,
    )
    .await;
    let order = gateway.order_by_number("A1042").unwrap();
    assert_eq!(
        registered,
        json!({ "order_id": order.id, "order_number": "A1042", "form_url": order.form_url })
    );
    let sent =
        ["amount", "language", "description"].map(|field| order.calls[0].field(field).unwrap());
    assert_eq!(sent, ["150000", "AR", "Thé"]);

    let id = order.id;
    assert_eq!(
        json(&folder, &format!("gateway status {id}"), 0).await["state"],
        "pending"
    );
    gateway.pay(&id, cards::ACCEPTED).unwrap();
    let confirmed = json(
        &folder,
        &format!("gateway confirm {id} --amount 1500.00"),
        0,
    )
    .await;
    let shown = ["state", "amount", "remaining", "order_number"].map(|key| text(&confirmed, key));
    assert_eq!(shown, ["successful", "1500.00", "1500.00", "A1042"]);
    assert!(gateway.order(&id).unwrap().acknowledged);

    assert_eq!(
        json(&folder, &format!("gateway refund {id} --amount 400.50"), 0).await,
        json!({ "accepted": true })
    );
    assert_eq!(gateway.order(&id).unwrap().refunded, 40050);
    assert_says(
        &run(&folder, &format!("gateway status {id}"), 0)
            .await
            .stdout,
        &["refunded", "1099.50"],
    );
    assert_eq!(
        json(&folder, &format!("gateway status {id} --extended"), 0).await["state"],
        "refunded"
    );
    assert_eq!(
        gateway
            .order(&id)
            .unwrap()
            .calls_to(Endpoint::StatusExtended)
            .len(),
        1
    );
    assert!(!folder.path().join("satim.db").exists());
}

#[tokio::test]
async fn holds_are_captured_or_reversed_and_unpaid_orders_declined() {
    let (gateway, folder) = account().await;
    for (call, status, captured) in [
        ("deposit ID", Status::Paid, 150_000),
        ("deposit ID --amount 900", Status::Paid, 90_000),
        ("reverse ID", Status::Reversed, 0),
    ] {
        let id = paid(&gateway, &folder, "--pre-auth").await;
        assert_eq!(
            json(&folder, &format!("gateway confirm {id} --amount 1500"), 0).await["state"],
            "pre_authorized"
        );
        assert_eq!(
            json(&folder, &format!("gateway {}", call.replace("ID", &id)), 0).await["accepted"],
            true
        );
        let order = gateway.order(&id).unwrap();
        assert_eq!((order.status, order.captured), (status, captured), "{call}");
    }
    let id = register(&folder, "--order-number 77").await;
    run(
        &folder,
        &format!("gateway decline {id} --order-number 77"),
        0,
    )
    .await;
    assert_eq!(gateway.order(&id).unwrap().status, Status::Declined);
}

#[tokio::test]
async fn a_refused_card_is_a_state_and_no_error() {
    let (gateway, folder) = account().await;
    let id = register(&folder, "").await;
    gateway.pay(&id, cards::INSUFFICIENT_FUNDS).unwrap();
    let order = json(&folder, &format!("gateway confirm {id} --amount 1500"), 0).await;
    assert_eq!(
        [text(&order, "state"), text(&order, "refusal")],
        ["rejected", "insufficient_funds"]
    );
    assert!(!text(&order, "message").is_empty());
}

#[tokio::test]
async fn a_reference_makes_one_order_at_most() {
    let (gateway, folder) = account().await;
    let id = register(&folder, "--reference cart-7").await;
    let error = fails(
        &folder,
        &format!("{REGISTER} --reference cart-7"),
        "duplicate_order",
        "refused",
    )
    .await;
    assert_eq!(
        error["order_number"],
        gateway.order(&id).unwrap().order_number
    );
    let find = "gateway status --order-number";
    assert_says(text(&error, "message"), &[find]);
    assert_eq!(
        json(
            &folder,
            &format!("{find} {}", text(&error, "order_number")),
            0
        )
        .await["order_id"],
        id
    );
    assert_eq!(gateway.orders().len(), 1);
    let hold = register(&folder, "--reference cart-7 --pre-auth").await;
    assert!(gateway.order(&hold).unwrap().pre_auth);
    run(
        &folder,
        &format!("{REGISTER} --reference cart-8 --order-number 8"),
        2,
    )
    .await;
}

#[tokio::test]
async fn a_bad_value_is_named_and_nothing_is_sent() {
    let (gateway, mut folder) = account().await;
    for (line, cause) in [
        (
            "register --amount 1,500 --return-url https://example.dz",
            "comma",
        ),
        (
            "register --amount -60 --return-url https://example.dz",
            "negative",
        ),
        (
            "register --amount 49 --return-url https://example.dz",
            "50.00",
        ),
        (
            "register --amount 60.50 --return-url https://example.dz",
            "allow_centimes",
        ),
        (
            "register --amount 60 --return-url http://localhost/back",
            "allow_private_urls",
        ),
        (
            "register --amount 60 --return-url https://example.dz --currency GBP",
            "currency",
        ),
        (
            "register --amount 60 --return-url https://example.dz --order-number 12345678901",
            "10",
        ),
        ("refund abc --amount 0", "amount"),
        ("deposit abc --amount 0", "amount"),
        ("status abc --language de", "language"),
        ("status abc --config absent.toml", "absent.toml"),
    ] {
        let error = fails(
            &folder,
            &format!("gateway {line}"),
            "invalid_argument",
            "not_sent",
        )
        .await;
        assert_says(text(&error, "message"), &[cause]);
    }
    assert!(gateway.calls().is_empty());

    folder.set("allow_private_urls = true\ngateway.allow_centimes = true");
    run(
        &folder,
        "gateway register --amount 60.50 --return-url http://localhost/back",
        0,
    )
    .await;
}

#[tokio::test]
async fn each_refusal_has_its_kind() {
    let (gateway, mut folder) = account().await;
    let id = paid(&gateway, &folder, "").await;
    fails(
        &folder,
        "gateway confirm absent --amount 1500",
        "unknown_order",
        "refused",
    )
    .await;
    // Code 7 is also "system error", so it does not prove that nothing moved.
    let too_much = format!("gateway refund {id} --amount 1501");
    fails(&folder, &too_much, "gateway", "unknown").await;
    gateway.fault(Endpoint::Refund, Fault::ErrorCode(4));
    fails(&folder, &too_much, "gateway", "refused").await;
    fails(
        &folder,
        &format!("gateway confirm {id} --amount 1400"),
        "mismatch",
        "unknown",
    )
    .await;
    gateway
        .misreport(&id, Misreport::Currency("978".into()))
        .unwrap();
    fails(
        &folder,
        &format!("gateway confirm {id} --amount 1500"),
        "mismatch",
        "unknown",
    )
    .await;
    run(
        &folder,
        &format!("gateway confirm {id} --amount 1500 --currency EUR"),
        0,
    )
    .await;

    folder.set("gateway.password = 'not-the-password'");
    let error = fails(&folder, REGISTER, "invalid_credentials", "refused").await;
    assert!(!error.to_string().contains("not-the-password"));

    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let folder = account_at(&format!(
        "http://{}/payment/rest",
        listener.local_addr().unwrap()
    ));
    let (_ours, port) = closed_port();
    let pages_elsewhere = Simulator::builder()
        .listener(listener)
        .public_url(&format!("http://127.0.0.1:{port}"));
    let _gateway = pages_elsewhere.start().await.unwrap();
    fails(&folder, REGISTER, "untrusted_form_url", "unknown").await;
}

#[tokio::test]
async fn a_refund_that_gets_no_clear_answer_is_sent_once_and_called_unknown() {
    let (gateway, mut folder) = account().await;
    let id = paid(&gateway, &folder, "").await;
    let refund = format!("gateway refund {id} --amount 100");
    let faults = [
        (Fault::LoseReply, "network"),
        (Fault::Http(503), "http"),
        (Fault::Html, "parse"),
        (Fault::Empty, "parse"),
    ];
    for (fault, kind) in faults {
        gateway.fault(Endpoint::Refund, fault);
        fails(&folder, &refund, kind, "unknown").await;
    }
    assert_eq!(
        gateway.order(&id).unwrap().calls_to(Endpoint::Refund).len(),
        faults.len()
    );

    gateway.fault(Endpoint::Refund, Fault::LoseReply);
    let ran = run(&folder, &refund, 1).await;
    assert_says(&ran.stderr, &["may have moved", "satim gateway status"]);
    assert_eq!(ran.stdout, "");

    folder.set("gateway.timeout = '3s'");
    gateway.fault(Endpoint::Refund, Fault::Hang);
    fails(&folder, &refund, "timeout", "unknown").await;

    let (_ours, port) = closed_port();
    fails(
        &account_at(&format!("http://127.0.0.1:{port}/payment/rest")),
        &refund,
        "network",
        "not_sent",
    )
    .await;
}
