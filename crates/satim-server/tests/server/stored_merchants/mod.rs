//! Merchants that the database holds: their files, their secrets and their customers' pages.

mod applying;
mod encryption;
mod pages;
mod trading;
mod upgraded;

use satim_simulator::cards;
use serde_json::{Value, json};
use testkit::eventually_some;
use url::Url;

use crate::checkout::customer::Customer;
use crate::harness::{Agency, Api, Reply, text};

const NO_CAPTCHA: &str = "checkout.captcha = false\n";

/// One merchant's shop, with a key that may do everything.
struct Trader<'a> {
    agency: &'a Agency,
    api: Api,
}

impl<'a> Trader<'a> {
    async fn join(agency: &'a Agency, name: &str, more: &str) -> Self {
        agency.add(name, more).await;
        Self {
            agency,
            api: agency.api(name).await,
        }
    }

    async fn try_to_create(&self, reference: &str) -> Reply {
        let request = json!({ "reference": reference, "amount": "1500", "language": "en" });
        self.api.post("/v1/payments", request).await
    }

    async fn customer(&self, reference: &str) -> Customer<'a> {
        let payment = self.try_to_create(reference).await.json(201);
        let link = Url::parse(text(&payment, "checkout_url")).unwrap();
        Customer {
            server: &self.agency.server,
            id: text(&payment, "id").into(),
            path: link.path().into(),
        }
    }

    async fn payment(&self, customer: &Customer<'_>) -> Value {
        let path = format!("/v1/payments/{}", customer.id);
        self.api.get(&path).await.json(200)
    }

    /// Clicks "pay", and gives the order's id.
    async fn click(&self, customer: &Customer<'_>) -> String {
        assert_eq!(customer.submit("", "").await.status, 303);
        text(&self.payment(customer).await["attempts"][0], "order_id").into()
    }

    async fn pay(&self, customer: &Customer<'_>, order: &str) -> Value {
        self.agency.gateway.pay(order, cards::ACCEPTED).unwrap();
        eventually_some("a paid payment", || async {
            Some(self.payment(customer).await).filter(|it| it["status"] == "paid")
        })
        .await
    }
}
