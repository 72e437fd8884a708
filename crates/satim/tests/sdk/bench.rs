//! What the client's tests share.

use proptest::test_runner::{Config, RngSeed};
use satim::{
    Amount, Client, ClientBuilder, Credentials, Environment, Error, ErrorKind, OrderId, Outcome,
    Registration,
};
use satim_simulator::{Endpoint, PASSWORD, Simulator, TERMINAL_ID, USERNAME, cards};
use serde::de::DeserializeOwned;

pub(crate) fn builder() -> ClientBuilder {
    let credentials = Credentials::new(USERNAME, PASSWORD, TERMINAL_ID).expect("credentials");
    Client::builder(Environment::Test, credentials)
}

/// A simulator that keeps every rule of SATIM's portal, and a client of it.
pub(crate) async fn gateway() -> (Simulator, Client) {
    let gateway = Simulator::start().await.expect("a simulator");
    gateway.switch(|switches| switches.strict_fields = true);
    let client = builder()
        .base_url(gateway.base_url())
        .build()
        .expect("a client");
    (gateway, client)
}

pub(crate) fn dinars(dinars: u64) -> Amount {
    Amount::from_dinars(dinars).expect("an amount")
}

pub(crate) fn id(text: &str) -> OrderId {
    text.parse().expect("an order id")
}

pub(crate) fn order_of(amount: Amount) -> Registration {
    Registration::new(
        amount,
        "https://shop.example/return".parse().expect("a URL"),
    )
}

/// An order of 1500 dinars.
pub(crate) fn order() -> Registration {
    order_of(dinars(1500))
}

pub(crate) async fn registered(client: &Client) -> OrderId {
    client
        .register(&order())
        .await
        .expect("an order")
        .order_id()
        .clone()
}

pub(crate) async fn paid(gateway: &Simulator, client: &Client) -> OrderId {
    let id = registered(client).await;
    gateway
        .pay(id.as_str(), cards::ACCEPTED)
        .expect("a payment");
    client
        .confirm(&id, dinars(1500))
        .await
        .expect("a confirmation");
    id
}

pub(crate) fn calls_to(gateway: &Simulator, endpoint: Endpoint) -> usize {
    gateway
        .calls()
        .iter()
        .filter(|call| call.endpoint == endpoint)
        .count()
}

#[track_caller]
pub(crate) fn failure<T: std::fmt::Debug>(result: Result<T, Error>) -> (ErrorKind, Outcome) {
    let error = result.expect_err("a failure");
    (error.kind(), error.outcome())
}

/// The field that a refusal names, in its message too.
#[track_caller]
pub(crate) fn refused<T: std::fmt::Debug>(result: Result<T, Error>) -> &'static str {
    let error = result.expect_err("a refusal");
    assert_eq!(
        (error.kind(), error.outcome()),
        (ErrorKind::InvalidArgument, Outcome::NotSent)
    );
    let field = error.field().expect("a field");
    assert!(error.to_string().starts_with(field), "{error}");
    field
}

/// One table of `inputs.json`. Its URLs are only ever parsed.
pub(crate) fn inputs<Row: DeserializeOwned>(table: &str) -> Vec<Row> {
    let mut tables: serde_json::Value =
        serde_json::from_str(include_str!("../data/inputs.json")).expect("JSON");
    let rows: Vec<Row> = serde_json::from_value(tables[table].take()).expect("a table");
    assert!(!rows.is_empty());
    rows
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..Config::default()
    }
}
