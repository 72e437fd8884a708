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
use satim_payments::{ALGIERS, DayTotals, Filter, Payment, Payments, Period, Total};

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
    today: Takings,
    period: Takings,
    chart: Chart,
    days: Vec<DayTotals>,
    refusals: Vec<(RefusalCause, u64)>,
    latest: Vec<Payment>,
    /// By currency, whenever it came.
    set_aside: BTreeMap<String, Total>,
}

/// In centimes of [`CURRENCY`].
#[derive(Default)]
struct Takings {
    payments: u64,
    captured: u64,
    refunded: u64,
    net: u64,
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
        let days = payments.day_totals(period).await?;
        let on = |day: Date| Takings::of(days.iter().filter(|totals| totals.day == day));
        let series: Vec<_> = period
            .first()
            .series(1.day())
            .take_while(|day| *day <= today)
            .map(|day| (day, on(day)))
            .collect();
        Ok(Self {
            today: on(today),
            period: Takings::of(days.iter()),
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

impl Takings {
    fn of<'a>(days: impl Iterator<Item = &'a DayTotals>) -> Self {
        days.filter(|day| day.currency == CURRENCY)
            .fold(Self::default(), |sum, day| Self {
                payments: sum.payments + day.payments_taken(),
                captured: sum.captured + day.captured.centimes(),
                refunded: sum.refunded + day.refunded.centimes(),
                net: sum.net + day.net.centimes(),
            })
    }
}
