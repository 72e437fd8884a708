//! All merchants on one page, for administrators. Those that need a person come first.

mod line;
pub(super) mod suspension;

use std::cmp::Reverse;

use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use satim::Currency;
use satim_payments::folded;

use self::line::{Line, Sum};
use super::PAGE_SIZE;
use super::failure::Answer;
use super::frame::{Frame, Notice};
use super::jobs::FAILING_AFTER;
use super::visit::{Visit, with_query};
use crate::web::page;

/// Currencies are never added up. A merchant's own first page has the others.
const CURRENCY: Currency = Currency::Dzd;

#[derive(Template)]
#[template(path = "console/merchants.html")]
struct MerchantsPage<'a> {
    frame: Frame<'a>,
    notice: Option<Notice>,
    totals: Totals,
    lines: Vec<Line>,
    /// From 1.
    number: usize,
    pages: usize,
}

/// Of all merchants, whatever was searched for.
#[derive(Default)]
struct Totals {
    merchants: u64,
    suspended: u64,
    in_need: u64,
    today: Sum,
    period: Sum,
}

pub(super) async fn show(Extension(visit): Extension<Visit>) -> Answer {
    let (frame, service) = (visit.frame(), &visit.console.service);
    let standings = service.standings(service.database.now() - FAILING_AFTER);
    let lines = standings.await?.into_iter();
    let mut lines = Vec::from_iter(lines.map(|standing| Line::new(standing, &frame)));
    // An agency's settings file often describes no shop.
    let is_a_shop = !frame.is_vacant_home();
    lines.retain(|it| !it.standing.is_home || is_a_shop || it.urgency() > 0 || it.period.net > 0);
    let totals = Totals::of(&lines);

    let wanted = folded(visit.field("search"));
    lines.retain(|it| {
        let names = [&it.standing.name, &it.standing.title];
        names.into_iter().any(|name| folded(name).contains(&wanted))
    });
    lines.sort_by_key(|line| Reverse(line.urgency()));
    let pages = lines.len().div_ceil(PAGE_SIZE).max(1);
    let number = visit.parsed("page")?.unwrap_or(1).clamp(1, pages);
    let shown = lines.into_iter().skip((number - 1) * PAGE_SIZE);
    let page = MerchantsPage {
        notice: frame.notice(&[("suspended", "wait"), ("resumed", "good")]),
        frame,
        totals,
        lines: shown.take(PAGE_SIZE).collect(),
        number,
        pages,
    };
    Ok(page::render(StatusCode::OK, &page))
}

impl MerchantsPage<'_> {
    /// The page that is `step` pages away, under the present search.
    fn page_at(&self, step: isize) -> String {
        let (visit, number) = (self.frame.visit, self.number.saturating_add_signed(step));
        let fields = [
            ("search", visit.field("search")),
            ("page", &number.to_string()),
        ];
        with_query(&format!("{}/merchants", visit.console.root), fields)
    }

    fn position(&self) -> String {
        let (page, pages) = (self.number.to_string(), self.pages.to_string());
        (self.frame.t).with("console-page-of", &[("page", &page), ("pages", &pages)])
    }
}

impl Totals {
    fn of(lines: &[Line]) -> Self {
        let mut totals = Self::default();
        for line in lines {
            totals.merchants += 1;
            totals.suspended += u64::from(line.standing.is_suspended);
            totals.in_need += u64::from(!line.needs.is_empty());
            totals.today.add(&line.today);
            totals.period.add(&line.period);
        }
        totals
    }
}
