use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, anyhow};
use satim_inbox::{Database, ignored_option};
use serde_json::json;

use super::layout::{count, printable};
use super::{Output, existing, logs, output, sqlite_files};
use crate::service::copying::{self, Copied, Step};
use crate::service::format::Format;
use crate::settings::{DatabaseLocation, Settings, owner};

/// Work on the whole database
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  satim database copy postgres://satim@localhost/satim")]
pub(super) enum Command {
    /// Move everything into an empty database, of either engine. Stop every instance first
    ///
    /// It copies the database of the settings, verifies the copy, and then seals the original, so
    /// that no refund can be sent from both. Afterwards, set `database` to the copy. If the command
    /// is interrupted, run it again.
    #[command(after_help = "Examples:
  PGPASSWORD=… satim database copy postgres://satim@localhost/satim
  satim database copy /var/lib/satim/new.db")]
    Copy {
        /// A postgres:// URL of a database with no table, or the path of a new SQLite file
        url: String,
    },
}

pub(super) async fn run(
    Command::Copy { url }: Command,
    config: &Path,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let to = DatabaseLocation::typed(&url).map_err(|cause| anyhow!("the target {cause}"))?;
    let settings = Settings::load(config)?;
    logs::start(logs::WARNINGS);
    existing::ensure_present(&settings)?;
    let is_to_postgres = to.sqlite_file().is_none();
    if is_to_postgres {
        ignored_option(to.expose())
            .into_iter()
            .for_each(output::warn);
    }

    let source = Database::open_alone(settings.database.expose(), settings.scope()?).await;
    let source = source.context("cannot open the source")?.context(
        "the source is in use: stop every instance, and every other program that is connected to it",
    )?;
    let copied = copy(&source, &to).await;
    source.close().await;
    let (to, Copied { rows, left_behind }) = copied?;

    if !left_behind.is_empty() {
        let names = printable(&left_behind.join(", "));
        output::warn(format_args!(
            "these tables are not satim's, and were not copied: {names}"
        ));
    }
    let total = rows.as_ref().map(|rows| rows.values().sum::<u64>());
    let done = match total {
        Some(total) => format!("Copied and verified {}, into {to}.", count(total, "row")),
        None => format!("An earlier run finished the copy into {to}."),
    };
    let from = source.place();
    let backups = match settings.backups.is_some() && is_to_postgres {
        true => "\nRemove [backups] too, because it is only for SQLite. Schedule pg_dump instead.",
        false => "",
    };
    output.print(
        &json!({ "source": from, "target": to, "rows": total, "tables": rows, "left_behind": left_behind }),
        format_args!(
            "{done}\n{from} is sealed, and can no longer be served.\n\n\
             Now set `database` in {} to the copy, start the service, and make a backup.{backups}",
            config.display()
        ),
    )?;
    Ok(ExitCode::SUCCESS)
}

/// Also gives the target's place, which has no password.
async fn copy(source: &Database, to: &DatabaseLocation) -> anyhow::Result<(String, Copied)> {
    let new_file = to.sqlite_file().filter(|file| !file.exists());
    owner::prepare(to);
    let target = Database::open_alone(to.expose(), source.scope().clone()).await;
    let target = (target.context("cannot open the target")?)
        .context("the target is the source itself, or is in use. Give a new database")?;
    let copied = copying::copy(source, &target, tell).await;
    // After a refusal, our file has nothing in it, and would be served as a shop with no payments.
    let is_blank = Format::of(&target).await.is_ok_and(|it| it.is_blank())
        && matches!(target.seal().await, Ok(None));
    target.close().await;
    if let Some(file) = new_file.filter(|_| is_blank) {
        sqlite_files::remove(file);
    }
    Ok((target.place(), copied?))
}

fn tell(step: Step) {
    let text = match step {
        Step::SealTarget => "Preparing the target…",
        Step::Fill => "Copying…",
        Step::Verify => "Verifying…",
        Step::SealSource => "Sealing the source…",
        Step::Release => "Opening the copy for use…",
    };
    drop(writeln!(std::io::stderr(), "{text}"));
}
