//! What the pages show of one merchant, and what they may do for it.

use std::ops::Deref;
use std::sync::Arc;

use anyhow::Context;
use axum::http::HeaderValue;
use axum::http::header::CONTENT_SECURITY_POLICY;
use axum::response::Response;
use satim_billing::Billing;
use satim_inbox::Database;
use satim_payments::Payments;
use url::{Host, Url};

use super::Site;
use super::admission::Lot;
use super::brand::{self, Logo};
use super::captcha::Captchas;
use crate::notices::receipt::Receipts;
use crate::service::Merchant;
use crate::settings::{self, Settings, Shop};
use crate::text::i18n::Texts;
use crate::web::page::{self, Policy};

const SCRIPT: &str = include_str!("../../../templates/checkout/script.js");

/// Made once for each opening of a merchant.
pub(super) struct Storefront {
    pub receipts: Receipts,
    pub texts: Texts,
    pub shop: Shop,
    pub settings: settings::Checkout,
    pub sends_mail: bool,
    /// `/pay` as browsers see it: a proxy may serve us under a path of `public_url`.
    pub root: String,
    pub style: String,
    pub script: String,
    pub shop_logo: Option<Logo>,
    pub card_logo: Option<Logo>,
    pub support_logo: Option<Logo>,
    pub lot: Lot,
    gateway_pages: Vec<String>,
    policy_header: HeaderValue,
}

/// A merchant that takes payments, as one request sees it.
#[derive(Clone)]
pub(super) struct Checkout {
    storefront: Arc<Storefront>,
    pub database: Database,
    pub payments: Payments,
    pub billing: Billing,
    pub captchas: Arc<Captchas>,
}

impl Storefront {
    pub(super) fn of(merchant: &Merchant) -> anyhow::Result<Arc<Self>> {
        let make = || Ok(Box::new(Arc::new(Self::new(merchant)?)) as _);
        let kept = merchant.pages.get_or_make(make)?;
        let storefront = kept.downcast_ref().cloned();
        storefront.context("only the checkout keeps anything with a merchant")
    }

    fn new(merchant: &Merchant) -> anyhow::Result<Self> {
        let Settings {
            shop,
            checkout,
            mail,
            ..
        } = &*merchant.settings;
        let public_url = Url::parse(&merchant.settings.public_url())?;
        let root = format!("{}/pay", public_url.path().trim_end_matches('/'));
        let logo = |image| Logo::new(&root, merchant, image);
        let (style, script) = (brand::style_sheet(shop.color), page::inline(SCRIPT));
        let gateway_pages = gateway_pages(&merchant.settings)?;
        let policy = Policy {
            style: &style,
            script: &script,
            form_targets: &gateway_pages,
        };
        Ok(Self {
            policy_header: policy.header()?,
            receipts: merchant.receipts.clone(),
            texts: merchant.texts.clone(),
            shop: shop.clone(),
            settings: checkout.clone(),
            sends_mail: mail.is_some(),
            shop_logo: shop.logo.as_ref().map(|it| logo(&it.image)),
            card_logo: checkout.card_logo.as_ref().map(logo),
            support_logo: checkout.support_logo.as_ref().map(logo),
            lot: Lot::new(),
            root,
            style,
            script,
            gateway_pages,
        })
    }

    pub(super) fn policy(&self) -> Policy<'_> {
        Policy {
            style: &self.style,
            script: &self.script,
            form_targets: &self.gateway_pages,
        }
    }

    /// Allows this merchant's style sheet and gateway, unless the page has a policy already.
    pub(super) fn protect(&self, mut page: Response) -> Response {
        let policy = page.headers_mut().entry(CONTENT_SECURITY_POLICY);
        policy.or_insert_with(|| self.policy_header.clone());
        page
    }
}

/// Where the pay button may lead. SATIM's API hands out pages on other hosts than its own.
fn gateway_pages(settings: &Settings) -> anyhow::Result<Vec<String>> {
    let mut sources = vec!["https://satim.dz".into(), "https://*.satim.dz".into()];
    if let Some(gateway) = &settings.gateway {
        let former = gateway.former.iter().map(|it| &it.base_url);
        for base_url in former.chain([&gateway.base_url]).flatten() {
            let url = Url::parse(base_url.trim())?;
            let source = match url.host() {
                // A content security policy has no way to name an IPv6 address.
                Some(Host::Ipv6(_)) => format!("{}:", url.scheme()),
                _ => url.origin().ascii_serialization(),
            };
            if !sources.contains(&source) {
                sources.push(source);
            }
        }
    }
    Ok(sources)
}

impl Checkout {
    /// None for an inbox alone.
    pub(super) fn of(merchant: &Merchant, site: &Site) -> anyhow::Result<Option<Self>> {
        let Ok(payments) = merchant.payments() else {
            return Ok(None);
        };
        Ok(Some(Self {
            storefront: Storefront::of(merchant)?,
            database: merchant.database.clone(),
            payments: payments.clone(),
            billing: merchant.billing()?.clone(),
            captchas: Arc::clone(&site.captchas),
        }))
    }
}

impl Deref for Checkout {
    type Target = Storefront;

    fn deref(&self) -> &Storefront {
        &self.storefront
    }
}
