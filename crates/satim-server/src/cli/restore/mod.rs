mod marking;
mod owners;
mod replaced;
mod report;
mod scratch;
mod sealed;
mod swap;

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use satim_inbox::Database;

use self::report::Report;
use super::{Output, existing};
use crate::cli::logs;
use crate::service::Service;
use crate::settings::Settings;

const WHOLE_TABLE_TIMEOUT: Duration = Duration::from_secs(3600);

/// Make a backup safe to serve from. Stop every instance first
///
/// With FILE, that SQLite backup takes the database's place, and the present one is kept beside it.
/// Without, you have put the backup back yourself, as with pg_restore.
///
/// It starts a search for the orders made since the backup, which the service carries out. No
/// customer can start paying until that is over: see `satim recovery`.
///
/// Refunds, captures and reversals that were open in the backup may have been sent since. They
/// become unknown, so that none is sent twice. Every operator is logged out. One run covers
/// every merchant.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  satim restore /var/backups/satim/2027-01-15-0300.db
  pg_restore --clean --if-exists --single-transaction --dbname satim satim.dump && satim restore")]
pub(super) struct Arguments {
    /// A scheduled backup, or a copy that `satim backup` wrote
    file: Option<PathBuf>,
    /// Serve again from a database that `satim database copy` sealed, as from a backup. Its copy
    /// must never be served again
    #[arg(long, conflicts_with = "file")]
    abandon_copy: bool,
}

pub(super) async fn run(
    Arguments { file, abandon_copy }: Arguments,
    config: &Path,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let settings = Settings::load(config)?;
    logs::start(logs::WARNINGS);
    swap::ensure_unused(&settings).await?;
    if !abandon_copy {
        sealed::refuse(&settings).await?;
    }
    let report = match file {
        None if abandon_copy => sealed::take_back(settings, config).await?,
        Some(backup) => swap::put_back(&backup, &settings, config).await?,
        None => {
            existing::ensure_present(&settings)?;
            mark_restored(settings, None, config).await.context(
                "the database is not marked as restored, so do not start the service yet",
            )?
        }
    };
    output.print(&report, &report)?;
    Ok(ExitCode::SUCCESS)
}

/// Makes the database that the settings name safe to serve from (P11).
async fn mark_restored(
    settings: Settings,
    replaced: Option<&Path>,
    config: &Path,
) -> anyhow::Result<Report> {
    let database = Database::open(settings.database.expose(), settings.scope()?).await;
    let database = database.context("cannot open the database")?;
    let is_ours = owners::ensure_ours(&database, &settings).await;
    database.close().await;
    is_ours?;
    // Only the first to open a backup can tell that it is older than the key of the order numbers.
    let service = Service::open(settings).await?;
    let report = marking::mark(&service, replaced, config).await;
    service.database.close().await;
    report
}
