use reqwest::{Client, Method, RequestBuilder};
use serde_json::Value;

use super::{Agency, Folder, Reply, Server, text};

pub(crate) const SCOPES: [&str; 5] = ["read", "payments", "refunds", "webhooks", "metrics"];

/// A server's API, as the holder of one key calls it.
#[derive(Clone)]
pub(crate) struct Api {
    pub key: String,
    origin: String,
    http: Client,
}

impl Api {
    pub(crate) fn request(&self, method: Method, path: &str) -> RequestBuilder {
        let request = self.http.request(method, format!("{}{path}", self.origin));
        request.bearer_auth(&self.key)
    }

    pub(crate) async fn get(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::GET, path)).await
    }

    pub(crate) async fn post(&self, path: &str, body: Value) -> Reply {
        Reply::to(self.request(Method::POST, path).json(&body)).await
    }

    pub(crate) async fn delete(&self, path: &str) -> Reply {
        Reply::to(self.request(Method::DELETE, path)).await
    }
}

impl Server {
    pub(crate) fn with_key(&self, key: &str) -> Api {
        Api {
            key: key.into(),
            origin: self.url.clone(),
            http: self.http.clone(),
        }
    }
}

impl Folder {
    /// Runs `keys create`, and gives the key's id and the key. The home merchant is `shop`.
    pub(crate) async fn new_key(&self, merchant: &str, scopes: &[&str]) -> (String, String) {
        let mut arguments = vec![
            "keys",
            "create",
            "--name",
            "website",
            "--merchant",
            merchant,
        ];
        arguments.extend(scopes.iter().flat_map(|scope| ["--scope", scope]));
        let made = self.run(&arguments).await.json();
        (text(&made, "id").into(), text(&made, "key").into())
    }
}

impl Agency {
    /// With a new key of this merchant, which has every scope.
    pub(crate) async fn api(&self, merchant: &str) -> Api {
        let (_, key) = self.folder.new_key(merchant, &SCOPES).await;
        self.server.with_key(&key)
    }
}
