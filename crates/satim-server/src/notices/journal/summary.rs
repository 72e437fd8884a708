//! One month on one page.

use std::collections::BTreeMap;

use satim::Currency;
use satim_payments::{JournalDay, Payments, Period, Sums};
use satim_receipt::Report;

use crate::notices::receipt::{Pdf, Receipts, printed_language};
use crate::settings::Settings;
use crate::text::i18n::Translator;
use crate::text::{dates, money};

const CURRENCY: &str = Currency::Dzd.as_str();
const FIGURES: [&str; 6] = ["count", "paid", "refunded", "reversed", "net", "set-aside"];

pub(crate) async fn summary(
    payments: &Payments,
    month: Period,
    (settings, press): (&Settings, &Receipts),
    t: Translator<'_>,
) -> anyhow::Result<Pdf> {
    let shop = &settings.shop;
    let is_over = payments.now() >= month.end();
    let days = payments.journal_days(month).await?;
    let title = t.with(
        "console-summary-title",
        &[("month", &dates::month_name(month.first(), t))],
    );
    let mut report =
        Report::new(printed_language(t.language()), &shop.name, title).color(shop.color.rgb());
    if !settings.is_live() {
        report = report.warning(t.get("console-summary-test"));
    }
    if !is_over {
        report = report.warning(t.get("console-summary-not-over"));
    }
    let report =
        with_days(with_totals(report, &days, t), &days, t).note(t.get("console-summary-note"));
    let name = format!("summary-{}.pdf", month.first().strftime("%Y-%m"));
    press.print(name, move || report.to_pdf()).await
}

fn with_totals(mut report: Report, days: &[JournalDay], t: Translator) -> Report {
    let mut currencies = BTreeMap::<_, Sums>::new();
    for day in days {
        *currencies.entry(day.currency.as_str()).or_default() += day.sums;
    }
    let sum =
        |centimes: i64, currency| format!("{} {currency}", money::figure(centimes, t.language()));
    let dinars = currencies.remove(CURRENCY).unwrap_or_default();
    report = report.fact(
        t.get("console-summary-net-total"),
        sum(dinars.net(), CURRENCY),
    );
    if dinars.set_aside != 0 {
        let all = dinars.net() + dinars.set_aside;
        report = report.fact(t.get("console-summary-with-set-aside"), sum(all, CURRENCY));
    }
    let others = currencies
        .iter()
        .map(|(currency, it)| sum(it.net() + it.set_aside, currency));
    match currencies.is_empty() {
        true => report,
        false => report.fact(
            t.get("console-summary-other-currencies"),
            Vec::from_iter(others).join(" · "),
        ),
    }
}

fn with_days(mut report: Report, days: &[JournalDay], t: Translator) -> Report {
    report = report.column(t.get("console-date"));
    for name in FIGURES {
        report = report.figures(t.get(&format!("console-summary-{name}")));
    }
    let row = |label: String, sums: Sums| {
        let count = money::number(sums.payments.unsigned_abs(), t.language());
        let figures = [
            sums.paid,
            sums.refunded,
            sums.reversed,
            sums.net(),
            sums.set_aside,
        ];
        [label, count]
            .into_iter()
            .chain(figures.map(|it| money::figure(it, t.language())))
    };
    let days = days.iter().filter(|day| day.currency == CURRENCY);
    for day in days.clone() {
        report = report.row(row(dates::day(day.day), day.sums));
    }
    report.bold_row(row(
        t.get("console-summary-total"),
        days.map(|day| day.sums).sum(),
    ))
}
