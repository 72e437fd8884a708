use std::collections::BTreeMap;
use std::ops::Deref;
use std::time::Duration;

use reqwest::{Client, Method, RequestBuilder, redirect};
use satim_simulator::{Endpoint, Order, PASSWORD, Simulator, SimulatorBuilder, USERNAME, cards};
use serde_json::Value;

pub(crate) const AMOUNT: u64 = 150_000;
pub(crate) const RETURN_URL: &str = "https://shop.example/return";
pub(crate) const START: &str = "2027-03-01T10:00:00Z";

pub(crate) type Fields<'a> = &'a [(&'a str, &'a str)];

/// A simulator with a frozen clock, and a merchant who calls it over HTTP.
#[derive(Clone)]
pub(crate) struct Bench {
    simulator: Simulator,
    pub(crate) http: Client,
}

impl Deref for Bench {
    type Target = Simulator;

    fn deref(&self) -> &Simulator {
        &self.simulator
    }
}

pub(crate) fn minutes(count: u64) -> Duration {
    Duration::from_mins(count)
}

/// The error code of a reply, however it is spelt and typed.
pub(crate) fn code(reply: &Value) -> u32 {
    let code = reply.get("errorCode").unwrap_or(&reply["ErrorCode"]);
    code.to_string().trim_matches('"').parse().unwrap()
}

impl Bench {
    pub(crate) async fn start() -> Self {
        Self::of(Simulator::builder().frozen_at(START.parse().unwrap())).await
    }

    pub(crate) async fn of(builder: SimulatorBuilder) -> Self {
        // No roots: loading the system's is most of the time that a test would take.
        let http = Client::builder()
            .tls_certs_only([])
            .no_proxy()
            .redirect(redirect::Policy::none());
        Self {
            simulator: builder.start().await.unwrap(),
            http: http.build().unwrap(),
        }
    }

    /// A form POST with the merchant's login. Of two fields with one name, the later is sent.
    pub(crate) fn request(&self, endpoint: Endpoint, fields: Fields) -> RequestBuilder {
        let login = [("userName", USERNAME), ("password", PASSWORD)];
        let form: BTreeMap<_, _> = login.iter().chain(fields).copied().collect();
        self.http
            .post(format!("{}/{endpoint}", self.base_url()))
            .form(&form)
    }

    pub(crate) async fn call(&self, endpoint: Endpoint, fields: Fields<'_>) -> Value {
        let response = self.request(endpoint, fields).send().await.unwrap();
        assert_eq!(response.status(), 200, "{endpoint} {fields:?}");
        response.json().await.unwrap()
    }

    /// Calls an endpoint that needs only the order's id.
    pub(crate) async fn ask(&self, endpoint: Endpoint, id: &str) -> Value {
        let name = match endpoint {
            Endpoint::Acknowledge => "mdOrder",
            _ => "orderId",
        };
        self.call(endpoint, &[(name, id)]).await
    }

    pub(crate) async fn move_money(&self, endpoint: Endpoint, id: &str, amount: &str) -> Value {
        self.call(endpoint, &[("orderId", id), ("amount", amount)])
            .await
    }

    /// Registers under a new number, with `changes` on top of the least that is needed.
    pub(crate) async fn registration(&self, endpoint: Endpoint, changes: Fields<'_>) -> Value {
        let (number, amount) = (format!("N{}", self.calls().len()), AMOUNT.to_string());
        let least = [
            ("orderNumber", number.as_str()),
            ("amount", &amount),
            ("returnUrl", RETURN_URL),
        ];
        self.call(endpoint, &[&least, changes].concat()).await
    }

    pub(crate) async fn registered(&self, changes: Fields<'_>) -> String {
        order_id(&self.registration(Endpoint::Register, changes).await)
    }

    pub(crate) async fn paid(&self, changes: Fields<'_>) -> String {
        let id = self.registered(changes).await;
        self.pay(&id, cards::ACCEPTED).unwrap().id
    }

    pub(crate) async fn held(&self, changes: Fields<'_>) -> String {
        let id = order_id(&self.registration(Endpoint::RegisterPreAuth, changes).await);
        self.pay(&id, cards::ACCEPTED).unwrap().id
    }

    pub(crate) fn truth(&self, id: &str) -> Order {
        self.order(id).unwrap()
    }

    /// Calls a control route as `curl -d` would, and gives the status and the JSON.
    pub(crate) async fn control(&self, method: Method, path: &str, body: &str) -> (u16, Value) {
        let url = format!("{}/_simulator/{path}", self.url());
        let request = self.http.request(method, url).body(body.to_owned());
        let response = request.send().await.unwrap();
        (response.status().as_u16(), response.json().await.unwrap())
    }
}

fn order_id(reply: &Value) -> String {
    let id = reply["orderId"].as_str();
    id.unwrap_or_else(|| panic!("{reply}")).to_owned()
}
