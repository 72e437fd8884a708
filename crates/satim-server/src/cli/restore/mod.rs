mod swap;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use serde_json::json;

use super::layout::count;
use super::{Output, existing};
use crate::service::Service;
use crate::settings::Settings;
use crate::tables;

/// Make a backup safe to serve from. Stop every instance first
///
/// With FILE, that SQLite backup takes the database's place, and the present one is kept beside it.
/// Without, you have put the backup back yourself, as with pg_restore.
///
/// Refunds, captures and reversals that were open in the backup may have been sent since. They
/// become unknown, so that none is sent twice. Every operator is logged out.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  satim restore /var/backups/satim/2027-01-15-0300.db
  pg_restore --clean --if-exists --single-transaction --dbname satim satim.dump && satim restore")]
pub(super) struct Arguments {
    /// A copy that `satim backup` wrote
    file: Option<PathBuf>,
}

pub(super) async fn run(
    Arguments { file }: Arguments,
    config: &Path,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let settings = Settings::load(config)?;
    swap::ensure_unused(&settings).await?;
    let (unknown, kept) = match file {
        Some(backup) => swap::put_back(&backup, settings).await?,
        None => (existing::with_service(config, mark_restored).await?, None),
    };
    let kept = kept.map(|path| path.display().to_string());
    let mut lines = vec!["The database is restored.".to_owned()];
    if unknown > 0 {
        let operations = count(unknown, "open operation");
        lines.push(format!(
            "{operations} became unknown, and will not be sent."
        ));
    }
    lines.extend(
        kept.as_ref()
            .map(|kept| format!("The one that it replaces is kept as {kept}.")),
    );
    lines.push(
        "\nNext:
  1. Start the service, then run `satim reconcile`.
  2. Have any shop that polls /v1/events start again without a cursor.
  3. Look in SATIM's console for payments made since the backup: they are not in it."
            .into(),
    );
    output.print(
        &json!({ "unknown_operations": unknown, "previous_database": kept }),
        lines.join("\n"),
    )?;
    Ok(ExitCode::SUCCESS)
}

/// P11. Gives the number of operations that became unknown.
async fn mark_restored(service: &Service) -> anyhow::Result<u64> {
    let unknown = match &service.gateway {
        Some(gateway) => gateway.payments.after_restore().await?,
        None => 0,
    };
    service.database.after_restore().await?;
    tables::after_restore(&service.database).await?;
    Ok(unknown as u64)
}
