use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use serde_json::json;

use super::{Output, existing};
use crate::settings::{Settings, owner};

/// Write a consistent copy of the SQLite database, even while the service runs
///
/// It never migrates the database. For PostgreSQL, use pg_dump.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  satim backup /var/backups/satim/$(date +%F-%H%M).db")]
pub(super) struct Arguments {
    /// The copy to write. Nothing is overwritten
    file: PathBuf,
}

pub(super) async fn run(
    Arguments { file }: Arguments,
    config: &Path,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let name = file.display();
    ensure!(
        !file.exists(),
        "{name} exists already, and was left as it is"
    );
    let settings = Settings::load(config)?;
    existing::ensure_present(&settings)?;
    // A backup from before an upgrade must still suit the earlier release.
    existing::as_it_is(&settings, async |database| {
        Ok(database.backup(&file).await?)
    })
    .await?;
    let written = std::fs::OpenOptions::new().write(true).open(&file)?;
    owner::hand_over(&file)?;
    written.sync_all()?;
    let bytes = written.metadata()?.len();
    output.print(
        &json!({ "file": name.to_string(), "bytes": bytes }),
        format_args!("Wrote {name} ({}).", indicatif::HumanBytes(bytes)),
    )?;
    Ok(ExitCode::SUCCESS)
}
