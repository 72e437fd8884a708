//! One merchant cannot take the API from the others.

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use satim_simulator::{Endpoint, Fault};
use serde_json::json;
use testkit::{TestDatabase, eventually};

use super::cancel_one;
use crate::harness::{Agency, text, until_closed};

#[tokio::test]
async fn m7_a_merchant_whose_gateway_hangs_is_refused_past_its_share_and_another_is_served() {
    let database = TestDatabase::sqlite();
    let mut agency = Agency::open(&database).await;
    agency.add("toys", "").await;
    agency.add("books", "").await;
    agency.server.kill().await;
    // That is 128 connections, of which the API shares out 32.
    agency.server = agency.folder.serve_after("ulimit -n 512").await;
    let (toys, books) = (agency.api("toys").await, agency.api("books").await);
    let mut attempts = Vec::new();
    for order in 0..20 {
        let request = json!({ "reference": order.to_string(), "amount": "1500" });
        let payment = toys.post("/v1/payments", request).await.json(201);
        attempts.push(format!("/v1/payments/{}/attempts", text(&payment, "id")));
    }

    (agency.gateway).fault_until_cleared(Endpoint::Register, Fault::HoldBefore);
    let mut crowd = FuturesUnordered::from_iter(attempts.iter().map(|it| toys.post(it, json!({}))));
    for _ in 16..20 {
        let refusal = crowd.next().await.unwrap();
        refusal.problem(429, "too_many_requests");
        assert_eq!(refusal.header("retry-after"), "5");
    }
    cancel_one(&books, "order-1").await;

    agency.gateway.clear_faults();
    agency.gateway.release();
    while let Some(reply) = crowd.next().await {
        reply.json(200);
    }
    toys.get("/v1/account").await.json(200);
}

#[tokio::test]
async fn m7_a_merchant_whose_large_bodies_never_end_leaves_room_for_anothers() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    agency.add("toys", "").await;
    agency.add("books", "").await;
    let (toys, books) = (agency.api("toys").await, agency.api("books").await);
    let head = format!(
        "POST /v1/payments HTTP/1.1\r\nhost: x\r\nauthorization: Bearer {}\r\ncontent-length: 1048576\r\n\r\n",
        toys.key
    );
    let mut unfinished = FuturesUnordered::new();
    for _ in 0..65 {
        unfinished.push(until_closed(agency.server.connect(&head).await));
    }
    assert!(unfinished.next().await.unwrap().starts_with("HTTP/1.1 429"));

    let large =
        json!({ "reference": "order-1", "amount": "1500", "description": "a".repeat(20_000) });
    books
        .post("/v1/payments", large.clone())
        .await
        .problem(422, "invalid_field");
    cancel_one(&toys, "small").await;
    drop(unfinished);
    eventually("room again", || async {
        let request = toys
            .request(reqwest::Method::POST, "/v1/payments")
            .json(&large);
        request.send().await.is_ok_and(|it| it.status() == 422)
    })
    .await;
}
