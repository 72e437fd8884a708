//! Permanent links: their list, their form, and each one's page.

pub(super) mod detail;
mod draft;
pub(super) mod form;
pub(super) mod list;
mod reading;

use axum::response::Response;
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp};
use satim::{Amount, Currency};
use satim_billing::{Link, LinkStatus};
use satim_payments::ALGIERS;

pub(super) use self::draft::OWN_FIELDS;
use super::failure::Failure;
use super::frame::Frame;
use super::visit::Visit;
use crate::web::words::Words;

async fn find(visit: &Visit, id: &str) -> Result<Link, Failure> {
    Ok(visit.billing()?.link(&id.parse()?).await?)
}

/// Leads to the link's page, with the notice of this name.
fn show_notice(visit: &Visit, link: &Link, done: &str) -> Response {
    visit.redirect(&format!("/links/{}?done={done}", link.id))
}

/// Names one form, so that sending it twice makes one link.
fn new_request() -> String {
    hex::encode(rand::random::<[u8; 12]>())
}

/// The last day in Algiers on which a link with this end takes payments.
fn last_day(end: Timestamp) -> Date {
    let just_before = end.checked_sub(SignedDuration::from_nanos(1));
    ALGIERS.to_datetime(just_before.unwrap_or(end)).date()
}

impl Frame<'_> {
    /// A text that the merchant or a payer wrote for a link.
    fn link_words<'t>(&self, text: &'t str) -> Words<'t> {
        Words::new(text, self.t.language())
    }

    fn link_tone(&self, link: &Link) -> &'static str {
        match link.status {
            LinkStatus::Active => "good",
            LinkStatus::Paused => "wait",
            LinkStatus::Full => "open",
            _ => "",
        }
    }

    fn link_price(&self, link: &Link) -> String {
        let open = || self.t.get("poster-open-amount");
        link.terms
            .amount
            .map_or_else(open, |it| self.link_money(it))
    }

    fn link_money(&self, amount: Amount) -> String {
        self.money(amount.centimes(), Currency::Dzd)
    }
}
