//! The public pages of permanent links and of bills.

mod bill;
mod browser;
mod form;
mod phone;
mod places;
mod race;

use serde_json::Value;
use testkit::TestDatabase;
use url::Url;

use crate::harness::{Shop, text};

/// The test stands in for a proxy, so that it can say where each payer comes from.
const SETTINGS: &str = "trusted_proxies = ['127.0.0.1']\nshop.name = 'École des Aurès'\n";

async fn open(database: &TestDatabase) -> Shop {
    Shop::open_with(database, &format!("{SETTINGS}checkout.captcha = false")).await
}

fn path_of(url: &str) -> String {
    Url::parse(url).unwrap().path().into()
}

/// Creates a link whose page opens in English. Gives its path in the API, and its page's.
async fn offer(shop: &Shop, mut terms: Value) -> (String, String) {
    (terms["title"], terms["language"]) = ("Outing <b>".into(), "en".into());
    let link = crate::links::create(shop, terms).await;
    let page = path_of(text(&shop.server.get(&link).await.json(200), "url"));
    (link, page)
}

/// The items of a list of the API.
async fn listed(shop: &Shop, path: &str) -> Vec<Value> {
    let mut list = shop
        .server
        .get(&format!("{path}?limit=100"))
        .await
        .json(200);
    serde_json::from_value(list["data"].take()).unwrap()
}
