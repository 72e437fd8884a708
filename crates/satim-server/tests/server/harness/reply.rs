use reqwest::RequestBuilder;
use reqwest::header::HeaderMap;
use serde_json::Value;
use testkit::eventually_some;

use super::{listed_codes, openapi};

/// An HTTP response, read whole.
pub(crate) struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub(crate) async fn to(request: RequestBuilder) -> Self {
        Self::try_to(request).await.expect("an answer")
    }

    /// Sends it again for as long as the answer is 503, as callers are told to. On a busy machine,
    /// that is what the last of many requests about one payment gets.
    pub(crate) async fn once_available(request: RequestBuilder) -> Self {
        eventually_some("an answer other than 503", || async {
            let reply = Self::to(request.try_clone().expect("a body in memory")).await;
            (reply.status != 503).then_some(reply)
        })
        .await
    }

    /// For a server that may have been killed.
    pub(crate) async fn try_to(request: RequestBuilder) -> reqwest::Result<Self> {
        let response = request.send().await?;
        let (status, headers) = (response.status().as_u16(), response.headers().clone());
        Ok(Self {
            status,
            headers,
            body: response.bytes().await?.into(),
        })
    }

    pub(crate) fn text(&self) -> String {
        String::from_utf8_lossy(&self.body).into()
    }

    pub(crate) fn header(&self, name: &str) -> &str {
        let value = self.headers.get(name).and_then(|value| value.to_str().ok());
        value.unwrap_or_else(|| panic!("no {name} header with status {}", self.status))
    }

    /// The JSON of a reply that must have this status.
    #[track_caller]
    pub(crate) fn json(&self, status: u16) -> Value {
        assert_eq!(self.status, status, "{}", self.text());
        serde_json::from_slice(&self.body).expect("a JSON body")
    }

    /// The problem document of a reply that must have this status and code.
    #[track_caller]
    pub(crate) fn problem(&self, status: u16, code: &str) -> Value {
        let problem = self.json(status);
        assert_eq!(self.header("content-type"), "application/problem+json");
        assert_eq!(problem["code"], code, "{problem}");
        assert!(
            listed_codes(openapi()).contains(code),
            "{code} is not in the OpenAPI document"
        );
        problem
    }
}
