//! Anyone can ask for a customer's page, so each request must first get a place in its share.

mod busy;
mod shares;

use std::ops::Range;
use std::time::Duration;

use axum::body::{Body, Bytes, to_bytes};
use axum::extract::{Request, State};
use axum::http::request::Parts;
use axum::http::{HeaderValue, Method, header};
use axum::middleware::Next;
use axum::response::Response;
use tokio::time::{sleep, timeout};

use self::shares::Share;
pub(super) use self::shares::{Lot, Pass, Shares};
use super::owner::Owner;
use super::token::{Kind, Token, chosen_language};
use super::visit::Frame;
use super::{Checkout, Site, notice};
use crate::text::i18n::preferred_language;
use crate::web::http::{Occupancy, max_connections, note_merchant};

/// A payment's longest form holds one e-mail address. A longer one counts as empty.
const MAX_FORM_BYTES: usize = 4096;
/// A link's holds a name and five answers of 200 characters, each sent as up to 12 bytes.
const MAX_LINK_FORM_BYTES: usize = 32 * 1024;
/// A refusal is held back, or a client that asks again at once would keep us busy. The time is
/// drawn at random, or such clients would come in waves.
const REFUSAL_PAUSE: Range<Duration> = Duration::from_millis(500)..Duration::from_secs(4);

pub(super) async fn admit(State(site): State<Site>, request: Request, next: Next) -> Response {
    // The form is read first, so that a slow sender holds no turn.
    let (head, body) = request.into_parts();
    let most = match Kind::of(&head) {
        Kind::Link => MAX_LINK_FORM_BYTES,
        Kind::Payment | Kind::Bill => MAX_FORM_BYTES,
    };
    let form = to_bytes(body, most).await.unwrap_or_default();
    let open = head.extensions.get().map_or(0, |&Occupancy(open)| open);
    let manners = Manners::at(open, max_connections());
    let mut response = serve(site, head, form, &manners, next).await;
    if !manners.keeps_alive {
        let close = HeaderValue::from_static("close");
        response.headers_mut().insert(header::CONNECTION, close);
    }
    response
}

async fn serve(
    site: Site,
    mut head: Parts,
    form: Bytes,
    manners: &Manners,
    next: Next,
) -> Response {
    let (share, token) = (classify(&head), &Token::of(&mut head).await);
    let resent = (head.method == Method::POST).then_some(&*form);
    let pause = (manners.pauses_refusals).then(|| rand::random_range(REFUSAL_PAUSE));
    let checkout = match site.tokens.owner(&site.service, token).await {
        Ok(Owner::Merchant(merchant)) => {
            note_merchant(&head, merchant.name());
            Checkout::of(&merchant, &site)
        }
        Ok(Owner::Nobody) => Ok(None),
        Ok(Owner::Unknown) => {
            site.service.metrics.count_refusal(share.into());
            sleep(pause.unwrap_or_default()).await;
            let page = |frame: Frame| busy::page(frame, share, resent);
            return site.for_a_stranger(&head.headers, page).await;
        }
        Err(error) => Err(error),
    };
    let checkout = match checkout {
        Ok(Some(checkout)) => checkout,
        Ok(None) => return super::not_found(State(site), head.headers).await,
        Err(error) => {
            let page = |frame: Frame| notice::unavailable(frame, "", &error);
            return site.for_a_stranger(&head.headers, page).await;
        }
    };

    let (link, has_neighbours) = (
        site.shares.link(share, &token.text),
        site.service.listing().has_stored(),
    );
    let page = match site
        .shares
        .admit(share, &link, &checkout.lot, has_neighbours)
        .await
    {
        Some(pass) => {
            head.extensions.insert(pass.clone());
            head.extensions.insert(checkout.clone());
            next.run(Request::from_parts(head, Body::from(form))).await
        }
        None => {
            site.service.metrics.count_refusal(share.into());
            if let Some(pause) = pause {
                let lookup = site.tokens.learn_language(&checkout, token);
                let _ = tokio::join!(timeout(pause, lookup), sleep(pause));
            }
            let language = chosen_language(&head).or_else(|| site.tokens.language(token));
            let language = language.unwrap_or_else(|| preferred_language(&head.headers));
            busy::page(Frame::new(&checkout, language), share, resent)
        }
    };
    checkout.protect(page)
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
    match Kind::of(head) {
        Kind::Link if is_post => return Share::Purchase,
        Kind::Link => return Share::Link,
        Kind::Bill => return Share::Bill,
        Kind::Payment => {}
    }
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
    fn a_link_and_a_bill_take_no_share_of_the_payments_under_way() {
        for (method, page, share) in [
            ("GET", "link/abc?refreshes=1", Share::Link),
            ("POST", "link/abc?lang=ar", Share::Purchase),
            ("GET", "bill/return", Share::Bill),
            ("POST", "bill/abc", Share::Bill),
        ] {
            let request = Request::builder()
                .method(method)
                .uri(format!("/pay/{page}"));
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
