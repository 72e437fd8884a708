//! The card page and its 3-D Secure step. Plain forms: no script, and nothing from another host.

mod text;
mod view;

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use url::Url;

use self::view::Page;
use crate::bank::addresses::{CARD_PAGE_PATH, card_page_link};
use crate::bank::api::Form;
use crate::bank::cards::Card;
use crate::bank::language::Language;
use crate::bank::ledger::Entry;
use crate::bank::outcome::Outcome;
use crate::http::Shared;

pub(crate) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route(CARD_PAGE_PATH, get(show).post(submit))
        .route("/", get(home))
}

fn language(form: &Form) -> Option<Language> {
    form.get("language").and_then(Language::parse)
}

async fn home(form: Form) -> Page {
    Page::home(language(&form).unwrap_or_default())
}

async fn show(State(shared): State<Arc<Shared>>, form: Form) -> Page {
    let gateway = shared.lock();
    let Some(key) = form.get("mdOrder").and_then(|id| gateway.ledger.by_id(id)) else {
        return Page::unknown_order(language(&form).unwrap_or_default());
    };
    let entry = &gateway.ledger[key];
    Page::order(
        entry,
        language(&form).unwrap_or(entry.terms.language),
        gateway.now,
    )
    .filled_with(form.get("card").and_then(Card::find))
}

async fn submit(State(shared): State<Arc<Shared>>, form: Form) -> Response {
    let mut gateway = shared.lock();
    let Some(key) = form.get("mdOrder").and_then(|id| gateway.ledger.by_id(id)) else {
        return Page::unknown_order(language(&form).unwrap_or_default()).into_response();
    };
    let language = language(&form).unwrap_or(gateway.ledger[key].terms.language);
    let field = |name| form.get(name).unwrap_or_default();
    // A refusal means that the order has ended, after a double click or a time-out. The customer
    // then goes back to the shop like anyone else.
    let _ = match (
        field("action"),
        form.get("password"),
        Card::find(field("card")),
    ) {
        ("cancel", ..) => gateway.abandon(key, Outcome::Cancelled),
        ("time_out", ..) => gateway.abandon(key, Outcome::TimedOut),
        ("fail_authentication", ..) => gateway.fail_authentication(key),
        (_, Some(password), _) => gateway.enter_password(key, password),
        (_, None, Some(card)) => {
            gateway.enter_card(key, card.typed_with(field("expiry"), field("cvv")))
        }
        (_, None, None) => {
            let page = Page::order(&gateway.ledger[key], language, gateway.now);
            return page.refusing_card().into_response();
        }
    };
    let entry = &gateway.ledger[key];
    if entry.standing.outcome == Outcome::NotAttempted {
        Redirect::to(&card_page_link(&entry.id, language)).into_response()
    } else {
        Redirect::to(way_back(entry).as_str()).into_response()
    }
}

/// The shop's return or fail URL, with what the gateway adds to it.
fn way_back(entry: &Entry) -> Url {
    let failed = entry
        .terms
        .fail_url
        .as_ref()
        .filter(|_| entry.standing.paid_at.is_none());
    let mut url = failed.unwrap_or(&entry.terms.return_url).clone();
    url.query_pairs_mut()
        .append_pair("orderId", &entry.id)
        .append_pair("lang", entry.terms.language.code());
    url
}
