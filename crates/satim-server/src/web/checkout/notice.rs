//! The pages that only tell something: every outcome but an accepted payment.
//!
//! None is given an order number or an order id, so none can show one (R3).

use askama::Template;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{IntoResponse, Response};
use satim::{OrderState, RefusalCause};
use satim_inbox::with_causes;
use satim_payments::Attempt;

use super::form::RESUME;
use super::origin::Origin;
use super::outcome::{End, Outcome};
use super::visit::{Frame, Visit};
use crate::web::page;

/// A page that is left open stops asking after this many reloads, about ten minutes.
const MAX_REFRESHES: u32 = 50;
const QUICK_REFRESHES: u32 = 10;
const QUICK_SECONDS: u32 = 3;
const SLOW_SECONDS: u32 = 15;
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
    notes: Vec<String>,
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
            notes: Vec::new(),
            action: None,
            alternative: None,
        }
    }

    /// Its message is the text `<name>-body`.
    fn standard(frame: Frame<'a>, name: &'static str, icon: &'static str) -> Self {
        let message = frame.t.get(&format!("{name}-body"));
        Self::new(frame, name, icon, message)
    }

    fn of_end(frame: Frame<'a>, end: End) -> Self {
        match end {
            End::Expired => Self::standard(frame, "expired", "clock"),
            End::Exhausted => Self::standard(frame, "exhausted", "lock"),
        }
    }

    fn note(&mut self, key: &str) {
        self.notes.push(self.frame.t.get(key));
    }

    fn link(&self, label: &str, url: String) -> Option<Link> {
        Some(Link {
            label: self.frame.t.get(label),
            url,
        })
    }

    /// A link or a bill gives the next payment, so nobody has to ask the shop for one.
    fn leading_back(mut self, visit: &Visit) -> Self {
        let Some(origin) = &visit.origin else {
            return self;
        };
        if let Some((name, icon)) = origin.closed_as() {
            self = Self::standard(self.frame, name, icon);
        } else {
            // "This link has expired" would be read as the permanent one.
            if self.name == "expired" {
                self.title = self.frame.t.get("origin-expired-title");
            }
            self.message = self.frame.t.get(origin.advice(&visit.payment));
        }
        self.offer(origin);
        self
    }

    fn offer(&mut self, origin: &Origin) {
        self.action = self.link(origin.label(), origin.url.clone());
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

pub(super) fn withdrawn(visit: &Visit) -> Response {
    let notice = Notice::standard(visit.frame(), "withdrawn", "cross");
    notice.leading_back(visit).show(visit)
}

pub(super) fn ended(visit: &Visit, end: End) -> Response {
    let notice = Notice::of_end(visit.frame(), end);
    notice.leading_back(visit).show(visit)
}

/// The customer most likely never paid, but a bank's answer can be a little late. So the page
/// keeps asking for a while, and offers to ask again.
pub(super) fn abandoned(visit: &Visit, end: End, page: &str, refreshes: u32) -> Response {
    let mut notice = Notice::of_end(visit.frame(), end).leading_back(visit);
    notice.note(match visit.origin {
        Some(_) => "origin-abandoned-note",
        None => "abandoned-note",
    });
    notice.alternative = notice.link("confirming-check", visit.link(page));
    let is_back_from_the_bank = !page.is_empty();
    let delay = (is_back_from_the_bank && refreshes < QUICK_REFRESHES).then_some(QUICK_SECONDS);
    reloading(notice.show(visit), &visit.link(page), refreshes, delay)
}

/// Certification fixes the message, so what happens to the money is a note.
pub(super) fn reversed(visit: &Visit) -> Response {
    let frame = visit.frame();
    let message = frame.t.get("reversed-body");
    let mut notice = Notice::new(frame, "refused", "cross", message);
    notice.note("reversed-note");
    visit.origin.iter().for_each(|origin| notice.offer(origin));
    notice.show(visit)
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
    if attempt.state == OrderState::Reversed {
        notice.note("reversed-note");
    }
    // The gateway's words name only one of the two causes of code 2003.
    if let Some(cause @ RefusalCause::BlockedOnline) = attempt.refusal {
        let both_causes = cause.message(visit.payment.language);
        if notice.message != both_causes {
            notice.message = format!("{both_causes}\n{}", notice.message);
        }
    }
    match (visit.obstacle(), &visit.origin) {
        (None, _) => notice.action = notice.link("try-again", visit.link("")),
        (Some(Outcome::Suspended), _) => notice.note("suspended-body"),
        (Some(_), Some(origin)) => {
            notice.note(origin.advice(&visit.payment));
            notice.offer(origin);
        }
        (Some(Outcome::Ended(End::Exhausted)), None) => notice.note("exhausted-body"),
        (Some(_), None) => notice.note("expired-body"),
    }
    notice.show(visit)
}

pub(super) fn confirming(visit: &Visit, page: &str, refreshes: u32) -> Response {
    let (note, delay) = match refreshes {
        ..QUICK_REFRESHES => ("confirming-refreshes", Some(QUICK_SECONDS)),
        QUICK_REFRESHES..MAX_REFRESHES => ("confirming-slow", Some(SLOW_SECONDS)),
        _ => ("confirming-slow", None),
    };
    let mut frame = visit.frame();
    // Even a refused order may have been paid since, so `failure_url` would say too much.
    let neutral = visit.checkout.shop.url.as_ref().map(|link| &*link.0);
    frame.shop_url = visit.payment.return_url.as_deref().or(neutral);
    let mut notice = Notice::standard(frame, "confirming", "spinner");
    notice.note(note);
    notice.action = notice.link("confirming-check", visit.link(page));
    if matches!(visit.obstacle(), None | Some(Outcome::Abandoned(_))) {
        notice.alternative = notice.link("confirming-resume", visit.link(RESUME));
    }
    reloading(notice.show(visit), &visit.link(page), refreshes, delay)
}

/// Reloads `url` through a header, so it needs no script. `refreshes` counts the reloads so far.
fn reloading(mut response: Response, url: &str, refreshes: u32, delay: Option<u32>) -> Response {
    if let Some(delay) = delay {
        let refresh = format!("{delay}; url={url}?refreshes={}", refreshes + 1);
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

/// The link is right, and what follows it is not.
pub(super) async fn no_such_page(visit: Visit) -> Response {
    let mut notice = Notice::standard(visit.frame(), "no-page", "alert");
    notice.action = notice.link("no-page-action", visit.link(""));
    page::render(StatusCode::NOT_FOUND, &notice)
}
