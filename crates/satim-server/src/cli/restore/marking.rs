//! Marking every merchant of a backup as restored, in one run (M9).

use std::path::Path;

use futures_util::{StreamExt, stream};
use satim_inbox::with_causes;

use super::replaced::Replaced;
use super::report::{OfMerchant, Report};
use crate::service::merchants::Record;
use crate::service::{Service, tables};

const MERCHANTS_AT_ONCE: usize = 4;

pub(super) async fn mark(
    service: &Service,
    replaced: Option<&Path>,
    config: &Path,
) -> anyhow::Result<Report> {
    service.note_restore().await?;
    let mut report = Report {
        unknown_operations: service.home().mark_restored().await?,
        ..Report::default()
    };
    tables::after_restore(&service.database).await?;
    let replaced = match replaced {
        Some(path) => match Replaced::open(path, config).await {
            Ok(replaced) => Some(replaced),
            Err(error) => {
                note_unreadable(service, &error, &mut report);
                None
            }
        },
        None => None,
    };
    let marked = mark_with(
        service,
        replaced.as_ref().map(|it| &it.service),
        &mut report,
    )
    .await;
    if let Some(replaced) = replaced {
        replaced.close().await;
    }
    marked.map(|()| report)
}

async fn mark_with(
    service: &Service,
    replaced: Option<&Service>,
    report: &mut Report,
) -> anyhow::Result<()> {
    if let Ok(payments) = service.home().payments() {
        if let Some(replaced) = replaced
            && let Err(error) = payments.recover_from(replaced.home().payments()?).await
        {
            note_unreadable(service, &error.into(), report);
        }
        report.recovery = payments.recovery().await?;
    }

    let listing = service.listing();
    let marking = stream::iter(listing.stored()).map(async |record| {
        let mut marked = OfMerchant {
            name: record.name.clone(),
            ..OfMerchant::default()
        };
        if let Err(error) = mark_merchant(service, record, replaced, &mut marked).await {
            marked.error = Some(with_causes(error.as_ref()));
        }
        marked
    });
    report.merchants = marking.buffered(MERCHANTS_AT_ONCE).collect().await;
    report.unknown_operations += report
        .merchants
        .iter()
        .map(|it| it.unknown_operations)
        .sum::<u64>();
    report.missing_merchants = replaced
        .map(|it| service.merchants_lost_with(it))
        .unwrap_or_default();
    report.warnings = service.take_access_away_again(replaced).await?;
    Ok(())
}

/// One that fails here is marked when it is next opened, before anything is done for it.
async fn mark_merchant(
    service: &Service,
    record: &Record,
    replaced: Option<&Service>,
    marked: &mut OfMerchant,
) -> anyhow::Result<()> {
    let merchant = service.open_apart(record).await?;
    marked.unknown_operations = merchant.mark_restored().await?;
    let payments = merchant.payments()?;
    if let Some(replaced) = replaced
        && let Some(theirs) = Service::namesake_in(record, replaced)
    {
        let taken = async {
            anyhow::Ok(
                payments
                    .recover_from(replaced.open_apart(&theirs).await?.payments()?)
                    .await?,
            )
        };
        marked.previous_database_error = taken.await.err().map(|it| with_causes(it.as_ref()));
    }
    marked.recovery = payments.recovery().await?;
    Ok(())
}

/// An inbox alone has no orders to lose.
fn note_unreadable(service: &Service, error: &anyhow::Error, report: &mut Report) {
    if service.home().gateway.is_some() || service.listing().has_stored() {
        let cause = with_causes(error.as_ref());
        tracing::warn!(
            cause,
            "the replaced database could not be read, so lost orders can only be found at the gateway"
        );
        report.previous_database_error = Some(cause);
    }
}
