//! The merchant's side of bills: the API, the console, the commands and the e-mails.

mod api;
mod console;
mod mailing;
mod sharing;
mod term;

use serde_json::{Value, json};

use crate::harness::{Reply, Shop, text};

/// A bill of 1500 dinars, unless `more` says otherwise.
async fn create(shop: &Shop, reference: &str, more: Value) -> String {
    let mut request = json!({ "reference": reference, "amount": "1500" });
    request
        .as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    text(
        &shop.server.post("/v1/bills", request).await.json(201),
        "id",
    )
    .into()
}

async fn read(shop: &Shop, id: &str) -> Value {
    shop.server.get(&format!("/v1/bills/{id}")).await.json(200)
}

/// With no body at all.
async fn act(shop: &Shop, id: &str, action: &str) -> Reply {
    let path = format!("/v1/bills/{id}/{action}");
    Reply::to(shop.server.api(reqwest::Method::POST, &path)).await
}

/// The id of its new payment.
async fn begin_paying(shop: &Shop, id: &str) -> String {
    text(&act(shop, id, "payments").await.json(201), "id").into()
}
