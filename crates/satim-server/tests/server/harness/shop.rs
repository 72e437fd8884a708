use reqwest::{Method, RequestBuilder};
use satim_simulator::{PASSWORD, Simulator, TERMINAL_ID, USERNAME, cards};
use serde_json::{Value, json};
use testkit::{Receiver, TestDatabase, eventually_some};

use super::{Folder, Server, WEBHOOK_SECRET, text};

/// A server, its gateway and the shop's webhook. Callbacks are off, and the timer is quick.
pub(crate) struct Shop {
    pub server: Server,
    pub gateway: Simulator,
    pub webhook: Receiver,
    pub folder: Folder,
}

impl Shop {
    pub(crate) async fn open(database: &TestDatabase) -> Self {
        Self::open_with(database, "").await
    }

    /// `settings` is TOML, laid over the usual settings.
    pub(crate) async fn open_with(database: &TestDatabase, settings: &str) -> Self {
        Self::open_in(Folder::new(database), settings).await
    }

    /// For settings that name files, which the caller has put in the folder.
    pub(crate) async fn open_in(folder: Folder, settings: &str) -> Self {
        let gateway = Simulator::start().await.expect("a simulator");
        let webhook = Receiver::start().await;
        let usual = format!(
            r#"[gateway]
               base_url = "{}"
               username = "{USERNAME}"
               password = "{PASSWORD}"
               terminal_id = "{TERMINAL_ID}"
               poll_interval = "250ms"

               [[webhooks]]
               name = "shop"
               url = "{}/payment-events"
               secrets = ["{WEBHOOK_SECRET}"]
               retry_schedule = [{}]"#,
            gateway.base_url(),
            webhook.url(),
            [r#""250ms""#; 200].join(","),
        );
        let folder = folder.with(&usual).with(settings);
        Self {
            server: folder.serve().await,
            gateway,
            webhook,
            folder,
        }
    }

    /// `kill -9`, then a new instance, on another port.
    pub(crate) async fn restart(&mut self) {
        self.server.kill().await;
        self.server = self.folder.serve().await;
    }

    /// As [`restart`](Self::restart), into an instance that runs no jobs.
    pub(crate) async fn restart_without_worker(&mut self) {
        self.server.kill().await;
        self.server = Server::start(self.folder.command(&["serve", "--no-worker"])).await;
    }

    /// Creates a payment of 1500 dinars, and gives its id.
    pub(crate) async fn create(&self, reference: &str) -> String {
        let payment = self
            .create_with(json!({ "reference": reference, "amount": "1500.00" }))
            .await;
        text(&payment, "id").into()
    }

    pub(crate) async fn create_with(&self, request: Value) -> Value {
        self.server.post("/v1/payments", request).await.json(201)
    }

    /// Starts an attempt, and gives its order's id.
    pub(crate) async fn attempt(&self, id: &str) -> String {
        let page = self
            .server
            .post(&format!("/v1/payments/{id}/attempts"), json!({}))
            .await
            .json(200);
        text(&page, "order_id").into()
    }

    /// Starts an attempt, pays it with this card, and gives its order's id. No browser returns.
    pub(crate) async fn pay(&self, id: &str, card: &str) -> String {
        let order = self.attempt(id).await;
        self.gateway.pay(&order, card).expect("a payable order");
        order
    }

    /// A paid payment of 1500 dinars: its id, and its order's.
    pub(crate) async fn paid(&self, reference: &str) -> (String, String) {
        let id = self.create(reference).await;
        let order = self.pay(&id, cards::ACCEPTED).await;
        self.until_status(&id, "paid").await;
        (id, order)
    }

    /// A refund or a capture, still to be sent. `route` is `refunds` or `capture`.
    pub(crate) fn operation(
        &self,
        id: &str,
        route: &str,
        key: &str,
        body: Value,
    ) -> RequestBuilder {
        let request = self
            .server
            .api(Method::POST, &format!("/v1/payments/{id}/{route}"));
        request.header("idempotency-key", key).json(&body)
    }

    pub(crate) async fn payment(&self, id: &str) -> Value {
        self.server
            .get(&format!("/v1/payments/{id}"))
            .await
            .json(200)
    }

    /// Waits until `holds` is true of the payment, and gives it.
    pub(crate) async fn until(
        &self,
        id: &str,
        what: &str,
        holds: impl Fn(&Value) -> bool,
    ) -> Value {
        eventually_some(what, || async {
            Some(self.payment(id).await).filter(&holds)
        })
        .await
    }

    pub(crate) async fn until_status(&self, id: &str, status: &str) -> Value {
        self.until(id, status, |payment| payment["status"] == status)
            .await
    }

    /// The types of the payment's events in the feed, oldest first.
    pub(crate) async fn event_types(&self, id: &str) -> Vec<String> {
        let events = self.server.events().await;
        let ours = events.iter().filter(|event| event["data"]["id"] == id);
        ours.map(|event| text(event, "type").into()).collect()
    }

    /// Waits until the webhook has accepted an event of this type about the payment, and gives it.
    pub(crate) async fn delivered(&self, id: &str, event_type: &str) -> testkit::Received {
        eventually_some(&format!("the delivery of {event_type}"), || async {
            self.webhook.received().into_iter().find(|request| {
                let event = request.json();
                request.status == 200 && event["type"] == event_type && event["data"]["id"] == id
            })
        })
        .await
    }
}
