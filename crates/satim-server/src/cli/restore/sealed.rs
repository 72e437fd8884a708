//! Restoring a database that `satim database copy` has sealed, while its copy may be serving.

use anyhow::{Context, bail, ensure};
use satim_inbox::{Database, Side};

use crate::cli::existing;
use crate::service::copying;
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

/// The database is then a backup like any other: the copy may have sent its refunds.
pub(super) async fn take_back(settings: &Settings) -> anyhow::Result<()> {
    existing::ensure_present(settings)?;
    existing::as_it_is(settings, async |database: &Database| {
        let seal = (database.seal().await?).context(
            "this database is not sealed. To mark it as restored, leave out --abandon-copy",
        )?;
        ensure!(seal.side == Side::Source, "{seal}");
        copying::unseal(database).await
    })
    .await
}
