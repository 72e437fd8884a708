//! The customer's pages, under `/pay`. `docs/reference/certification.md` explains the names C1 to R6.

mod accepted;
mod admission;
mod brand;
mod captcha;
mod charges;
mod form;
mod mail_form;
mod notice;
mod outcome;
mod pay;
mod result;
mod terms;
mod visit;

use std::ops::Deref;
use std::sync::Arc;
use std::thread::available_parallelism;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::from_fn_with_state;
use axum::response::Response;
use axum::routing::{any, get, post};
use satim_inbox::Database;
use satim_payments::Payments;
use secrecy::ExposeSecret;
use url::{Host, Url};

use self::admission::{Languages, Shares};
use self::brand::Logo;
use self::captcha::Captchas;
use self::visit::Frame;
use crate::notices::receipt::Receipts;
use crate::service::{Metrics, Service};
use crate::settings::{self, Settings, Shop};
use crate::text::i18n::{Texts, preferred_language};
use crate::web::http::max_connections;
use crate::web::page::{self, Policy};

const SCRIPT: &str = include_str!("../../../templates/checkout/script.js");

/// What the pages share. Cheap to clone.
#[derive(Clone)]
struct Checkout(Arc<Parts>);

struct Parts {
    database: Database,
    payments: Payments,
    receipts: Receipts,
    captchas: Captchas,
    shares: Shares,
    languages: Languages,
    metrics: Metrics,
    texts: Texts,
    shop: Shop,
    settings: settings::Checkout,
    sends_mail: bool,
    /// `/pay` as browsers see it: a proxy may serve us under a path of `public_url`.
    root: String,
    style: String,
    script: String,
    shop_logo: Option<Logo>,
    card_logo: Option<Logo>,
    support_logo: Option<Logo>,
}

/// Empty for an inbox alone.
pub(crate) fn router(service: &Service) -> anyhow::Result<Router> {
    let Ok(payments) = service.payments() else {
        return Ok(Router::new());
    };
    let checkout = Checkout::new(service, payments)?;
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
        .route_layer(from_fn_with_state(checkout.clone(), admission::admit))
        .route("/pay/logos/{name}", get(brand::logo))
        .route("/pay", any(not_found))
        .route("/pay/", any(not_found))
        .method_not_allowed_fallback(async |checkout, headers| {
            (
                StatusCode::METHOD_NOT_ALLOWED,
                not_found(checkout, headers).await,
            )
        });
    let policy = Policy {
        style: &checkout.style,
        script: &checkout.script,
        form_targets: &gateway_pages(&service.settings)?,
    };
    Ok(policy.protect(pages)?.with_state(checkout))
}

async fn not_found(State(checkout): State<Checkout>, headers: HeaderMap) -> Response {
    notice::not_found(Frame::new(&checkout, preferred_language(&headers)))
}

/// Where the pay button may lead. SATIM's API hands out pages on other hosts than its own.
fn gateway_pages(settings: &Settings) -> anyhow::Result<Vec<String>> {
    let mut sources = vec!["https://satim.dz".into(), "https://*.satim.dz".into()];
    if let Some(base_url) = settings
        .gateway
        .as_ref()
        .and_then(|gateway| gateway.base_url.as_ref())
    {
        let url = Url::parse(base_url.trim())?;
        sources.push(match url.host() {
            // A content security policy has no way to name an IPv6 address.
            Some(Host::Ipv6(_)) => format!("{}:", url.scheme()),
            _ => url.origin().ascii_serialization(),
        });
    }
    Ok(sources)
}

impl Checkout {
    fn new(service: &Service, payments: &Payments) -> anyhow::Result<Self> {
        let Settings {
            shop,
            checkout,
            mail,
            ..
        } = &service.settings;
        let public_url = Url::parse(&service.settings.public_url())?;
        let root = format!("{}/pay", public_url.path().trim_end_matches('/'));
        let cores = available_parallelism().map_or(1, usize::from);
        let logo = |image| Logo::new(&root, image);
        Ok(Self(Arc::new(Parts {
            database: service.database.clone(),
            payments: payments.clone(),
            receipts: service.receipts.clone(),
            captchas: Captchas::new(&service.database, service.captcha_key.expose_secret())?,
            shares: Shares::new(max_connections(), cores),
            languages: Languages::new(),
            metrics: service.metrics.clone(),
            texts: service.texts.clone(),
            shop: shop.clone(),
            settings: checkout.clone(),
            sends_mail: mail.is_some(),
            style: brand::style_sheet(shop.color),
            script: page::inline(SCRIPT),
            shop_logo: shop.logo.as_ref().map(|it| logo(&it.image)),
            card_logo: checkout.card_logo.as_ref().map(logo),
            support_logo: checkout.support_logo.as_ref().map(logo),
            root,
        })))
    }
}

impl Deref for Checkout {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}
