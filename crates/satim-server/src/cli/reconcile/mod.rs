mod report;
mod search;

use std::pin::pin;
use std::process::ExitCode;

use anyhow::ensure;
use futures_util::{Stream, TryStreamExt};
use indicatif::{ProgressBar, ProgressStyle};
use jiff::{SignedDuration, Timestamp, ToSpan};
use satim_payments::{ALGIERS, Period, Reconciled};

use self::report::{Difference, Report};
use super::period::Bounds;
use super::{Output, existing, output, worker};
use crate::service::{Merchant, Service};

/// As long as the service itself keeps reading a paid order.
const DEFAULT_DAYS: i64 = 31;

/// Read a period's orders again, mend the books, and list each difference
///
/// The period is whole days in Algiers: by default, the 31 that end today. It works whether or
/// not the service is running. After a restore, it first waits for the search for lost orders. It
/// exits with 1 if that search is not over, or if anything is left for a person.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  satim reconcile
  satim reconcile --from 2027-01-01 --to 2027-01-31 --json")]
pub(super) struct Arguments {
    #[command(flatten)]
    bounds: Bounds,
}

pub(super) async fn run(
    arguments: Arguments,
    target: &existing::Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let bounds = arguments.bounds.in_order()?;
    let report = existing::with_merchant(target, async |service, merchant| {
        if target.merchant.is_none() && service.listing().has_stored() {
            output::warn(format_args!(
                "this reconciles {} alone: for each of the others in `satim merchants list`, add --merchant NAME",
                service.name()
            ));
        }
        reconcile(service, merchant, &bounds).await
    })
    .await?;
    output.print(&report, report.text(target.merchant.as_deref()))?;
    Ok(if report.is_all_settled() {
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

async fn reconcile(
    service: &Service,
    merchant: &Merchant,
    bounds: &Bounds,
) -> anyhow::Result<Report> {
    let gateway = merchant.gateway()?;
    let payments = &gateway.payments;
    let period = whole_days(bounds, payments.now())?;
    // It is made before the worker starts, so that what the worker mends counts as mended.
    let reconciling = payments.reconcile(period);
    let (searched, (read, differences)) = worker::beside(service, merchant, async {
        let searched = search::wait(gateway).await?;
        let total = payments.count_to_reconcile(period).await?;
        Ok((searched, read_again(reconciling, total).await?))
    })
    .await?;
    Ok(Report {
        from: period.first(),
        to: period.last(),
        payments: read,
        differences,
        days: payments.day_totals(period).await?,
        orders_found: searched.orders_found,
        // A search that ended during the reading may have found orders that were not read.
        recovery: payments.recovery().await?.or(searched.unfinished),
        set_aside: payments.set_aside_totals().await?,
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
