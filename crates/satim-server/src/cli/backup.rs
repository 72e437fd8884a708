use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::ensure;
use serde_json::json;

use super::{Output, existing};

/// Write a consistent copy of the SQLite database, even while the service runs
///
/// For PostgreSQL, use pg_dump.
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
    existing::with_service(config, async |service| {
        Ok(service.database.backup(&file).await?)
    })
    .await?;
    let written = std::fs::OpenOptions::new().write(true).open(&file)?;
    written.sync_all()?;
    let bytes = written.metadata()?.len();
    output.print(
        &json!({ "file": name.to_string(), "bytes": bytes }),
        format_args!("Wrote {name} ({}).", indicatif::HumanBytes(bytes)),
    )?;
    Ok(ExitCode::SUCCESS)
}
