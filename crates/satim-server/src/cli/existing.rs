//! Opening the service for a command that works on what it has stored.

use std::path::Path;

use anyhow::ensure;

use crate::cli::logs;
use crate::service::Service;
use crate::settings::Settings;

/// Does `work` on the service's database, and closes it.
pub(super) async fn with_service<T>(
    config: &Path,
    work: impl AsyncFnOnce(&Service) -> anyhow::Result<T>,
) -> anyhow::Result<T> {
    let settings = Settings::load(config)?;
    ensure_present(&settings)?;
    logs::start(logs::WARNINGS);
    let service = Service::open(settings).await?;
    let result = work(&service).await;
    service.database.close().await;
    result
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
