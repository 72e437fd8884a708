//! The results sheet for the bank.

use jiff::Timestamp;
use satim_payments::ALGIERS;
use satim_receipt::Report;

use super::progress::Progress;
use super::{plan, scenarios};
use crate::notices::receipt::printed_language;
use crate::settings::Settings;
use crate::text::i18n::Translator;

pub(super) fn draw(
    progress: &Progress,
    settings: &Settings,
    texts: Translator,
) -> anyhow::Result<Vec<u8>> {
    let text = |key: &str| texts.get(&format!("certify-{key}"));
    let standings: Vec<_> = plan::scenarios()
        .map(|(name, _)| progress.standing(name))
        .collect();
    let count = |wanted: &str| standings.iter().filter(|it| **it == wanted).count();
    let (passed, failed) = (count("passed"), count("failed"));
    let [passed_text, failed_text, left] =
        [passed, failed, standings.len() - passed - failed].map(|it| it.to_string());
    let tally = [
        ("passed", &*passed_text),
        ("failed", &failed_text),
        ("left", &left),
    ];

    let mut report = Report::new(
        printed_language(texts.language()),
        &settings.shop.name,
        text("title"),
    )
    .color(settings.shop.color.rgb())
    .fact(text("gateway"), &progress.base_url)
    .fact(text("written"), time(Timestamp::now(), " "))
    .fact(text("scenarios"), texts.with("certify-tally", &tally))
    .note(text("note"));
    if !progress.is_test_platform() {
        // At both ends, since the sheet has two pages.
        report = report.warning(text("rehearsal")).note(text("rehearsal"));
    }
    if passed < standings.len() {
        report = report.warning(text("incomplete"));
    }
    for heading in ["scenario", "expected", "seen", "result", "order", "time"] {
        report = report.column(text(&format!("column-{heading}")));
    }

    for ((name, scenario), standing) in plan::scenarios().zip(standings) {
        let record = progress.records.get(name);
        let mut result = text(standing);
        if let Some(failures @ 1..) = record.map(|it| it.earlier_failures) {
            let earlier = texts.with(
                "certify-earlier-failures",
                &[("count", &failures.to_string())],
            );
            result = format!("{result}\n{earlier}");
        }
        let mut cells = [String::new(), String::new(), String::new()];
        if let Some(verdict) = record.and_then(|it| it.verdict.as_ref()) {
            let order = format!("{}\n{}", verdict.order_id, verdict.order_number);
            cells = [
                verdict.seen(texts).join("\n"),
                order,
                time(verdict.at, "\n"),
            ];
        }
        let [seen, order, at] = cells;
        let row = [
            scenarios::title(name, texts),
            scenario.expected(texts),
            seen,
            result,
            order,
            at,
        ];
        report = match standing {
            "failed" => report.bold_row(row),
            _ => report.row(row),
        };
    }
    Ok(report.to_pdf()?)
}

fn time(moment: Timestamp, gap: &str) -> String {
    let time = ALGIERS.to_datetime(moment);
    format!("{}{gap}{}", time.strftime("%d/%m/%Y"), time.strftime("%T"))
}
