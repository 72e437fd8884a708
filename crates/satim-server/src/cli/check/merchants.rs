//! The merchants that the database holds.

use std::path::Path;

use satim_inbox::with_causes;

use super::settings::NO_API_KEY;
use super::{Report, start, state};
use crate::cli::existing;
use crate::cli::layout::{count, printable};
use crate::service::keys::{self, Key};
use crate::service::{LostKey, Refusal, Service};

/// More than this many probably share one cause.
const MOST_NAMED: usize = 10;
const MENDING: &str = "Mend its settings in the console, or with `satim merchants apply`. The other merchants are not affected.";

/// Calls no gateway, so it stays quick with many merchants.
pub(super) async fn check_all(service: &Service, report: &mut Report) -> anyhow::Result<()> {
    let stored = service.listing().stored().count();
    let keys = keys::list((&service.database).into()).await?;
    if stored > 0 || keys.iter().any(Key::is_active) {
        report.withdraw(NO_API_KEY);
    }
    if stored == 0 {
        return Ok(());
    }
    let unopenable = service.unopenable_merchants().await;
    let held = format!("the database holds {}", count(stored as u64, "merchant"));
    if unopenable.is_empty() {
        let detail = format!("{held}; `satim check --merchant NAME` tests the credentials of one");
        report.pass("merchants", detail);
        return Ok(());
    }
    let detail = format!("{held}, and {} cannot be opened", unopenable.len());
    report.fail("merchants", detail, MENDING);
    for (name, error) in unopenable.iter().take(MOST_NAMED) {
        let cause = printable(&with_causes(error.as_ref())).to_string();
        let advice = format!("Then run `satim check --merchant {name}`.");
        report.fail("merchants", format!("{name}: {cause}"), advice);
    }
    Ok(())
}

pub(super) async fn check_one(name: &str, config: &Path, report: &mut Report) {
    let examine = async |service: &Service| {
        let merchant = match service.chosen_merchant(Some(name)).await {
            Ok(merchant) => merchant,
            Err(error) => {
                let advice = match error.is::<Refusal>() {
                    true => "Check the name after --merchant.",
                    false => MENDING,
                };
                report.fail("merchant", with_causes(error.as_ref()), advice);
                return Ok(());
            }
        };
        if merchant.is_suspended {
            let detail = format!("{name} is suspended, and takes no new payment");
            let advice = format!("`satim merchants resume {name}` ends that.");
            report.warn("merchant", detail, advice);
        } else {
            let environment = merchant.settings.environment;
            report.pass(
                "merchant",
                format!("{name}, for the {environment} environment"),
            );
        }
        report.include(service.check_secrets(&merchant).await?);
        super::check_payments(&merchant.settings, report).await;
        state::check_merchant(&merchant, report).await
    };
    match existing::with_service(config, examine).await {
        Ok(()) => {}
        Err(error) if error.is::<LostKey>() => start::cannot_start(&error, report),
        Err(error) => report.fail(
            "service",
            with_causes(error.as_ref()),
            "Run `satim check` without --merchant: it says how to mend this.",
        ),
    }
}
