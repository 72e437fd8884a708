//! The first page: what needs a person, then the takings.

mod alerts;
mod chart;

use std::collections::BTreeMap;

use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use jiff::ToSpan;
use jiff::civil::Date;
use satim::{Currency, RefusalCause};
use satim_payments::{ALGIERS, Filter, JournalDay, Payment, Payments, Period, Sums, Total};

use self::alerts::Alert;
pub(super) use self::alerts::STALLED_AFTER;
use self::chart::Chart;
use super::failure::{Answer, Failure};
use super::frame::Frame;
use super::visit::Visit;
use crate::text::dates;
use crate::web::page;

const DAYS: i32 = 30;
const LATEST_PAYMENTS: usize = 6;
/// Currencies are never added up. The others have their own lines in the table of days.
const CURRENCY: Currency = Currency::Dzd;

#[derive(Template)]
#[template(path = "console/today.html")]
struct TodayPage<'a> {
    frame: Frame<'a>,
    date: String,
    alerts: Vec<Alert>,
    books: Option<Books>,
}

struct Books {
    today: Sums,
    period: Sums,
    chart: Chart,
    days: Vec<JournalDay>,
    refusals: Vec<(RefusalCause, u64)>,
    latest: Vec<Payment>,
    /// By currency, whenever it came.
    set_aside: BTreeMap<String, Total>,
}

pub(super) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    let (frame, merchant) = (visit.frame(), visit.merchant()?);
    let today = ALGIERS.to_datetime(merchant.database.now()).date();
    let books = match visit.payments() {
        Ok(payments) => Some(Books::read(payments, today, &frame).await?),
        Err(_) => None,
    };
    let alerts = alerts::all(merchant, &frame).await?;
    Ok(page::render(
        StatusCode::OK,
        &TodayPage {
            frame,
            date: dates::day(today),
            alerts,
            books,
        },
    ))
}

impl Books {
    async fn read(payments: &Payments, today: Date, frame: &Frame<'_>) -> Result<Self, Failure> {
        let period = Period::new(today - (DAYS - 1).days(), today)?;
        let mut days = payments.journal_days(period).await?;
        days.retain(|day| day.sums.has_takings());
        let on = |day: Date| in_dinars(days.iter().filter(|totals| totals.day == day));
        let series: Vec<_> = period
            .first()
            .series(1.day())
            .take_while(|day| *day <= today)
            .map(|day| (day, on(day)))
            .collect();
        Ok(Self {
            today: on(today),
            period: in_dinars(days.iter()),
            chart: Chart::new(&series, frame),
            refusals: payments.refusals(period).await?,
            set_aside: payments.set_aside_totals().await?,
            latest: payments
                .list(&Filter::default(), None, LATEST_PAYMENTS)
                .await?
                .payments,
            days,
        })
    }

    fn refused_cards(&self) -> u64 {
        self.refusals.iter().map(|(_, count)| count).sum()
    }
}

/// The sums of those days that are in [`CURRENCY`].
fn in_dinars<'a>(days: impl Iterator<Item = &'a JournalDay>) -> Sums {
    let days = days.filter(|day| day.currency == CURRENCY.as_str());
    days.map(|day| day.sums).sum()
}
