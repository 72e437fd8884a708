//! `satim dev`, as a developer meets it in the first hour.

mod restarts;
mod terminal;

use reqwest::Method;
use satim_simulator::cards;
use serde_json::{Value, json};
use testkit::eventually_some;
use tokio::process::Command;

use crate::harness::{Folder, Process, Reply, client, text};

const ON_A_FREE_PORT: [&str; 3] = ["dev", "--listen", "127.0.0.1:0"];

/// A running `satim dev`, known only by what it prints for a person.
struct Dev {
    process: Process,
    url: String,
    api_key: String,
    simulator_url: String,
}

/// A payment, and the order of its attempt.
struct Sale {
    id: String,
    order: String,
    form_url: String,
}

impl Dev {
    async fn start(folder: &Folder, more: &[&str]) -> Self {
        Self::of(folder.command(&[&ON_A_FREE_PORT, more].concat())).await
    }

    async fn of(command: Command) -> Self {
        let process = Process::start(command);
        let value = async |label: &str, ending: &str| {
            let line = process.line_with(label).await;
            let value = line.rsplit(' ').next().unwrap();
            value.strip_suffix(ending).unwrap().to_owned()
        };
        Self {
            url: value("Console  ", "/console").await,
            api_key: value("API key  ", "").await,
            simulator_url: value("Simulator  ", "/_simulator/orders").await,
            process,
        }
    }

    async fn api(&self, method: Method, path: &str, body: Option<Value>) -> Value {
        let mut request = client().request(method, format!("{}/v1/{path}", self.url));
        if let Some(body) = body {
            request = request
                .json(&body)
                .header("idempotency-key", rand::random::<u64>());
        }
        let reply = Reply::once_available(request.bearer_auth(&self.api_key)).await;
        assert!(reply.status < 300, "{path}: {}", reply.text());
        reply.json(reply.status)
    }

    async fn act(&self, id: &str, action: &str, body: Value) -> Value {
        let path = format!("payments/{id}/{action}");
        self.api(Method::POST, &path, Some(body)).await
    }

    async fn control(&self, path: &str, body: Value) -> Value {
        let url = format!("{}/_simulator/{path}", self.simulator_url);
        Reply::to(client().post(url).json(&body)).await.json(200)
    }

    async fn create(&self, reference: &str, amount: &str, capture: &str) -> String {
        let sale = json!({ "reference": reference, "amount": amount, "capture": capture });
        let payment = self.api(Method::POST, "payments", Some(sale)).await;
        text(&payment, "id").into()
    }

    async fn click(&self, id: &str) -> Sale {
        let page = self.act(id, "attempts", json!({})).await;
        Sale {
            id: id.into(),
            order: text(&page, "order_id").into(),
            form_url: text(&page, "form_url").into(),
        }
    }

    /// A payment of 1500 dinars whose customer is on the card page.
    async fn open(&self, reference: &str, capture: &str) -> Sale {
        self.click(&self.create(reference, "1500", capture).await)
            .await
    }

    async fn pay(&self, sale: &Sale, status: &str) {
        let card = json!({ "card": cards::ACCEPTED });
        self.control(&format!("orders/{}/pay", sale.order), card)
            .await;
        self.until(sale, "status", status).await;
    }

    async fn paid(&self, reference: &str) -> Sale {
        let sale = self.open(reference, "automatic").await;
        self.pay(&sale, "paid").await;
        sale
    }

    async fn held(&self, reference: &str) -> Sale {
        let sale = self.open(reference, "manual").await;
        self.pay(&sale, "authorized").await;
        sale
    }

    /// Makes a refund, and waits until the payment has this total.
    async fn refund(&self, sale: &Sale, amount: &str, total: &str) {
        self.act(&sale.id, "refunds", json!({ "amount": amount }))
            .await;
        self.until(sale, "amount_refunded", total).await;
    }

    async fn capture(&self, sale: &Sale, amount: &str) {
        self.act(&sale.id, "capture", json!({ "amount": amount }))
            .await;
        self.until(sale, "amount_captured", amount).await;
    }

    async fn until(&self, sale: &Sale, field: &str, value: &str) {
        let path = format!("payments/{}", sale.id);
        let payment = eventually_some(&format!("{field} is {value}"), || async {
            let payment = self.api(Method::GET, &path, None).await;
            Some(payment).filter(|payment| payment[field] == value)
        })
        .await;
        assert_eq!(payment["review"], Value::Null);
    }
}
