//! The other side of the intake: a service that signs events and posts them.

use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use reqwest::{Client, RequestBuilder, Response};
use satim_inbox::{Intake, Outbox, Scheme, SigningSecret, Source};
use serde_json::json;
use sha2::Sha256;
use tokio::net::TcpListener;

pub(crate) const MONEDO_SECRET: &str = "the monedo signing secret é";

pub(crate) fn source(name: &str) -> Source {
    Source::new(name, Scheme::Monedo, [SigningSecret::new(MONEDO_SECRET)]).unwrap()
}

pub(crate) fn monedo_digest(secret: &str, seconds: i64, body: &[u8]) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).unwrap();
    hex::encode(
        mac.chain_update(format!("{seconds}."))
            .chain_update(body)
            .finalize()
            .into_bytes(),
    )
}

pub(crate) fn monedo_header(secret: &str, seconds: i64, body: &[u8]) -> String {
    format!("t={seconds},v1={}", monedo_digest(secret, seconds, body))
}

pub(crate) fn paid(id: &str, order: &str) -> String {
    json!({ "id": id, "type": "order.paid", "livemode": false, "data": { "object": { "id": order } } }).to_string()
}

pub(crate) struct Sender {
    pub(crate) address: std::net::SocketAddr,
    client: Client,
}

impl Sender {
    pub(crate) fn new(address: std::net::SocketAddr) -> Self {
        let client = Client::builder()
            .no_proxy()
            .tls_certs_only([])
            .build()
            .unwrap();
        Self { address, client }
    }

    /// Serves `intake` until the test ends.
    pub(crate) async fn to(intake: &Intake) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let sender = Self::new(listener.local_addr().unwrap());
        tokio::spawn(axum::serve(listener, intake.router::<()>()).into_future());
        sender
    }

    pub(crate) async fn to_monedo_source(outbox: &Outbox) -> Self {
        Self::to(
            &Intake::new(outbox.clone())
                .with_source(source("monedo"))
                .unwrap(),
        )
        .await
    }

    pub(crate) fn unsigned(&self, source: &str) -> RequestBuilder {
        self.client
            .post(format!("http://{}/hooks/{source}", self.address))
    }

    pub(crate) fn signed(&self, source: &str, body: impl Into<Vec<u8>>) -> RequestBuilder {
        let body = body.into();
        let signature = monedo_header(MONEDO_SECRET, Timestamp::now().as_second(), &body);
        self.unsigned(source)
            .header("monedo-signature", signature)
            .body(body)
    }

    pub(crate) async fn post(&self, source: &str, body: impl Into<Vec<u8>>) -> Response {
        self.signed(source, body).send().await.unwrap()
    }

    /// Sends an `order.paid` to the source `monedo`, and gives the status.
    pub(crate) async fn send(&self, id: &str) -> u16 {
        self.post("monedo", paid(id, "ord_1"))
            .await
            .status()
            .as_u16()
    }
}

pub(crate) async fn assert_problem(response: Response, status: u16, cause: &str) {
    assert_eq!(response.status(), status, "for {cause}");
    assert_eq!(
        response.headers()["content-type"],
        "application/problem+json"
    );
    let problem: serde_json::Value = response.json().await.unwrap();
    assert!(
        problem["detail"].as_str().unwrap().contains(cause),
        "{problem} does not say {cause}"
    );
}
