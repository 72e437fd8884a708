//! Bills: who has paid and who is late, and acting on one.

pub(super) mod confirm;
pub(super) mod detail;
mod fault;
pub(super) mod form;
pub(super) mod list;
mod overview;

use std::borrow::Borrow;

use axum::response::Response;
use satim::{Currency, Language};
use satim_billing::Bill;
use satim_payments::Status;

use super::failure::Failure;
use super::frame::Frame;
use super::visit::Visit;
use crate::web::words::Words;

async fn find(visit: &Visit, id: &str) -> Result<Bill, Failure> {
    Ok(visit.billing()?.bill(&id.parse()?).await?)
}

/// Leads to the bill's page, with the notice of this name.
fn show_notice(visit: &Visit, bill: &Bill, done: &str) -> Response {
    visit.redirect(&format!("/bills/{}?done={done}", bill.id))
}

/// The version that a form confirms. One that is shown again keeps the version that it first had.
fn seen(visit: &Visit, bill: &Bill) -> Result<i64, Failure> {
    Ok(visit.parsed("seen")?.unwrap_or(bill.version))
}

/// Whether its customer has a card page on which they could pay at this moment.
async fn is_being_paid(visit: &Visit, bill: &Bill) -> Result<bool, Failure> {
    let ids = Vec::from_iter(&bill.payment_id);
    let payments = visit.payments()?.get_all(&ids).await?;
    Ok(payments
        .values()
        .any(|it| it.status == Status::Open && it.may_be_paid()))
}

impl Frame<'_> {
    /// A text that came with this bill. That of an Arabic bill reads as its customer sees it.
    pub(super) fn bill_words<'t>(&self, bill: &Bill, text: &'t str) -> Words<'t> {
        match bill.language {
            Language::Arabic => Words::new(text, Language::Arabic),
            _ => Words::new(text, self.t.language()),
        }
    }

    pub(super) fn bill_money(&self, centimes: impl Borrow<u64>) -> String {
        self.money(centimes, Currency::Dzd)
    }

    /// Its status, or `late`.
    pub(super) fn bill_standing(&self, bill: &Bill) -> &'static str {
        match self
            .visit
            .billing()
            .is_ok_and(|it| bill.is_late(it.today()))
        {
            true => "late",
            false => bill.status.into(),
        }
    }
}
