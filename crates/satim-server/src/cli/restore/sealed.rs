//! Restoring a database that `satim database copy` has sealed, while its copy may be serving.

use std::path::Path;

use anyhow::{Context, bail, ensure};
use satim_inbox::{Database, Side};

use super::{Report, marking, owners};
use crate::cli::existing;
use crate::service::{Service, copying};
use crate::settings::Settings;

/// A backup from before the copy has no seal, so restoring it here would take this one away.
pub(super) async fn refuse(settings: &Settings) -> anyhow::Result<()> {
    if existing::ensure_present(settings).is_err() {
        return Ok(());
    }
    // A database that cannot be read is what a backup is for.
    match existing::as_it_is(settings, async |database| Ok(database.seal().await?)).await {
        Ok(Some(seal)) if seal.side == Side::Source => bail!(
            "{seal}. If the copy is lost, or will never be served again, run `satim restore --abandon-copy`"
        ),
        Ok(Some(seal)) => bail!("{seal}"),
        Ok(None) | Err(_) => Ok(()),
    }
}

/// Treats the database as a backup, since the copy may have sent its refunds. The seal goes last,
/// so that neither a failure nor a kill leaves those refunds where a service would send them again.
pub(super) async fn take_back(settings: Settings, config: &Path) -> anyhow::Result<Report> {
    existing::ensure_present(&settings)?;
    let database = Database::open_as_it_is(settings.database.expose(), settings.scope()?).await;
    let database = database.context("cannot open the database")?;
    let report = async {
        let seal = (database.seal().await?).context(
            "this database is not sealed. To mark it as restored, leave out --abandon-copy",
        )?;
        ensure!(seal.side == Side::Source, "{seal}");
        (mark_and_unseal(&database, settings, config).await)
            .context("the database is still sealed, and the same command can be run again")
    };
    let report = report.await;
    database.close().await;
    report
}

async fn mark_and_unseal(
    database: &Database,
    settings: Settings,
    config: &Path,
) -> anyhow::Result<Report> {
    owners::ensure_ours(database, &settings).await?;
    copying::lift_guards(database).await?;
    (database.migrate("inbox_migrations", satim_inbox::MIGRATIONS)).await?;
    let service = Service::open_on(settings, database.clone()).await?;
    let report = marking::mark(&service, None, config).await?;
    copying::unseal(database).await?;
    Ok(report)
}
