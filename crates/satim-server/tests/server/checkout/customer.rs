//! A customer without a browser.

use hmac::{Hmac, KeyInit, Mac};
use reqwest::Method;
use satim_inbox::Database;
use serde_json::{Value, json};
use sha2::Sha256;
use testkit::{TestDatabase, eventually_some};
use url::Url;

use crate::harness::{Reply, Server, Shop, open_tables, text};

/// Someone who has one payment's link.
pub(crate) struct Customer<'a> {
    pub server: &'a Server,
    pub id: String,
    pub path: String,
}

/// The captchas' answers, derived from the key in the service's database.
pub(crate) struct Answers(pub Database);

/// What stands between two marks in a page.
pub(crate) fn between<'a>(page: &'a str, before: &str, after: &str) -> &'a str {
    let rest = page
        .split_once(before)
        .unwrap_or_else(|| panic!("no {before} in {page}"))
        .1;
    rest.split_once(after).unwrap().0
}

/// The name of the result that a page tells.
pub(crate) fn result(page: &Reply) -> String {
    between(&page.text(), "data-result=\"", "\"").into()
}

impl<'a> Customer<'a> {
    /// Of a new payment of 1500 dinars, in English unless `fields` says otherwise.
    pub(crate) async fn of_new(shop: &'a Shop, fields: Value) -> Self {
        let mut request = json!({ "reference": rand::random::<u64>().to_string(), "amount": "1500", "language": "en" });
        request
            .as_object_mut()
            .unwrap()
            .extend(fields.as_object().unwrap().clone());
        let payment = shop.create_with(request).await;
        let link = Url::parse(text(&payment, "checkout_url")).unwrap();
        let token = link.path().rsplit('/').next().unwrap();
        Self {
            server: &shop.server,
            id: text(&payment, "id").into(),
            path: format!("/pay/{token}"),
        }
    }

    pub(crate) async fn who_paid(shop: &'a Shop, fields: Value) -> Self {
        let customer = Self::of_new(shop, fields).await;
        shop.pay(&customer.id, satim_simulator::cards::ACCEPTED)
            .await;
        shop.until_status(&customer.id, "paid").await;
        customer
    }

    /// The same customer, led to another instance.
    pub(crate) fn at<'b>(&self, server: &'b Server) -> Customer<'b> {
        Customer {
            server,
            id: self.id.clone(),
            path: self.path.clone(),
        }
    }

    pub(crate) async fn get(&self, page: &str) -> Reply {
        Reply::to(
            self.server
                .request(Method::GET, &format!("{}{page}", self.path)),
        )
        .await
    }

    pub(super) async fn post(&self, page: &str, form: &[(&str, &str)]) -> Reply {
        Reply::to(
            self.server
                .request(Method::POST, &format!("{}{page}", self.path))
                .form(form),
        )
        .await
    }

    /// Opens the checkout page, and gives the id of its captcha.
    pub(super) async fn challenge(&self) -> String {
        between(
            &self.get("").await.text(),
            "name=\"challenge\" value=\"",
            "\"",
        )
        .into()
    }

    /// Accepts the terms and clicks "pay".
    pub(crate) async fn submit(&self, challenge: &str, typed: &str) -> Reply {
        self.post(
            "",
            &[
                ("terms", "on"),
                ("challenge", challenge),
                ("captcha", typed),
            ],
        )
        .await
    }

    /// Returns from the gateway with this query, waits as the page does, and gives the result.
    pub(crate) async fn come_back(&self, query: &str) -> Reply {
        let page = format!("/return{query}");
        eventually_some("a result", || async {
            (self.get(&page).await.status == 303).then_some(())
        })
        .await;
        self.get("/result").await
    }

    pub(crate) async fn ask_for_mail(&self, address: &str) -> Reply {
        self.post("/receipt/email", &[("email", address)]).await
    }
}

impl Answers {
    pub(crate) async fn open(database: &TestDatabase) -> Self {
        Self(open_tables(database.url()).await)
    }

    pub(super) async fn execute(&self, sql: &'static str) {
        let mut tx = self.0.begin().await.unwrap();
        tx.query(sql).execute().await.unwrap();
        tx.commit().await.unwrap();
    }

    pub(super) async fn sign(&self, message: &str) -> Vec<u8> {
        let row = self.0.query("SELECT secret FROM server_keys").one().await;
        let key: String = row.unwrap().get("secret").unwrap();
        let mac = Hmac::<Sha256>::new_from_slice(key.as_bytes()).unwrap();
        mac.chain_update(message).finalize().into_bytes().to_vec()
    }

    pub(super) async fn to(&self, challenge: &str) -> String {
        let digest = self.sign(&format!("answer:{}", &challenge[..48])).await;
        let digit = |pair: &[u8]| (u16::from_be_bytes([pair[0], pair[1]]) % 10).to_string();
        digest.chunks(2).take(5).map(digit).collect()
    }

    /// Opens the checkout page, and gives its captcha's id and answer.
    pub(crate) async fn solve(&self, customer: &Customer<'_>) -> (String, String) {
        let challenge = customer.challenge().await;
        let answer = self.to(&challenge).await;
        (challenge, answer)
    }
}
