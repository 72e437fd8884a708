//! Several merchants at one gateway.

use reqwest::Method;
use satim_simulator::{Endpoint, Error, Fault, Login, Simulator, Status, Target, USERNAME, cards};
use serde_json::json;

use crate::bench::{Bench, Fields, code};

const BAKERY: Fields = &[("userName", "bakery"), ("password", "s3:cret")];

fn bakery() -> Login {
    " bakery:s3:cret:E000000002 ".parse().unwrap()
}

async fn with_a_bakery() -> Bench {
    Bench::of(Simulator::builder().login(bakery())).await
}

#[tokio::test]
async fn another_logins_order_is_unknown_on_every_call() {
    let bench = with_a_bakery().await;
    let id = bench.held(&[("orderNumber", "A1")]).await;
    let is_registration =
        |it: &Endpoint| matches!(it, Endpoint::Register | Endpoint::RegisterPreAuth);
    for &endpoint in Endpoint::ALL.iter().filter(|it| !is_registration(it)) {
        let ask = async |id: &str, number: &str| {
            let by_id = [("orderId", id), ("mdOrder", id), ("amount", "5000")];
            let mut replies = Vec::new();
            for names in [&by_id[..], &[("orderNumber", number)]] {
                let request = bench.request(endpoint, &[BAKERY, names].concat());
                let reply = request.send().await.unwrap();
                replies.push((reply.status(), reply.text().await.unwrap()));
            }
            replies
        };
        assert_eq!(
            ask(&id, "A1").await,
            ask("none", "none").await,
            "{endpoint}"
        );
    }
    let order = bench.truth(&id);
    assert_eq!((order.status, order.calls.len()), (Status::Held, 1));
}

#[tokio::test]
async fn each_login_has_its_own_numbers_terminal_and_callback_key() {
    let bench = Bench::of(Simulator::builder().login(bakery().callback_secret("own"))).await;
    let same = [
        ("orderNumber", "A1"),
        ("dynamicCallbackUrl", "https://shop.example/back"),
    ];
    let ours = bench.paid(&same).await;
    let theirs = bench.paid(&[BAKERY, &same].concat()).await;
    assert_eq!(bench.orders_of(USERNAME), [bench.truth(&ours)]);
    assert_eq!(bench.orders_of("bakery"), [bench.truth(&theirs)]);
    bench.switch(|it| it.callback_secret = None);
    for (id, is_signed) in [(ours, false), (theirs, true)] {
        bench.refund(&id, 0).unwrap();
        assert_eq!(
            bench.callbacks().pop().unwrap().query.contains("checksum"),
            is_signed
        );
    }

    bench.switch(|it| it.strict_fields = true);
    for (terminal, expected) in [("E000000001", 5), ("E000000002", 0)] {
        let params = json!({"force_terminal_id": terminal, "udf1": "1"}).to_string();
        let strict = [
            ("currency", "012"),
            ("language", "fr"),
            ("jsonParams", &params),
        ];
        let reply = bench
            .registration(Endpoint::Register, &[BAKERY, &strict].concat())
            .await;
        assert_eq!(code(&reply), expected);
    }
}

#[tokio::test]
async fn a_fault_or_a_new_password_concerns_one_login() {
    let bench = with_a_bakery().await;
    let register = async |login| code(&bench.registration(Endpoint::Register, login).await);
    bench
        .fault_for("bakery", Target::Any, Fault::ErrorCode(7), None)
        .unwrap();
    assert_eq!((register(&[]).await, register(BAKERY).await), (0, 7));
    bench.clear_faults_for("bakery");
    let id = bench.registered(BAKERY).await;

    bench.set_password("bakery", "newer").unwrap();
    assert_eq!((register(&[]).await, register(BAKERY).await), (0, 5));
    bench.pay(&id, cards::ACCEPTED).unwrap();
    let newer = [
        ("userName", "bakery"),
        ("password", "newer"),
        ("mdOrder", &id),
    ];
    assert_eq!(
        bench.call(Endpoint::Acknowledge, &newer).await["OrderStatus"],
        2
    );
    assert_eq!(
        bench.set_password("nobody", "x"),
        Err(Error::UnknownLogin("nobody".into()))
    );
}

#[tokio::test]
async fn the_controls_add_change_and_list_logins() {
    let bench = Bench::start().await;
    let post = async |path, body: serde_json::Value| {
        bench.control(Method::POST, path, &body.to_string()).await
    };
    let register = async || code(&bench.registration(Endpoint::Register, BAKERY).await);
    let (status, problem) =
        post("logins", json!({"username": "bakery", "password": "first"})).await;
    assert_eq!(
        (status, &problem["error"]),
        (422, &json!("terminal_id: a login needs one"))
    );
    post(
        "logins",
        json!({"username": "bakery", "password": "first", "terminal_id": "E2"}),
    )
    .await;
    assert_eq!(register().await, 5);
    post(
        "logins",
        json!({"username": "bakery", "password": "s3:cret"}),
    )
    .await;
    assert_eq!(register().await, 0);
    let (_, logins) = bench.control(Method::GET, "logins", "").await;
    assert_eq!(
        logins["data"][0],
        json!({"username": "bakery", "terminal_id": "E2"})
    );

    let fault =
        |login| json!({"login": login, "endpoint": "*", "fault": "error_7", "until_cleared": true});
    assert_eq!(post("faults", fault("nobody")).await.0, 404);
    post("faults", fault("bakery")).await;
    bench.registered(&[]).await;
    assert_eq!(register().await, 7);
    bench
        .control(Method::DELETE, "faults", r#"{"login": "bakery"}"#)
        .await;
    assert_eq!(register().await, 0);
}

#[tokio::test]
async fn an_order_keeps_its_login_across_a_restart() {
    let folder = tempfile::tempdir().unwrap();
    let start = || {
        Bench::of(
            Simulator::builder()
                .login(bakery())
                .orders_file(folder.path().join("orders")),
        )
    };
    let id = start().await.registered(BAKERY).await;
    assert_eq!(start().await.truth(&id).login, "bakery");
}

#[test]
fn a_login_needs_all_three_parts() {
    for text in [
        "",
        "bakery",
        "bakery:secret",
        "bakery::E2",
        ":secret:E2",
        "bakery:secret: ",
    ] {
        assert_eq!(text.parse::<Login>(), Err(Error::MalformedLogin), "{text}");
    }
}
