use std::time::Duration;

use askama::Template;
use axum::http::{HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use jiff::Timestamp;

use super::text::{self, Text};
use super::way_back;
use crate::bank::addresses::card_page_link;
use crate::bank::cards::{self, Card};
use crate::bank::clock::between;
use crate::bank::customer::MAX_WRONG_PASSWORDS;
use crate::bank::language::Language;
use crate::bank::ledger::Entry;

const SECURITY_POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'none'";

#[derive(Template)]
#[template(path = "page.html")]
pub(super) struct Page {
    status: StatusCode,
    language: Language,
    text: &'static Text,
    order: Option<Summary>,
    step: Step,
}

struct Summary {
    id: String,
    number: String,
    amount: String,
    description: String,
    /// While the page takes cards.
    time_left: Option<Duration>,
}

enum Step {
    Home,
    UnknownOrder,
    Card {
        filled: Option<Card>,
        refused: bool,
    },
    Password {
        card: String,
        tries_left: Option<u8>,
    },
    Ended {
        outcome: &'static str,
        way_back: String,
    },
}

impl Page {
    pub(super) fn home(language: Language) -> Self {
        Self {
            status: StatusCode::OK,
            language,
            text: text::of(language),
            order: None,
            step: Step::Home,
        }
    }

    pub(super) fn unknown_order(language: Language) -> Self {
        Self {
            status: StatusCode::NOT_FOUND,
            step: Step::UnknownOrder,
            ..Self::home(language)
        }
    }

    pub(super) fn order(entry: &Entry, language: Language, now: Timestamp) -> Self {
        let terms = &entry.terms;
        let open = entry.check_open().is_ok();
        let step = match entry.authenticating() {
            _ if !open => Step::Ended {
                outcome: entry.standing.outcome.label(language),
                way_back: way_back(entry).into(),
            },
            Some(card) => Step::Password {
                card: card.masked(),
                tries_left: (entry.wrong_passwords > 0)
                    .then(|| MAX_WRONG_PASSWORDS - entry.wrong_passwords),
            },
            None => Step::Card {
                filled: None,
                refused: false,
            },
        };
        let currency = match terms.currency.as_str() {
            "840" => "USD",
            "978" => "EUR",
            _ => "DZD",
        };
        let order = Summary {
            id: entry.id.clone(),
            number: terms.number.clone(),
            amount: format!(
                "{}.{:02} {currency}",
                terms.amount / 100,
                terms.amount % 100
            ),
            description: terms.description.clone(),
            time_left: (open && !entry.closed).then(|| between(now, terms.expires_at)),
        };
        Self {
            order: Some(order),
            step,
            ..Self::home(language)
        }
    }

    pub(super) fn filled_with(mut self, card: Option<Card>) -> Self {
        if let Step::Card { filled, .. } = &mut self.step {
            *filled = card;
        }
        self
    }

    /// What was typed is not shown again: it may be a real card.
    pub(super) fn refusing_card(mut self) -> Self {
        if let Step::Card { refused, .. } = &mut self.step {
            *refused = true;
            self.status = StatusCode::UNPROCESSABLE_ENTITY;
        }
        self
    }

    /// This page in a language.
    fn link(&self, language: &Language) -> String {
        match &self.order {
            Some(order) => card_page_link(&order.id, *language),
            None => format!("/?language={}", language.code()),
        }
    }
}

fn in_fours(number: &str) -> String {
    [0, 4, 8, 12]
        .map(|start| &number[start..start + 4])
        .join(" ")
}

impl IntoResponse for Page {
    fn into_response(self) -> Response {
        let Ok(html) = self.render() else {
            return StatusCode::INTERNAL_SERVER_ERROR.into_response();
        };
        let headers = [
            (header::CACHE_CONTROL, "no-store"),
            (header::CONTENT_SECURITY_POLICY, SECURITY_POLICY),
        ];
        let mut response = (self.status, headers, Html(html)).into_response();
        if let Some(left) = self.order.and_then(|order| order.time_left) {
            // With no script to count down, the browser reloads into "timed out".
            response
                .headers_mut()
                .insert(header::REFRESH, HeaderValue::from(left.as_secs() + 1));
        }
        response
    }
}
