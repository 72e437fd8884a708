//! The terms that a customer accepts (C2): the shop's own pages, or else ours.

use askama::Template;
use axum::http::StatusCode;
use axum::response::Response;

use super::visit::{Frame, Visit};
use crate::settings::Link;
use crate::web::page;

#[derive(Template)]
#[template(path = "checkout/terms.html")]
struct TermsPage<'a> {
    frame: Frame<'a>,
    sections: Vec<Section>,
}

struct Section {
    id: &'static str,
    title: String,
    body: String,
}

/// Each kind of terms, with the shop's own page for it if there is one.
fn kinds(visit: &Visit) -> [(&'static str, Option<&Link>); 2] {
    [
        (
            "payment",
            visit.checkout.settings.payment_terms_url.as_ref(),
        ),
        ("sale", visit.checkout.shop.terms_url.as_ref()),
    ]
}

/// Where to read the terms of online payment, then those of sale.
pub(super) fn links(visit: &Visit) -> [String; 2] {
    kinds(visit).map(|(id, url)| {
        url.map_or_else(
            || visit.link(&format!("/terms#{id}")),
            |link| link.0.clone(),
        )
    })
}

/// `GET /pay/{token}/terms`
pub(super) async fn show(visit: Visit) -> Response {
    let frame = visit.frame();
    let ours = kinds(&visit).into_iter().filter(|(_, url)| url.is_none());
    let section = |(id, _)| Section {
        id,
        title: frame.t.get(&format!("terms-{id}")),
        body: frame.t.get(&format!("terms-{id}-body")),
    };
    let sections = ours.map(section).collect();
    page::render(StatusCode::OK, &TermsPage { frame, sections })
}
