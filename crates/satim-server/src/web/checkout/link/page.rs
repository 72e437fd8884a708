//! A link as one visitor sees it.

use askama::Template;
use axum::http::StatusCode;
use axum::response::Response;
use jiff::SignedDuration;
use jiff::civil::Time;
use satim_billing::{Begun, Link, LinkStatus, LinkTerms, Purchase};
use satim_payments::{ALGIERS, Error};

use super::inputs::{self, Input};
use super::reading::{Faults, Reader, Typed, new_form_name};
use crate::text::dates;
use crate::text::money::dinars;
use crate::web::checkout::permanent::{Arrival, Halt};
use crate::web::checkout::visit::Frame;
use crate::web::page;

#[derive(Template)]
#[template(path = "checkout/link.html")]
struct LinkPage<'a> {
    frame: Frame<'a>,
    terms: &'a LinkTerms,
    price: Option<String>,
    places: Option<u64>,
    end: Option<String>,
    /// It stands in for the form.
    halt: Option<Halt>,
    /// It stands above the form, which keeps what was typed.
    interruption: Option<Halt>,
    notice: Option<String>,
    /// The browser has a payment that this form would cancel.
    replaces: bool,
    answers_a_form: bool,
    inputs: Vec<Input>,
    form_name: String,
    seen: String,
    url: String,
}

pub(super) struct Offer<'a> {
    arrival: &'a Arrival,
    link: &'a Link,
    /// The places of the browser's unpaid payment, which a new one takes over.
    own_places: u32,
    typed: Typed,
}

impl<'a> Offer<'a> {
    pub(super) fn new(
        arrival: &'a Arrival,
        link: &'a Link,
        earlier: Option<&Begun>,
        typed: Typed,
    ) -> Self {
        let unpaid = earlier.filter(|it| it.is_unpaid());
        Self {
            arrival,
            link,
            own_places: unpaid.map_or(0, |it| it.places),
            typed,
        }
    }

    /// With no earlier payment to replace.
    pub(super) fn alone(mut self) -> Self {
        self.own_places = 0;
        self
    }

    fn free_places(&self) -> Option<u64> {
        (self.link.places_left).map(|left| left + u64::from(self.own_places))
    }

    /// Why this visitor cannot pay, if they cannot.
    pub(super) async fn halt(&self) -> Result<Option<Halt>, Error> {
        Ok(match self.link.status {
            LinkStatus::Ended => Some(Halt::lasting("link-ended", "clock")),
            LinkStatus::Paused => Some(Halt::lasting("link-paused", "clock")),
            LinkStatus::Full if self.link.places_held == 0 => {
                Some(Halt::lasting("link-full", "cross"))
            }
            _ => {
                let is_held = self.free_places() == Some(0);
                let held = is_held.then(|| Halt::brief("link-held"));
                self.arrival.merchants_halt().await?.or(held)
            }
        })
    }

    pub(super) fn read(&self) -> Result<Purchase, Faults> {
        let checkout = &self.arrival.checkout;
        let reader = Reader {
            typed: &self.typed,
            terms: &self.link.terms,
            payments: &checkout.payments,
            t: checkout.texts.of(self.arrival.language()),
            most: self.link.most_for_a_visitor(),
            free: self.free_places(),
        };
        reader.purchase()
    }

    /// Empty for an open amount.
    fn price(&self) -> String {
        let price = self.link.terms.amount;
        price.map(|it| it.to_string()).unwrap_or_default()
    }

    pub(super) fn has_the_price_that_was_seen(&self) -> bool {
        self.typed.text("seen") == self.price()
    }

    /// Whether the form said that it would cancel an earlier payment.
    pub(super) fn was_warned(&self) -> bool {
        !self.typed.text("replaces").is_empty()
    }

    pub(super) fn blank(&self) -> Response {
        let mut page = self.page(Faults::new());
        page.answers_a_form = false;
        page::render(StatusCode::OK, &page)
    }

    pub(super) fn halted(&self, halt: Halt) -> Response {
        let mut page = self.page(Faults::new());
        page.halt = Some(halt);
        halt.mark(page::render(StatusCode::OK, &page))
    }

    pub(super) fn interrupted(&self, halt: Halt) -> Response {
        let mut page = self.page(Faults::new());
        page.interruption = Some(halt);
        halt.mark(page::render(StatusCode::CONFLICT, &page))
    }

    pub(super) fn with_faults(&self, faults: Faults) -> Response {
        page::render(StatusCode::UNPROCESSABLE_ENTITY, &self.page(faults))
    }

    /// The form as it was sent, under the text with this key.
    pub(super) fn again(&self, status: StatusCode, notice: &str) -> Response {
        let mut page = self.page(Faults::new());
        page.notice = Some(page.frame.t.get(notice));
        page::render(status, &page)
    }

    fn page(&self, faults: Faults) -> LinkPage<'a> {
        let (frame, terms) = (self.arrival.frame(), &self.link.terms);
        let most = u64::from(self.link.most_for_a_visitor());
        let most = self.free_places().map_or(most, |free| free.min(most));
        LinkPage {
            inputs: inputs::all(terms, most, &self.typed, faults, frame.t),
            frame,
            terms,
            price: terms.amount.map(dinars),
            places: self.free_places(),
            end: terms.expires_at.map(|end| {
                let end = ALGIERS.to_datetime(end);
                // An end at midnight is the end of the day before.
                let last_day = end.saturating_sub(SignedDuration::from_secs(1));
                match end.time() == Time::midnight() {
                    true => dates::day(last_day.date()),
                    false => end.strftime("%d/%m/%Y %H:%M").to_string(),
                }
            }),
            halt: None,
            interruption: None,
            notice: None,
            replaces: self.own_places > 0,
            answers_a_form: true,
            form_name: new_form_name(),
            seen: self.price(),
            url: self.arrival.url(""),
        }
    }
}

impl LinkPage<'_> {
    fn is_first_fault(&self, input: &Input) -> bool {
        let first = self.inputs.iter().find(|it| it.fault.is_some());
        first.is_some_and(|it| it.name == input.name)
    }

    /// What a chat shows under the link's title.
    fn preview(&self) -> String {
        let usual = || self.frame.t.get("link-page-preview");
        self.terms.description.clone().unwrap_or_else(usual)
    }
}
