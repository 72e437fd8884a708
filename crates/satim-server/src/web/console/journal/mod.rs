//! The accounts: twelve months of the journal, each with its files.

pub(super) mod files;

use std::collections::BTreeMap;

use askama::Template;
use axum::Extension;
use jiff::ToSpan;
use jiff::civil::Date;
use satim::Currency;
use satim_payments::{ALGIERS, Period, Sums};

use super::failure::{Answer, Failure};
use super::frame::Frame;
use super::visit::{Visit, form_page};
use crate::text::dates;

const MONTHS: i32 = 12;

#[derive(Template)]
#[template(path = "console/journal.html")]
struct JournalPage<'a> {
    frame: Frame<'a>,
    months: Vec<Month>,
    /// The last month of the page before, if the journal goes back that far.
    older: Option<String>,
    fault: Option<String>,
}

struct Month {
    /// As `2027-01`.
    key: String,
    name: String,
    is_over: bool,
    currencies: BTreeMap<String, Sums>,
}

pub(super) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    page(&visit, None).await
}

async fn page(visit: &Visit, fault: Option<String>) -> Answer {
    let (payments, frame) = (visit.payments()?, visit.frame());
    let today = ALGIERS.to_datetime(payments.now()).date();
    let newest = match visit.field("until") {
        "" => today,
        month => today.min(dates::month(month).or(Err(Failure::NotFound))?.first()),
    };
    let first = payments
        .movements(None, None, None, 1)
        .await?
        .movements
        .pop();
    let first_day = first.map_or(today, |it| ALGIERS.to_datetime(it.at).date());
    let mut starts = (newest.first_of_month().series(-1.month()))
        .take_while(|start| *start >= first_day.min(newest).first_of_month());
    let shown = Vec::from_iter(starts.by_ref().take(MONTHS as usize));
    let period = Period::new(*shown.last().unwrap_or(&newest), newest.last_of_month())?;
    let days = payments.journal_days(period).await?;

    let month = |start: &Date| {
        let mut currencies = BTreeMap::<_, Sums>::new();
        for day in days.iter().filter(|it| it.day.first_of_month() == *start) {
            *currencies.entry(day.currency.clone()).or_default() += day.sums;
        }
        if currencies.is_empty() {
            currencies.insert(Currency::Dzd.to_string(), Sums::default());
        }
        Month {
            key: key_of(*start),
            name: dates::month_name(*start, frame.t),
            is_over: start.last_of_month() < today,
            currencies,
        }
    };
    let page = JournalPage {
        months: shown.iter().map(month).collect(),
        older: starts.next().map(key_of),
        frame,
        fault,
    };
    Ok(form_page(page.fault.is_some(), &page))
}

fn key_of(month: Date) -> String {
    month.strftime("%Y-%m").to_string()
}
