//! The page of a request that found no room. It tries again by itself.

use std::ops::RangeInclusive;

use askama::Template;
use axum::http::{StatusCode, header};
use axum::response::Response;
use url::form_urlencoded;

use super::shares::Share;
use crate::web::checkout::link::ANSWER_PREFIX;
use crate::web::checkout::visit::Frame;
use crate::web::page;

/// Drawn at random, so that a crowd does not come back all at once.
const RETRY_SECONDS: RangeInclusive<u32> = 5..=20;
/// A customer who may have paid comes back sooner, since the return has the payment acknowledged.
const RETRY_SECONDS_AFTER_PAYING: RangeInclusive<u32> = 2..=6;
const FORM_FIELDS: [&str; 15] = [
    "challenge",
    "captcha",
    "terms",
    "spoken",
    "renew",
    "listen",
    "email",
    "seen",
    "amount",
    "suggested",
    "quantity",
    "name",
    "phone",
    "form",
    "replaces",
];

#[derive(Template)]
#[template(path = "checkout/busy.html")]
struct BusyPage<'a> {
    frame: Frame<'a>,
    may_have_paid: bool,
    seconds: u32,
    /// What the customer sent, to send again.
    form: Option<Vec<(String, String)>>,
}

pub(super) fn page(frame: Frame, share: Share, form: Option<&[u8]>) -> Response {
    let seconds = rand::random_range(match share {
        Share::Return => RETRY_SECONDS_AFTER_PAYING,
        _ => RETRY_SECONDS,
    });
    let fields = |form| {
        let fields = form_urlencoded::parse(form).into_owned();
        fields
            .filter(|(name, _)| {
                FORM_FIELDS.contains(&name.as_str()) || name.starts_with(ANSWER_PREFIX)
            })
            .collect()
    };
    let busy = BusyPage {
        frame,
        may_have_paid: matches!(share, Share::Return | Share::Reload),
        seconds,
        form: form.map(fields),
    };
    let mut response = page::render(StatusCode::SERVICE_UNAVAILABLE, &busy);
    response
        .headers_mut()
        .insert(header::RETRY_AFTER, seconds.into());
    // A browser would reload a form's address without the form, so the script sends that again.
    if form.is_none() {
        response
            .headers_mut()
            .insert(header::REFRESH, seconds.into());
    }
    response
}
