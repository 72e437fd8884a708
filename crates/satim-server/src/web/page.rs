//! What every HTML page has in common: its security headers, and how it is rendered.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::http::header::{self, HeaderName};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::map_response;
use axum::response::{Html, IntoResponse, Response};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use sha2::{Digest, Sha256};

/// What a group of pages may do. Everything else is forbidden, outside requests above all.
pub(crate) struct Policy<'a> {
    /// The exact content of the pages' one `<style>` element.
    pub style: &'a str,
    /// The exact content of their one `<script>` element.
    pub script: &'a str,
    /// Where a form may lead besides this site. Browsers apply it to the redirect that follows.
    pub form_targets: &'a [String],
}

impl Policy<'_> {
    /// Adds the headers to every response of `router` that has not set them itself.
    pub(crate) fn protect<S>(&self, router: Router<S>) -> anyhow::Result<Router<S>>
    where
        S: Clone + Send + Sync + 'static,
    {
        let fixed = HeaderValue::from_static;
        let headers = Arc::new([
            (header::CONTENT_SECURITY_POLICY, self.header()?),
            (header::X_FRAME_OPTIONS, fixed("DENY")),
            (header::X_CONTENT_TYPE_OPTIONS, fixed("nosniff")),
            // The address of a payment's page is the key to it.
            (header::REFERRER_POLICY, fixed("no-referrer")),
            (header::CACHE_CONTROL, fixed("no-store")),
            (HeaderName::from_static("x-robots-tag"), fixed("noindex")),
        ]);
        Ok(router.layer(map_response(move |mut response: Response| {
            for (name, value) in headers.iter() {
                response.headers_mut().entry(name).or_insert(value.clone());
            }
            async { response }
        })))
    }

    /// The content security policy.
    pub(crate) fn header(&self) -> anyhow::Result<HeaderValue> {
        let digest = |source: &str| BASE64_STANDARD.encode(Sha256::digest(source));
        let targets: String = self
            .form_targets
            .iter()
            .map(|it| format!(" {it}"))
            .collect();
        let policy = format!(
            "default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'; \
             img-src 'self' data:; media-src data:; form-action 'self'{targets}; \
             base-uri 'none'; frame-ancestors 'none'",
            digest(self.style),
            digest(self.script),
        );
        Ok(policy.try_into()?)
    }
}

/// A browser hashes an element's content after turning CRLF into LF, and a checkout made on
/// Windows may have given our files CRLF.
pub(crate) fn inline(source: &str) -> String {
    source.replace('\r', "")
}

pub(crate) fn render(status: StatusCode, template: &impl Template) -> Response {
    match template.render() {
        Ok(html) => (status, Html(html)).into_response(),
        Err(error) => {
            tracing::error!(%error, "a page could not be rendered");
            StatusCode::INTERNAL_SERVER_ERROR.into_response()
        }
    }
}
