//! Who pays and for what: showing it, finding it, and erasing it.

mod browser;
mod dumps;
mod erasing;
mod orders;
mod receipts;
mod refunds;
mod returning;

use reqwest::Method;
use serde_json::{Value, json};
use testkit::TestDatabase;

use crate::console::tab::Tab;
use crate::console::{FULL, OPERATORS};
use crate::harness::{Reply, Shop, text};

const MAIL: &str = "mail = { from = 'recus@example.dz', directory = 'mail' }";

async fn open(database: &TestDatabase, settings: &str) -> (Shop, Tab) {
    let shop = Shop::open_with(database, &format!("{settings}\n{}", *OPERATORS)).await;
    let tab = Tab::of(&shop.server, FULL).await;
    (shop, tab)
}

/// The details of a payment of 1500 dinars.
fn order() -> Value {
    json!({
        "customer": { "name": "Hélène <Benzaoui>", "email": "h.benzaoui@example.dz", "phone": "0550 12 34 56" },
        "items": [
            { "name": "Atlas <b>illustré</b>", "quantity": 2, "unit_amount": "800" },
            { "name": "Cahier", "unit_amount": 400 },
            { "name": "Remise", "unit_amount": "-500.00" },
        ],
    })
}

fn with(mut object: Value, more: Value) -> Value {
    (object.as_object_mut().unwrap()).extend(more.as_object().unwrap().clone());
    object
}

async fn prefer(shop: &Shop, preferences: Value) {
    let request = shop.server.api(Method::PATCH, "/v1/preferences");
    Reply::to(request.json(&preferences)).await.json(200);
}

async fn delete(shop: &Shop, customer: &str) -> Reply {
    Reply::to((shop.server).api(Method::DELETE, &format!("/v1/customers/{customer}"))).await
}

/// An open payment of [`order`]'s customer, who gave this answer to "Élève".
async fn buy_from_a_link(shop: &Shop, answer: &str) -> Value {
    let link = json!({ "title": "Sortie", "amount": "700", "fields": [{ "label": "Élève" }] });
    let link = shop.server.post("/v1/links", link).await.json(201);
    let answers = json!([{ "label": "Élève", "value": answer }]);
    let purchase = json!({ "customer": order()["customer"], "answers": answers });
    let path = format!("/v1/links/{}/payments", text(&link, "id"));
    shop.server.post(&path, purchase).await.json(201)
}
