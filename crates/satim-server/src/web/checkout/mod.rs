//! The customer's pages, under `/pay`. `docs/reference/certification.md` explains the names C1 to R6.

mod accepted;
mod admission;
mod bill;
mod brand;
mod captcha;
mod charges;
mod form;
mod link;
mod mail_form;
mod notice;
mod origin;
mod outcome;
mod owner;
mod pay;
mod permanent;
mod result;
mod storefront;
mod terms;
mod token;
mod visit;

use std::sync::Arc;
use std::thread::available_parallelism;

use axum::Router;
use axum::extract::{FromRef, State};
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::from_fn_with_state;
use axum::response::{IntoResponse, Response};
use axum::routing::{any, get, post};
use secrecy::ExposeSecret;

use self::admission::Shares;
use self::captcha::Captchas;
use self::owner::KnownTokens;
use self::storefront::{Checkout, Storefront};
use self::visit::Frame;
use crate::service::Service;
use crate::text::i18n::preferred_language;
use crate::web::http::{Problem, max_connections};

/// What the pages of all merchants share. Cheap to clone.
#[derive(Clone)]
struct Site {
    service: Service,
    captchas: Arc<Captchas>,
    shares: Arc<Shares>,
    tokens: Arc<KnownTokens>,
}

impl FromRef<Site> for Service {
    fn from_ref(site: &Site) -> Self {
        site.service.clone()
    }
}

pub(crate) fn router(service: &Service) -> anyhow::Result<Router> {
    let cores = available_parallelism().map_or(1, usize::from);
    let site = Site {
        service: service.clone(),
        captchas: Captchas::new(&service.database, service.captcha_key.expose_secret())?.into(),
        shares: Shares::new(max_connections(), cores).into(),
        tokens: KnownTokens::new(max_connections(), cores).into(),
    };
    let pages = Router::new()
        .route("/pay/{token}", get(pay::show).post(pay::submit))
        .route("/pay/{token}/", get(pay::show))
        .route("/pay/{token}/terms", get(terms::show))
        .route("/pay/{token}/return", get(result::come_back))
        .route("/pay/{token}/result", get(result::show))
        .route("/pay/{token}/receipt", get(accepted::print))
        .route("/pay/{token}/receipt.pdf", get(accepted::download))
        .route(
            "/pay/{token}/receipt/email",
            post(mail_form::submit).get(result::show),
        )
        .route("/pay/{token}/{*rest}", any(notice::no_such_page))
        .route("/pay/link/{token}", get(link::show).post(link::submit))
        .route("/pay/link/{token}/", get(link::show))
        .route("/pay/bill/{token}", get(bill::show).post(bill::pay))
        .route("/pay/bill/{token}/", get(bill::show))
        .route_layer(from_fn_with_state(site.clone(), admission::admit))
        .route("/pay/logos/{name}", get(brand::logo))
        .route("/pay", any(not_found))
        .route("/pay/", any(not_found))
        .method_not_allowed_fallback(async |site, headers| {
            (
                StatusCode::METHOD_NOT_ALLOWED,
                not_found(site, headers).await,
            )
        });
    let home = Storefront::of(&service.home())?;
    Ok(home.policy().protect(pages)?.with_state(site))
}

async fn not_found(State(site): State<Site>, headers: HeaderMap) -> Response {
    // An inbox alone has no pages.
    if site.service.home().gateway.is_none() && !site.service.listing().has_stored() {
        return Problem::not_found("route").into_response();
    }
    site.for_a_stranger(&headers, notice::not_found).await
}

impl Site {
    /// A page about no known payment. It has the look of the merchant whose address was asked for.
    async fn for_a_stranger(
        &self,
        headers: &HeaderMap,
        page: impl FnOnce(Frame) -> Response,
    ) -> Response {
        let merchant = owner::of_host(&self.service, headers).await;
        match Storefront::of(&merchant) {
            Ok(storefront) => {
                storefront.protect(page(Frame::new(&storefront, preferred_language(headers))))
            }
            Err(error) => Problem::from(error).into_response(),
        }
    }
}
