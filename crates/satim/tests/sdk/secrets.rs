use std::io;
use std::sync::{Arc, Mutex};

use satim::{
    Client, ClientBuilder, Credentials, Environment, Request, Response, Transport, TransportError,
};
use serde_json::json;

use crate::bench::{dinars, id, order};
use crate::script::{Script, http};

/// Each holds "zq_", which every encoding keeps and no random order number can hold.
const LOGIN: [&str; 3] = ["user-zq_1", "p&ss \"zq_2/é", "Ezq_3"];

fn builder() -> ClientBuilder {
    Client::builder(
        Environment::Test,
        Credentials::new(LOGIN[0], LOGIN[1], LOGIN[2]).expect("credentials"),
    )
}

#[track_caller]
fn assert_discreet(text: &str) {
    assert!(!text.contains("zq_"), "{text}");
}

/// A gateway that repeats the request in its error.
struct Echo(u16, fn(&Request) -> String);

impl Transport for Echo {
    async fn send(&self, request: &Request) -> Result<Response, TransportError> {
        let response = Response::new(
            self.0,
            json!({"errorCode": 5, "errorMessage": self.1(request)}).to_string(),
        );
        assert_discreet(&format!("{request:?} {response:?}"));
        Ok(response)
    }
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().expect("no panic").write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a3_no_debug_and_no_refused_setting_shows_a_secret() {
    let mistaken = || {
        builder()
            .base_url("https://me:zq_@localhost/")
            .proxy("http://me:zq_@localhost:99999")
    };
    assert_discreet(&format!(
        "{:?}",
        (
            mistaken(),
            mistaken().build(),
            mistaken().base_url("https://localhost/").build()
        )
    ));
    assert_discreet(&format!(
        "{:?}",
        builder()
            .base_url("http://localhost/")
            .proxy("http://me:zq_@localhost:1")
            .build()
            .unwrap()
    ));
    assert_discreet(&format!(
        "{:?}",
        [
            Credentials::new("zq_", "zq_\nzq_", "zq_"),
            Credentials::new("zq_", "zq_", "zq_")
        ]
    ));
}

#[tokio::test]
async fn a3_a_gateway_that_echoes_the_request_leaks_nothing_into_an_error() {
    let echoes: [fn(&Request) -> String; 4] = [
        |request| request.body().to_owned(),
        |_| LOGIN.join(" "),
        |_| format!("{}{}", "x".repeat(190), LOGIN[1]),
        |_| format!("{:?}", LOGIN),
    ];
    for (status, echo) in [200, 401, 400]
        .into_iter()
        .flat_map(|status| echoes.map(|echo| (status, echo)))
    {
        let error = builder()
            .transport(Echo(status, echo))
            .build()
            .unwrap()
            .register(&order())
            .await
            .unwrap_err();
        let shown = format!("{error} {error:?}");
        assert_discreet(&shown);
        assert!(
            !shown.contains("returnUrl") && !shown.contains("userName"),
            "{shown}"
        );
    }
}

#[tokio::test]
async fn a3_logs_name_the_call_and_neither_the_login_nor_the_card_holder() {
    let log = Log::default();
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt()
        .with_max_level(tracing::Level::TRACE)
        .with_ansi(false);
    // With a lone subscriber, `tracing` would let another test's thread turn these events off.
    let _second = tracing::Dispatch::new(tracing::subscriber::NoSubscriber::new());
    let _guard =
        tracing::subscriber::set_default(subscriber.with_writer(move || writer.clone()).finish());

    let (gateway, _) = crate::bench::gateway().await;
    let client = builder().base_url(gateway.base_url()).build().unwrap();
    tracing::info!(result = ?client.register(&order()).await.unwrap_err());
    let holder = json!({"OrderStatus": 2, "Amount": 1, "cardholderName": "zq_", "Pan": "zq_", "Ip": "zq_", "expiration": "zq_"});
    let client = builder()
        .transport(Script::new([http(200, holder)]))
        .build()
        .unwrap();
    let mismatch = client.confirm(&id("abc"), dinars(5)).await.unwrap_err();
    tracing::info!(?mismatch, order = ?mismatch.order());

    let log = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
    assert_discreet(&log);
    assert!(
        log.contains(r#"satim{endpoint="public/acknowledgeTransaction.do" order_id="abc"}"#),
        "{log}"
    );
    assert!(
        log.contains("kind=invalid_credentials outcome=refused"),
        "{log}"
    );
}
