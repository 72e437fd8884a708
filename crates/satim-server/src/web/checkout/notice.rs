//! The pages that only tell something: every outcome but an accepted payment.
//!
//! None is given an order number or an order id, so none can show one (R3).

use askama::Template;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use satim::OrderState;
use satim_inbox::with_causes;
use satim_payments::Attempt;

use super::pay::RESUME;
use super::visit::{Frame, Visit};
use crate::web::page;

/// A page that is left open stops asking after this many reloads, about ten minutes.
const MAX_REFRESHES: u32 = 50;
const QUICK_REFRESHES: u32 = 10;
const RETRY_AFTER_SECONDS: u32 = 60;

#[derive(Template)]
#[template(path = "checkout/notice.html")]
struct Notice<'a> {
    frame: Frame<'a>,
    name: &'static str,
    icon: &'static str,
    title: String,
    message: String,
    amount: Option<String>,
    note: Option<String>,
    action: Option<Link>,
    alternative: Option<Link>,
}

struct Link {
    label: String,
    url: String,
}

impl<'a> Notice<'a> {
    /// Its heading is the text `<name>-title`.
    fn new(frame: Frame<'a>, name: &'static str, icon: &'static str, message: String) -> Self {
        Self {
            title: frame.t.get(&format!("{name}-title")),
            frame,
            name,
            icon,
            message,
            amount: None,
            note: None,
            action: None,
            alternative: None,
        }
    }

    /// Its message is the text `<name>-body`.
    fn standard(frame: Frame<'a>, name: &'static str, icon: &'static str) -> Self {
        let message = frame.t.get(&format!("{name}-body"));
        Self::new(frame, name, icon, message)
    }

    fn link(&self, label: &str, url: String) -> Option<Link> {
        Some(Link {
            label: self.frame.t.get(label),
            url,
        })
    }

    fn show(self, visit: &Visit) -> Response {
        let amount = Some(visit.amount());
        page::render(StatusCode::OK, &Self { amount, ..self })
    }
}

/// An outcome that leaves the customer nothing to do here.
pub(super) fn closed(visit: &Visit, name: &'static str, icon: &'static str) -> Response {
    Notice::standard(visit.frame(), name, icon).show(visit)
}

pub(super) fn reversed(visit: &Visit) -> Response {
    let frame = visit.frame();
    let message = frame.t.get("reversed-body");
    Notice::new(frame, "refused", "cross", message).show(visit)
}

pub(super) fn unpaid(visit: &Visit, attempt: &Attempt) -> Response {
    let frame = visit.frame();
    let own = |key| Some(frame.t.get(key));
    let (name, icon, message) = match attempt.state {
        OrderState::Rejected => ("refused", "cross", attempt.message.clone()),
        OrderState::Cancelled => ("cancelled", "cross", attempt.message.clone()),
        OrderState::Expired => ("timed-out", "clock", attempt.message.clone()),
        OrderState::Reversed => ("refused", "cross", own("reversed-body")),
        // Money that a person set aside carries the gateway's "accepted", which would mislead.
        _ => ("refused", "cross", None),
    };
    let message = message.unwrap_or_else(|| frame.t.get("refused-body"));
    let mut notice = Notice::new(frame, name, icon, message);
    match visit.payment.check_payable(visit.checkout.database.now()) {
        Ok(()) => notice.action = notice.link("try-again", visit.link("")),
        Err(error) if error.code() == "too_many_attempts" => {
            notice.note = Some(notice.frame.t.get("exhausted-body"));
        }
        Err(_) => notice.note = Some(notice.frame.t.get("expired-body")),
    }
    notice.show(visit)
}

/// Reloads `page` through a header, so it needs no script. `refreshes` counts the reloads so far.
pub(super) fn confirming(visit: &Visit, page: &str, refreshes: u32) -> Response {
    let (note, delay) = match refreshes {
        ..QUICK_REFRESHES => ("confirming-refreshes", Some(3)),
        QUICK_REFRESHES..MAX_REFRESHES => ("confirming-slow", Some(15)),
        _ => ("confirming-slow", None),
    };
    let mut notice = Notice::standard(visit.frame(), "confirming", "spinner");
    notice.note = Some(notice.frame.t.get(note));
    notice.action = notice.link("confirming-check", visit.link(page));
    if visit
        .payment
        .check_payable(visit.checkout.database.now())
        .is_ok()
    {
        notice.alternative = notice.link("confirming-resume", visit.link(RESUME));
    }
    let mut response = notice.show(visit);
    if let Some(delay) = delay {
        let refresh = format!(
            "{delay}; url={}?refreshes={}",
            visit.link(page),
            refreshes + 1
        );
        let refresh = HeaderValue::try_from(refresh).map(|value| (header::REFRESH, value));
        response.headers_mut().extend(refresh);
    }
    response
}

/// The books were restored, and may lack this customer's payment (V4).
pub(super) fn recovering(visit: &Visit) -> Response {
    let mut notice = Notice::standard(visit.frame(), "recovering", "clock");
    notice.action = notice.link("try-again", visit.link(""));
    let retry_after = [(header::RETRY_AFTER, RETRY_AFTER_SECONDS)];
    (
        StatusCode::SERVICE_UNAVAILABLE,
        retry_after,
        notice.show(visit),
    )
        .into_response()
}

/// An empty `retry` is the same address again.
pub(super) fn unavailable(frame: Frame, retry: &str, cause: &anyhow::Error) -> Response {
    tracing::warn!(
        cause = with_causes(cause.as_ref()),
        "a customer was told to try again later"
    );
    let mut notice = Notice::standard(frame, "unavailable", "alert");
    notice.action = notice.link("try-again", retry.to_owned());
    page::render(StatusCode::SERVICE_UNAVAILABLE, &notice)
}

pub(super) fn not_found(frame: Frame) -> Response {
    page::render(
        StatusCode::NOT_FOUND,
        &Notice::standard(frame, "not-found", "alert"),
    )
}
