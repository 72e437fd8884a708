//! Anyone can ask for a customer's page, so each request must first get a place in its share.

mod busy;
mod languages;
mod shares;

use std::ops::Range;
use std::time::Duration;

use axum::body::{Body, to_bytes};
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::Response;
use tokio::time::{sleep, timeout};

pub(super) use self::languages::Languages;
use self::shares::Share;
pub(super) use self::shares::{Pass, Shares};
use super::Checkout;
use super::visit::{Frame, token_of};
use crate::text::i18n::preferred_language;
use crate::web::http::{Occupancy, max_connections};

/// The longest form holds one e-mail address. A longer one counts as empty.
const MAX_FORM_BYTES: usize = 4096;
/// A refusal is held back, or a client that asks again at once would keep us busy. The time is
/// drawn at random, or such clients would come in waves.
const REFUSAL_PAUSE: Range<Duration> = Duration::from_millis(500)..Duration::from_secs(4);

pub(super) async fn admit(
    State(checkout): State<Checkout>,
    request: Request,
    next: Next,
) -> Response {
    // The form is read first, so that a slow sender holds no turn.
    let (mut head, body) = request.into_parts();
    let form = to_bytes(body, MAX_FORM_BYTES).await.unwrap_or_default();
    let open = head.extensions.get().map_or(0, |&Occupancy(open)| open);
    let manners = Manners::at(open, max_connections());
    let (share, token) = (classify(&head), &token_of(&mut head).await);
    let link = checkout.shares.link(share, token);

    let mut response = match checkout.shares.admit(share, &link).await {
        Some(pass) => {
            head.extensions.insert(pass.clone());
            next.run(Request::from_parts(head, Body::from(form))).await
        }
        None => {
            checkout.metrics.count_refusal(share.into());
            if manners.pauses_refusals {
                let pause = rand::random_range(REFUSAL_PAUSE);
                let lookup = checkout.languages.learn(&checkout.payments, token);
                let _ = tokio::join!(timeout(pause, lookup), sleep(pause));
            }
            let language = checkout.languages.of(token);
            let language = language.unwrap_or_else(|| preferred_language(&head.headers));
            let form = (head.method == Method::POST).then_some(&*form);
            busy::page(Frame::new(&checkout, language), share, form)
        }
    };
    if !manners.keeps_alive {
        let close = HeaderValue::from_static("close");
        response.headers_mut().insert(header::CONNECTION, close);
    }
    response
}

/// Customers' connections that do no work must leave room for the shop's and the gateway's.
#[derive(Debug, PartialEq)]
struct Manners {
    keeps_alive: bool,
    pauses_refusals: bool,
}

impl Manners {
    fn at(open_connections: usize, most: usize) -> Self {
        Self {
            keeps_alive: open_connections <= most / 4,
            pauses_refusals: open_connections <= most * 3 / 4,
        }
    }
}

/// It looks at the address alone, so a refusal needs no database.
fn classify(head: &Parts) -> Share {
    let path = head.uri.path().trim_start_matches("/pay/");
    let page = path.split_once('/').map_or("", |(_, page)| page);
    let is_post = head.method == Method::POST;
    let reloads_itself = head
        .uri
        .query()
        .is_some_and(|it| it.starts_with("refreshes="));
    match page {
        "" if is_post => Share::Click,
        "" | "return" if reloads_itself => Share::Reload,
        "return" | "result" => Share::Return,
        "receipt.pdf" | "receipt/email" => Share::Receipt,
        _ => Share::Page,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_is_classified_by_its_method_and_address() {
        for (method, page, share) in [
            ("GET", "", Share::Page),
            ("GET", "/?resume=true", Share::Page),
            ("GET", "/terms", Share::Page),
            ("POST", "?refreshes=1", Share::Click),
            ("GET", "/return?orderId=1&lang=fr", Share::Return),
            ("GET", "/result", Share::Return),
            ("GET", "?refreshes=1", Share::Reload),
            ("GET", "/return?refreshes=12", Share::Reload),
            ("GET", "/receipt.pdf", Share::Receipt),
            ("POST", "/receipt/email", Share::Receipt),
        ] {
            let request = Request::builder()
                .method(method)
                .uri(format!("/pay/abc{page}"));
            let (head, ()) = request.body(()).unwrap().into_parts();
            assert_eq!(classify(&head), share, "{method} {page}");
        }
    }

    #[test]
    fn as_connections_run_out_customers_stop_holding_idle_ones() {
        let manners = [100, 101, 300, 301].map(|open| Manners::at(open, 400));
        assert_eq!(
            manners.map(|it| (it.keeps_alive, it.pauses_refusals)),
            [(true, true), (false, true), (false, true), (false, false)]
        );
    }
}
