//! What only the open database can tell: its room for a write, its clock, the terminals that have
//! used it, and any search for lost orders.

use jiff::SignedDuration;
use satim_inbox::{Database, Engine};
use satim_payments::Recovery;

use super::{Report, merchants};
use crate::cli::recovery;
use crate::service::{Merchant, Service, terminals};

const HARMLESS_DIFFERENCE: SignedDuration = SignedDuration::from_secs(5);

pub(super) async fn check(service: &Service, report: &mut Report) -> anyhow::Result<()> {
    service.database.ping().await?;
    for other in terminals::unannounced(&service.home()).await? {
        report.fail("terminal", &other, other.advice());
    }
    clock(&service.database, report).await?;
    if service.settings.operators.is_empty() && service.has_stored_people().await? {
        super::settings::check_proxy(&service.settings, report);
    }
    merchants::check_all(service, report).await?;
    check_merchant(&service.home(), report).await
}

pub(super) async fn check_merchant(merchant: &Merchant, report: &mut Report) -> anyhow::Result<()> {
    if let Ok(payments) = merchant.payments()
        && let Some(recovery) = payments.recovery().await?
    {
        search(&recovery, report);
    }
    Ok(())
}

pub(super) async fn clock(database: &Database, report: &mut Report) -> anyhow::Result<()> {
    // SQLite has no clock of its own to compare with.
    if database.engine() == Engine::Sqlite {
        return Ok(());
    }
    let difference = database.clock_difference().await?;
    if difference.abs() <= HARMLESS_DIFFERENCE {
        report.pass("clock", "this machine's clock agrees with the database's");
        return Ok(());
    }
    let side = if difference.is_positive() {
        "ahead of"
    } else {
        "behind"
    };
    report.warn(
        "clock",
        format!(
            "this machine's clock is {:.0} seconds {side} the database's",
            difference.abs().as_secs_f64()
        ),
        "Turn on time synchronisation (NTP) on both machines.\n\
         The service follows the database's clock: if that is the wrong one, shops may refuse its signatures.",
    );
    Ok(())
}

fn search(recovery: &Recovery, report: &mut Report) {
    let detail = format!(
        "no customer can start paying: {}",
        recovery::state(recovery)
    );
    match recovery.obstacle {
        Some(_) => report.fail("recovery", detail, recovery::advice(recovery)),
        None => report.warn("recovery", detail, recovery::advice(recovery)),
    }
}
