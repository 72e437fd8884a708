use std::collections::BTreeMap;

use axum::extract::{FromRequest, Request};
use axum::http::StatusCode;

/// The largest request body that is read.
pub(crate) const MAX_BODY_BYTES: usize = 64 * 1024;

/// A request's fields. The platform takes them from the query, the form body or both.
pub(crate) struct Form(BTreeMap<String, String>);

impl Form {
    /// An empty field counts as a missing one.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.0
            .get(name)
            .map(String::as_str)
            .filter(|value| !value.is_empty())
    }

    /// The fields as one string, which is how the ledger keeps them small.
    pub(crate) fn encode_without_password(&self) -> Box<str> {
        form_urlencoded::Serializer::new(String::new())
            .extend_pairs(self.0.iter().filter(|(name, _)| *name != "password"))
            .finish()
            .into()
    }
}

impl<S: Sync> FromRequest<S> for Form {
    type Rejection = (StatusCode, String);

    async fn from_request(request: Request, _: &S) -> Result<Self, Self::Rejection> {
        let (head, body) = request.into_parts();
        let body = axum::body::to_bytes(body, MAX_BODY_BYTES)
            .await
            .map_err(|_| (StatusCode::PAYLOAD_TOO_LARGE, body_too_large()))?;
        let query = form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes());
        Ok(Self(
            query
                .into_owned()
                .chain(form_urlencoded::parse(&body).into_owned())
                .collect(),
        ))
    }
}

pub(crate) fn body_too_large() -> String {
    format!("the body was cut short, or is over MAX_BODY_BYTES ({MAX_BODY_BYTES})")
}
