//! Why a request was not served, and the page that says so.

use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use satim_inbox::with_causes;
use satim_payments::ErrorKind;

use super::frame::Frame;
use super::visit::Visit;
use crate::web::page;

pub(super) type Answer = Result<Response, Failure>;

#[derive(Clone, Copy, Debug)]
pub(super) enum Failure {
    NotFound,
    /// An invitation or a link that resets a password was used, withdrawn or never made.
    DeadLink,
    ReadOnly,
    /// The page is for a higher role.
    NotAllowed,
    /// Its CSRF token is missing, or another session's.
    StaleForm,
    UnreadableForm,
    /// The cause is in the log.
    Unavailable,
}

#[derive(Template)]
#[template(path = "console/failure.html")]
struct FailurePage<'a> {
    frame: Frame<'a>,
    title: String,
    body: String,
}

impl Failure {
    pub(super) fn page(self, visit: &Visit) -> Response {
        let t = visit.t();
        let (status, title, body) = match self {
            Self::NotFound => (
                StatusCode::NOT_FOUND,
                t.get("console-not-found-title"),
                t.get("console-not-found-body"),
            ),
            Self::DeadLink => (
                StatusCode::NOT_FOUND,
                t.get("console-dead-link-title"),
                t.get("console-dead-link-body"),
            ),
            Self::ReadOnly => (
                StatusCode::FORBIDDEN,
                t.get("console-not-done"),
                t.get("console-read-only-body"),
            ),
            Self::NotAllowed => (
                StatusCode::FORBIDDEN,
                t.get("console-not-done"),
                t.get("console-not-allowed-body"),
            ),
            Self::StaleForm => (
                StatusCode::FORBIDDEN,
                t.get("console-not-done"),
                t.get("console-stale-form"),
            ),
            Self::UnreadableForm => (
                StatusCode::BAD_REQUEST,
                t.get("console-not-done"),
                t.get("console-unreadable-form"),
            ),
            Self::Unavailable => (
                StatusCode::SERVICE_UNAVAILABLE,
                t.get("console-unavailable-title"),
                t.get("console-unavailable-body"),
            ),
        };
        page::render(
            status,
            &FailurePage {
                frame: visit.frame(),
                title,
                body,
            },
        )
    }
}

/// Only carries the failure out to [`receive`](super::visit::receive), which knows the language.
impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (StatusCode::INTERNAL_SERVER_ERROR, Extension(self)).into_response()
    }
}

impl From<anyhow::Error> for Failure {
    fn from(error: anyhow::Error) -> Self {
        tracing::error!(
            cause = with_causes(error.as_ref()),
            "a page of the console is unavailable"
        );
        Self::Unavailable
    }
}

impl From<satim_inbox::Error> for Failure {
    fn from(error: satim_inbox::Error) -> Self {
        anyhow::Error::from(error).into()
    }
}

impl From<satim_payments::Error> for Failure {
    fn from(error: satim_payments::Error) -> Self {
        match error.kind() {
            ErrorKind::NotFound => Self::NotFound,
            ErrorKind::Invalid => Self::UnreadableForm,
            _ => anyhow::Error::from(error).into(),
        }
    }
}
