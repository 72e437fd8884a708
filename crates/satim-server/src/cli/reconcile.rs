use std::path::Path;
use std::pin::pin;
use std::process::ExitCode;

use anyhow::ensure;
use futures_util::{Stream, TryStreamExt};
use indicatif::{ProgressBar, ProgressStyle};
use jiff::civil::Date;
use jiff::{SignedDuration, Timestamp, ToSpan};
use satim_payments::{ALGIERS, DayTotals, FindingKind, PaymentId, Period, Reconciled};
use serde::Serialize;
use tokio_util::sync::CancellationToken;

use super::layout::{Table, count};
use super::period::Bounds;
use super::{Output, existing, signals};
use crate::service::Service;

/// As long as the service itself keeps reading a paid order.
const DEFAULT_DAYS: i64 = 31;

/// Read a period's orders again, mend the books, and list each difference
///
/// The period is whole days in Algiers: by default, the 31 that end today. It works whether or
/// not the service is running. It exits with 1 if anything is left for a person.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  satim reconcile
  satim reconcile --from 2027-01-01 --to 2027-01-31 --json")]
pub(super) struct Arguments {
    #[command(flatten)]
    bounds: Bounds,
}

#[derive(Serialize)]
struct Report {
    from: Date,
    to: Date,
    /// How many payments were read.
    payments: u64,
    differences: Vec<Difference>,
    days: Vec<DayTotals>,
}

#[derive(Serialize)]
struct Difference {
    payment: PaymentId,
    reference: String,
    kind: FindingKind,
    detail: String,
    needs_a_person: bool,
}

pub(super) async fn run(
    arguments: Arguments,
    config: &Path,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let bounds = arguments.bounds.in_order()?;
    let report =
        existing::with_service(config, async |service| reconcile(service, &bounds).await).await?;
    output.print(&report, report.text())?;
    Ok(if report.left_for_a_person() == 0 {
        ExitCode::SUCCESS
    } else {
        ExitCode::FAILURE
    })
}

fn whole_days(bounds: &Bounds, now: Timestamp) -> anyhow::Result<Period> {
    let day = |moment| ALGIERS.to_datetime(moment).date();
    let last = day(bounds.to.map_or(Ok(now), |end| {
        end.checked_sub(SignedDuration::from_nanos(1))
    })?);
    let first = bounds
        .from
        .map_or_else(|| last.saturating_sub((DEFAULT_DAYS - 1).days()), day);
    ensure!(first <= last, "--from must not be after today");
    Ok(Period::new(first, last)?)
}

async fn reconcile(service: &Service, bounds: &Bounds) -> anyhow::Result<Report> {
    let payments = service.payments()?;
    let period = whole_days(bounds, payments.now())?;
    let total = payments.count_to_reconcile(period).await?;
    let reconciling = payments.reconcile(period);
    let interrupted = signals::stop_requested()?;

    // Only a payment's own job reads the gateway, and the service may be down.
    let finished = CancellationToken::new();
    let worker = payments.register_job(service.idle_worker()?)?;
    let worker = tokio::spawn(worker.run(finished.clone().cancelled_owned()));
    let read = tokio::select! {
        read = read_again(reconciling, total) => read,
        () = interrupted => Err(anyhow::anyhow!("interrupted; what was mended so far stays mended")),
    };
    // The worker may be sending a refund, which must get its answer.
    finished.cancel();
    worker.await?;

    let (read, differences) = read?;
    let days = payments.day_totals(period).await?;
    Ok(Report {
        from: period.first(),
        to: period.last(),
        payments: read,
        differences,
        days,
    })
}

async fn read_again(
    reconciling: impl Stream<Item = Result<Reconciled, satim_payments::Error>>,
    total: u64,
) -> anyhow::Result<(u64, Vec<Difference>)> {
    let style =
        ProgressStyle::with_template("Reading the gateway {wide_bar} {pos}/{len}, {eta} left")?;
    let progress = ProgressBar::new(total).with_style(style);
    let mut differences = Vec::new();
    let mut reconciling = pin!(reconciling);
    while let Some(Reconciled {
        payment, findings, ..
    }) = reconciling.try_next().await?
    {
        differences.extend(findings.into_iter().map(|finding| Difference {
            payment: payment.id.clone(),
            reference: payment.reference.clone(),
            needs_a_person: finding.needs_a_person(),
            kind: finding.kind,
            detail: finding.detail,
        }));
        progress.inc(1);
    }
    progress.finish_and_clear();
    differences.sort_by_cached_key(|difference| {
        (difference.needs_a_person, difference.payment.to_string())
    });
    Ok((progress.position(), differences))
}

impl Report {
    fn left_for_a_person(&self) -> usize {
        self.differences
            .iter()
            .filter(|difference| difference.needs_a_person)
            .count()
    }

    fn text(&self) -> String {
        let mut parts = vec![format!(
            "Read {} from {} to {}.",
            count(self.payments, "payment"),
            self.from,
            self.to
        )];
        let mut differences = Table::headed(&["PAYMENT", "REFERENCE", "FOUND", "DETAIL"]);
        for Difference {
            payment,
            reference,
            kind,
            detail,
            ..
        } in &self.differences
        {
            differences.row(&[payment, reference, kind, detail]);
        }
        parts.extend((!self.differences.is_empty()).then(|| differences.to_string()));

        let mut days = Table::headed(&[
            "DAY (ALGIERS)",
            "CURRENCY",
            ">PAYMENTS",
            ">CAPTURED",
            ">REFUNDED",
            ">NET",
        ]);
        for DayTotals {
            day,
            currency,
            payments,
            captured,
            refunded,
            net,
            ..
        } in &self.days
        {
            days.row(&[day, currency, payments, captured, refunded, net]);
        }
        parts.extend((!self.days.is_empty()).then(|| days.to_string()));

        let left = self.left_for_a_person();
        parts.push(match (self.differences.len() - left, left) {
            (0, 0) => "The books match the gateway.".into(),
            (mended, 0) => format!("{mended} mended. The books now match the gateway."),
            (mended, left) => format!(
                "{mended} mended, {left} left for a person. `satim payments show ID` tells more."
            ),
        });
        parts.join("\n\n")
    }
}
