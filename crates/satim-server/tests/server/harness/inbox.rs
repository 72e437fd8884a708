use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use sha2::Sha256;
use testkit::{Receiver, TestDatabase, eventually};

use super::{Folder, Reply, Server, WEBHOOK_SECRET, text};

pub(crate) const SOURCE_SECRET: &str = "the secret that monedo signs with";

/// A server with no gateway, the source `monedo`, and the shop's webhook.
pub(crate) struct Inbox {
    pub server: Server,
    pub webhook: Receiver,
    pub folder: Folder,
}

impl Inbox {
    pub(crate) async fn open(database: &TestDatabase) -> Self {
        Self::open_in(Folder::new(database), "").await
    }

    /// `settings` is TOML, laid over the usual settings.
    pub(crate) async fn open_in(folder: Folder, settings: &str) -> Self {
        let webhook = Receiver::start().await;
        let folder = folder
            .with(&source("monedo"))
            .with(&webhook_to(&webhook))
            .with(settings);
        Self {
            server: folder.serve().await,
            webhook,
            folder,
        }
    }

    /// `kill -9`, then a new instance with these settings laid over the old.
    pub(crate) async fn restart_with(&mut self, settings: &str) {
        self.server.kill().await;
        self.folder.set(settings);
        self.server = self.folder.serve().await;
    }

    /// The sender's ids of the events delivered so far, sorted, each once.
    pub(crate) fn delivered(&self) -> Vec<String> {
        let mut ids: Vec<_> = self
            .webhook
            .received()
            .iter()
            .map(|request| sender_id(&request.json()))
            .collect();
        ids.sort();
        ids.dedup();
        ids
    }
}

/// The settings of a source. More keys may follow them.
pub(crate) fn source(name: &str) -> String {
    format!("[[sources]]\nname = {name:?}\nscheme = 'monedo'\nsecrets = [{SOURCE_SECRET:?}]\n")
}

/// The settings of a source whose resources are read again from `api`.
pub(crate) fn source_reading(name: &str, api: &Receiver) -> String {
    format!(
        "{}reread.url = '{}/orders/{{id}}'\n",
        source(name),
        api.url()
    )
}

/// The settings of a webhook. More keys may follow them.
pub(crate) fn webhook_to(receiver: &Receiver) -> String {
    format!(
        "[[webhooks]]\nname = 'shop'\nurl = '{}'\nsecrets = ['{WEBHOOK_SECRET}']\n",
        receiver.url()
    )
}

/// The body of a source's event.
pub(crate) fn order_paid(id: &str) -> String {
    json!({ "id": id, "type": "order.paid", "data": { "object": { "id": "ord_1" } } }).to_string()
}

/// The id that its source gave to an event which we forward.
pub(crate) fn sender_id(event: &Value) -> String {
    text(&event["data"]["event"], "id").into()
}

/// A `Monedo-Signature` header.
pub(crate) fn monedo_signature(secret: &str, at: Timestamp, body: &str) -> String {
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("a key");
    let digest = mac
        .chain_update(format!("{}.{body}", at.as_second()))
        .finalize();
    format!(
        "t={},v1={}",
        at.as_second(),
        hex::encode(digest.into_bytes())
    )
}

impl Server {
    /// A request from a source, still to be sent.
    pub(crate) fn hook_signed(&self, source: &str, secret: &str, body: &str) -> RequestBuilder {
        let request = self.request(Method::POST, &format!("/hooks/{source}"));
        request
            .header(
                "monedo-signature",
                monedo_signature(secret, Timestamp::now(), body),
            )
            .body(body.to_owned())
    }

    pub(crate) fn hook(&self, source: &str, body: &str) -> RequestBuilder {
        self.hook_signed(source, SOURCE_SECRET, body)
    }

    /// Sends an `order.paid` from `monedo`, and gives the status.
    pub(crate) async fn offer(&self, id: &str) -> u16 {
        Reply::to(self.hook("monedo", &order_paid(id))).await.status
    }

    /// Every job that a query such as `state=dead` selects, newest first.
    pub(crate) async fn jobs(&self, query: &str) -> Vec<Value> {
        let (mut jobs, mut cursor) = (Vec::new(), String::new());
        loop {
            let page = self
                .get(&format!("/v1/jobs?limit=100&{query}{cursor}"))
                .await
                .json(200);
            jobs.extend_from_slice(page["data"].as_array().expect("a list"));
            let Some(next) = page["next_cursor"].as_str() else {
                return jobs;
            };
            cursor = format!("&cursor={next}");
        }
    }

    /// Waits until there are this many delivery jobs, and all are done.
    pub(crate) async fn until_delivered(&self, count: usize) {
        eventually(&format!("{count} deliveries, all done"), || async {
            let jobs = self.jobs("kind=webhook:").await;
            jobs.len() == count && jobs.iter().all(|job| job["state"] == "done")
        })
        .await;
    }
}
