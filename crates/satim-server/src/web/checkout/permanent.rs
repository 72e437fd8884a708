//! What the pages of a permanent link and of a bill have in common.

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Redirect, Response};
use satim::Language;
use satim_payments::{Error, ErrorKind, Payment, PaymentChanges, Status};

use super::admission::Pass;
use super::token::{Kind, Token, chosen_language};
use super::visit::Frame;
use super::{Checkout, Site, notice};
use crate::text::i18n::preferred_language;

/// Each language under its own name, for the switch.
pub(super) const LANGUAGE_NAMES: [(Language, &str); 3] = [
    (Language::French, "Français"),
    (Language::Arabic, "العربية"),
    (Language::English, "English"),
];
const RETRY_AFTER_SECONDS: u32 = 60;
/// A change of language adds a line to a payment's timeline, which a stranger must not fill.
const LAST_VERSION_TO_TRANSLATE: i64 = 100;

/// One request for the page of a link or of a bill.
pub(super) struct Arrival {
    pub checkout: Checkout,
    pub token: Token,
    chosen: Option<Language>,
    /// The browser's, until the link or the bill is found.
    usual: Language,
    pass: Option<Pass>,
}

/// Why a page offers nothing to pay. Its texts are `<name>-title` and `<name>-body`.
#[derive(Clone, Copy)]
pub(super) struct Halt {
    pub name: &'static str,
    pub icon: &'static str,
    /// It ends by itself, so the page offers to try again.
    pub is_brief: bool,
}

impl FromRequestParts<Site> for Arrival {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, site: &Site) -> Result<Self, Response> {
        let Some(checkout) = parts.extensions.remove::<Checkout>() else {
            return Err(site.for_a_stranger(&parts.headers, notice::not_found).await);
        };
        Ok(Self {
            checkout,
            token: Token::of(parts).await,
            chosen: chosen_language(parts),
            usual: preferred_language(&parts.headers),
            pass: parts.extensions.remove(),
        })
    }
}

impl Arrival {
    pub(super) fn opens_in(&mut self, language: Language) {
        self.usual = language;
    }

    pub(super) fn language(&self) -> Language {
        self.chosen.unwrap_or(self.usual)
    }

    pub(super) fn frame(&self) -> Frame<'_> {
        Frame {
            link: self.path(),
            ..Frame::new(&self.checkout, self.language())
        }
    }

    pub(super) fn path(&self) -> String {
        let folder = if self.token.kind == Kind::Bill {
            "bill"
        } else {
            "link"
        };
        format!("{}/{folder}/{}", self.checkout.root, self.token.text)
    }

    /// The address of one of its pages, in the payer's language.
    pub(super) fn url(&self, page: &str) -> String {
        format!("{}{page}?lang={}", self.path(), self.language())
    }

    pub(super) fn url_of(&self, payment: &Payment) -> String {
        format!("{}/{}", self.checkout.root, payment.checkout_token)
    }

    pub(super) fn lead_to(&self, payment: &Payment) -> Response {
        Redirect::to(&self.url_of(payment)).into_response()
    }

    /// Has the gateway read, and gives the payment if it answered in time.
    pub(super) async fn read_gateway(&self, payment: &Payment) -> Result<Option<Payment>, Error> {
        self.pass.iter().for_each(Pass::stand_aside);
        let synced = self.checkout.payments.sync_for_visitor(payment).await?;
        Ok(synced.is_fresh.then_some(synced.payment))
    }

    /// What keeps the merchant from taking any new payment (M8, V4).
    pub(super) async fn merchants_halt(&self) -> Result<Option<Halt>, Error> {
        let payments = &self.checkout.payments;
        if payments.is_suspended() {
            return Ok(Some(Halt::lasting("suspended", "clock")));
        }
        let recovery = payments.recovery().await?;
        Ok(recovery.map(|_| Halt::brief("recovering")))
    }

    /// C8: the payment's pages go on in the language in which the payer pressed the button.
    pub(super) async fn translate(&self, payment: &Payment) -> Result<(), Error> {
        if payment.language == self.language()
            || payment.status != Status::Open
            || payment.version > LAST_VERSION_TO_TRANSLATE
        {
            return Ok(());
        }
        let mut changes = PaymentChanges::default();
        changes.language = Some(self.language());
        match self
            .checkout
            .payments
            .update(&payment.id, changes, None)
            .await
        {
            Err(error) if error.kind() != ErrorKind::Conflict => Err(error),
            _ => Ok(()),
        }
    }

    pub(super) fn or_failure(&self, page: Result<Response, Error>) -> Response {
        page.unwrap_or_else(|error| match error.kind() {
            ErrorKind::NotFound => notice::not_found(self.frame()),
            _ => notice::unavailable(self.frame(), "", &error.into()),
        })
    }
}

impl Halt {
    pub(super) fn lasting(name: &'static str, icon: &'static str) -> Self {
        Self {
            name,
            icon,
            is_brief: false,
        }
    }

    pub(super) fn brief(name: &'static str) -> Self {
        Self {
            name,
            icon: "clock",
            is_brief: true,
        }
    }

    pub(super) fn title(&self, frame: &Frame) -> String {
        frame.t.get(&format!("{}-title", self.name))
    }

    pub(super) fn body(&self, frame: &Frame) -> String {
        frame.t.get(&format!("{}-body", self.name))
    }

    /// Tells a program too that it should come back later.
    pub(super) fn mark(self, page: Response) -> Response {
        let status = match self.name {
            "recovering" | "link-unchecked" => StatusCode::SERVICE_UNAVAILABLE,
            "link-crowded" => StatusCode::TOO_MANY_REQUESTS,
            _ => return page,
        };
        (status, [(header::RETRY_AFTER, RETRY_AFTER_SECONDS)], page).into_response()
    }
}
