//! The merchant's side of permanent links.

mod api;
mod console;
mod files;

use reqwest::Method;
use satim_simulator::cards;
use serde_json::{Value, json};

use crate::harness::{Reply, Shop, text};

/// Creates a link, and gives its path in the API.
pub(crate) async fn create(shop: &Shop, terms: Value) -> String {
    let link = shop.server.post("/v1/links", terms).await.json(201);
    format!("/v1/links/{}", text(&link, "id"))
}

pub(crate) async fn change(shop: &Shop, link: &str, changes: Value) -> Reply {
    Reply::to(shop.server.api(Method::PATCH, link).json(&changes)).await
}

async fn ask(shop: &Shop, link: &str, purchase: Value) -> Reply {
    shop.server
        .post(&format!("{link}/payments"), purchase)
        .await
}

/// Gives the id of a payment of the link that is still open.
pub(crate) async fn start(shop: &Shop, link: &str, purchase: Value) -> String {
    text(&ask(shop, link, purchase).await.json(201), "id").into()
}

/// Gives the id of a payment of the link that is paid.
pub(crate) async fn buy(shop: &Shop, link: &str, purchase: Value) -> String {
    let id = start(shop, link, purchase).await;
    shop.pay(&id, cards::ACCEPTED).await;
    shop.until_status(&id, "paid").await;
    id
}

/// Its status, and its places sold, held and left.
pub(crate) async fn places(shop: &Shop, link: &str) -> Value {
    let link = shop.server.get(link).await.json(200);
    json!(["status", "places_sold", "places_held", "places_left"].map(|it| &link[it]))
}
