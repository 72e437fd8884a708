//! A first look at the database, which leaves it as it is. An earlier release may be serving it.

use satim_inbox::Database;

use super::{Report, state};
use crate::cli::existing;
use crate::service::format::Format;
use crate::settings::Settings;

const UPGRADING: &str = "Make a backup, stop every instance of the earlier release, and start this one: `satim serve` migrates it.\n\
                         Then check again, because what the database holds could not be checked.";

pub(super) enum Stored {
    /// The service can open it without changing its tables.
    Current,
    /// It has none of our tables, and stays fit for `satim database copy`.
    Blank,
    Earlier,
    /// It has been reported, and nothing more can be checked.
    Sealed,
}

pub(super) async fn look(settings: &Settings, report: &mut Report) -> anyhow::Result<Stored> {
    existing::as_it_is(settings, async |database| {
        if let Some(seal) = database.seal().await? {
            let advice = "The service will not start on this database.";
            report.fail("database", seal, advice);
            return Ok(Stored::Sealed);
        }
        let format = Format::of(database).await?;
        if format.is_current() {
            return Ok(Stored::Current);
        }
        try_to_make_a_table(database).await?;
        state::clock(database, report).await?;
        if format.is_blank() {
            return Ok(Stored::Blank);
        }
        let detail = "a migration is waiting: the database is in an earlier stored format, and was left as it is";
        report.warn("migration", detail, UPGRADING);
        Ok(Stored::Earlier)
    })
    .await
}

/// Whether a stored merchant can be looked for. Any other fault is reported by that search.
pub(super) async fn can_hold_merchants(settings: &Settings, report: &mut Report) -> bool {
    if existing::ensure_present(settings).is_err() {
        return true;
    }
    match existing::as_it_is(settings, async |database| Ok(Format::of(database).await?)).await {
        Ok(format) if !format.is_current() => {
            let detail = "a migration is waiting, so no stored merchant can be checked";
            report.fail("service", detail, UPGRADING);
            false
        }
        _ => true,
    }
}

/// A migration needs this right. The transaction is rolled back.
async fn try_to_make_a_table(database: &Database) -> satim_inbox::Result<()> {
    let mut tx = database.begin().await?;
    let create = tx.query("CREATE TABLE server_trial (id BIGINT)");
    create.execute().await.map(drop)
}
