//! One request for one payment's page.

use axum::extract::FromRequestParts;
use axum::http::header::ACCEPT;
use axum::http::request::Parts;
use axum::response::{IntoResponse, Redirect, Response};
use satim::Language;
use satim_payments::{Customer, Error, ErrorKind, Payment};

use super::admission::Pass;
use super::charges::Charge;
use super::origin::Origin;
use super::outcome::Outcome;
use super::token::Token;
use super::{Checkout, Site, Storefront, notice};
use crate::notices::receipt::Receipt;
use crate::settings::Shop;
use crate::text::i18n::{Translator, preferred_language};
use crate::web::words::Words;

/// The payment that the token in the path names. No other part of a request can name one.
pub(super) struct Visit {
    pub checkout: Checkout,
    pub payment: Payment,
    pub customer: Option<Customer>,
    /// A browser cannot go Back to a page that answered a form, so it is redirected to that page.
    pub is_a_browser: bool,
    /// Its link or its bill, once the payment itself can no longer be paid.
    pub origin: Option<Origin>,
    pass: Option<Pass>,
}

/// What every page shows around its content.
pub(super) struct Frame<'a> {
    pub t: Translator<'a>,
    pub shop: &'a Shop,
    pub style: &'a str,
    pub script: &'a str,
    pub shop_logo: Option<&'a str>,
    pub support_logo: Option<&'a str>,
    /// Where "back to the shop" leads.
    pub shop_url: Option<&'a str>,
    /// The path of the payment's checkout page, which its other pages extend.
    pub link: String,
    /// In the frame, so that no page of the payment can leave them out.
    pub charges: Vec<Charge>,
}

impl FromRequestParts<Site> for Visit {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Response> {
        let Some(checkout) = &parts.extensions.remove::<Checkout>() else {
            return Err(site.for_a_stranger(&parts.headers, notice::not_found).await);
        };
        let stranger = Frame::new(checkout, preferred_language(&parts.headers));
        let token = Token::of(parts).await.text;
        let found = async {
            let payment = checkout.payments.get_by_checkout_token(&token).await?;
            Ok::<_, Error>((Origin::of(checkout, &payment).await?, payment))
        };
        match found.await {
            Ok((origin, payment)) => Ok(Self {
                origin,
                checkout: checkout.clone(),
                customer: (checkout.payments.customer_of(&payment).await)
                    .map_err(|error| notice::unavailable(stranger, "", &error.into()))?,
                payment,
                is_a_browser: (parts.headers.get(ACCEPT))
                    .is_some_and(|types| types.as_bytes().starts_with(b"text/html")),
                pass: parts.extensions.remove(),
            }),
            Err(error) if error.kind() == ErrorKind::NotFound => Err(notice::not_found(stranger)),
            Err(error) => Err(notice::unavailable(stranger, "", &error.into())),
        }
    }
}

impl Visit {
    /// In the payment's language, whatever the browser's or the gateway's (C8).
    pub(super) fn frame(&self) -> Frame<'_> {
        let frame = Frame::new(&self.checkout, self.payment.language);
        Frame {
            shop_url: (self
                .url_of_its_outcome()
                .or(self.payment.return_url.as_deref()))
            .or(frame.shop_url),
            link: self.link(""),
            charges: Charge::all(&self.payment, frame.t),
            ..frame
        }
    }

    /// Money that waits for a person is neither a success nor a failure.
    fn url_of_its_outcome(&self) -> Option<&str> {
        match (Outcome::of_last_attempt(&self.payment), self.obstacle()) {
            (Outcome::Accepted, _) => self.payment.success_url.as_deref(),
            (Outcome::InReview, _) | (_, Some(Outcome::InReview)) => None,
            _ => self.payment.failure_url.as_deref(),
        }
    }

    /// The receipt that its customer may keep, once there is one.
    pub(super) fn receipt(&self) -> Option<Receipt> {
        (self.checkout.receipts).issue(&self.payment, self.customer.as_ref())
    }

    /// Why the link cannot be paid, unless it can.
    pub(super) fn obstacle(&self) -> Option<Outcome<'_>> {
        let obstacle = Outcome::obstacle(&self.payment, self.checkout.database.now());
        obstacle.or_else(|| (self.checkout.payments.is_suspended()).then_some(Outcome::Suspended))
    }

    /// Has the gateway read, and says whether it answered in time.
    pub(super) async fn read_gateway(&mut self) -> Result<bool, Error> {
        self.pass.iter().for_each(Pass::stand_aside);
        let synced = self
            .checkout
            .payments
            .sync_for_visitor(&self.payment)
            .await?;
        self.payment = synced.payment;
        self.origin = Origin::of(&self.checkout, &self.payment).await?;
        Ok(synced.is_fresh)
    }

    pub(super) fn link(&self, page: &str) -> String {
        format!(
            "{}/{}{page}",
            self.checkout.root, self.payment.checkout_token
        )
    }

    pub(super) fn redirect(&self, page: &str) -> Response {
        Redirect::to(&self.link(page)).into_response()
    }

    pub(super) fn amount(&self) -> String {
        crate::text::money::money(self.payment.amount.into(), self.payment.currency)
    }

    /// The page for a fault of ours or of the gateway. "Try again" leads to `retry`.
    pub(super) fn unavailable(&self, retry: &str, cause: impl Into<anyhow::Error>) -> Response {
        notice::unavailable(self.frame(), &self.link(retry), &cause.into())
    }
}

impl<'a> Frame<'a> {
    pub(super) fn new(checkout: &'a Storefront, language: Language) -> Self {
        Self {
            t: checkout.texts.of(language),
            shop: &checkout.shop,
            style: &checkout.style,
            script: &checkout.script,
            shop_logo: checkout.shop_logo.as_ref().map(|logo| &*logo.url),
            support_logo: checkout.support_logo.as_ref().map(|logo| &*logo.url),
            shop_url: checkout.shop.url.as_ref().map(|link| &*link.0),
            link: String::new(),
            charges: Vec::new(),
        }
    }

    pub(super) fn words<'t>(&self, text: &'t str) -> Words<'t> {
        Words::new(text, self.t.language())
    }
}
