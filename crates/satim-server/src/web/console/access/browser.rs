//! Ties a form that needs no session to the browser that was given it.

use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};

use super::{check_csrf_token, cookies, csrf_token};
use crate::service::people::new_token;
use crate::web::console::forms::Trouble;
use crate::web::console::visit::Visit;
use crate::web::http::Entry;
use crate::web::page;

pub(super) struct Browser(String);

impl Browser {
    pub(super) fn of(headers: &HeaderMap) -> Self {
        Self(cookies::LOGIN.read(headers).unwrap_or_else(new_token))
    }

    pub(super) fn csrf_token(&self) -> String {
        csrf_token(&self.0)
    }

    /// Checks the form's token, and waits for a turn: anybody can send such a form.
    pub(super) async fn admit(&self, visit: &Visit) -> Result<Entry, Trouble> {
        check_csrf_token(visit, &self.csrf_token()).or(Err(Trouble::Fault("no-cookie")))?;
        super::take_turn(visit).await
    }

    pub(super) fn show(&self, visit: &Visit, template: &impl askama::Template) -> Response {
        let cookie = cookies::LOGIN.set(&visit.console, &self.0);
        (cookie, page::render(StatusCode::OK, template)).into_response()
    }
}
