//! Opening the service for a command that works on what it has stored.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use satim_inbox::Database;

use crate::cli::logs;
use crate::service::format::Format;
use crate::service::{Merchant, Service};
use crate::settings::Settings;

/// What `--config` and `--merchant` chose.
pub(super) struct Target {
    pub config: PathBuf,
    /// None for the merchant of the settings file.
    pub merchant: Option<String>,
}

/// As [`with_service`], for a command that works on one merchant.
pub(super) async fn with_merchant<T>(
    target: &Target,
    work: impl AsyncFnOnce(&Service, &Merchant) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    with_service(&target.config, async |service| {
        let merchant = service.chosen_merchant(target.merchant.as_deref()).await?;
        work(service, &merchant).await
    })
    .await
}

/// Does `work` on the service's database, and closes it.
pub(super) async fn with_service<T>(
    config: &Path,
    work: impl AsyncFnOnce(&Service) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let settings = Settings::load(config)?;
    ensure_present(&settings)?;
    work_on(settings, work).await
}

/// As [`with_service`], for a command that may come before the first `satim serve`.
pub(super) async fn with_new_or_existing<T>(
    config: &Path,
    work: impl AsyncFnOnce(&Service) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    work_on(Settings::load(config)?, work).await
}

async fn work_on<T>(
    settings: Settings,
    work: impl AsyncFnOnce(&Service) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    logs::start(logs::WARNINGS);
    ensure_no_earlier_release_runs(&settings).await?;
    let service = Service::open(settings).await?;
    let result = work(&service).await;
    service.database.close().await;
    result
}

/// Does `work` on the database, which may be sealed or of an earlier format, and stays so.
pub(super) async fn as_it_is<T>(
    settings: &Settings,
    work: impl AsyncFnOnce(&Database) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let database = Database::open_as_it_is(settings.database.expose(), settings.scope()?).await;
    let database = database.context("cannot open the database")?;
    let result = work(&database).await;
    database.close().await;
    result
}

/// Opening the service migrates the database, which would stop that release.
async fn ensure_no_earlier_release_runs(settings: &Settings) -> anyhow::Result<()> {
    let format = async |database: &Database| Ok(Format::of(database).await?);
    if ensure_present(settings).is_ok() && as_it_is(settings, format).await?.is_earlier() {
        let alone = Database::open_alone(settings.database.expose(), settings.scope()?).await?;
        let alone = alone.context(
            "this command would migrate the database, which an earlier release seems to be using. \
             Stop that release, and start this one with `satim serve`. Nothing was changed",
        )?;
        alone.close().await;
    }
    Ok(())
}

/// Opening would create the file, and a wrong path would pass for a shop with no payments.
pub(super) fn ensure_present(settings: &Settings) -> anyhow::Result<()> {
    if let Some(file) = settings.database.sqlite_file() {
        let is_missing = matches!(file.try_exists(), Ok(false));
        ensure!(
            !is_missing,
            "there is no database at {}: `satim serve` creates it",
            file.display()
        );
    }
    Ok(())
}
