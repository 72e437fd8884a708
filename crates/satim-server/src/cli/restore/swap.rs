//! Putting a SQLite backup in the database's place.
//!
//! A copy is checked and marked first, and moved in last. So a crash at any step leaves no
//! unmarked backup where the service would find it and send its refunds again.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use satim_inbox::Database;

use super::{Report, scratch};
use crate::cli::sqlite_files::{self, log_of};
use crate::settings::Settings;

pub(super) async fn put_back(
    backup: &Path,
    settings: &Settings,
    config: &Path,
) -> anyhow::Result<Report> {
    let Some(database) = real_file(settings) else {
        bail!(
            "the database is PostgreSQL: load its backup with pg_restore, then run `satim restore` with no file"
        );
    };
    let [copy, kept] = ["restoring", "replaced"].map(|role| sqlite_files::beside(&database, role));

    let report = prepare(backup, &copy, &database, config).await;
    let report = report.map_err(|error| {
        sqlite_files::remove(&copy);
        error.context(format!(
            "{} was not restored, and nothing has changed",
            backup.display()
        ))
    })?;
    #[cfg(unix)]
    keep_owner(&database, &copy);
    let kept = database.exists().then_some(kept);
    let swap = || {
        kept.iter()
            .try_for_each(|kept| fs::rename(&database, kept))?;
        fs::rename(&copy, &database)
    };
    swap().with_context(|| format!("cannot move {} to {}", copy.display(), database.display()))?;
    Ok(Report {
        previous_database: kept.map(|path| path.display().to_string()),
        ..report
    })
}

/// The log is beside the real file, not beside a link to it.
fn real_file(settings: &Settings) -> Option<PathBuf> {
    let file = settings.database.sqlite_file()?;
    Some(fs::canonicalize(file).unwrap_or_else(|_| file.into()))
}

/// The last program to close a SQLite database folds its log in and removes it. If ours stays, we
/// were not the last.
pub(super) async fn ensure_unused(settings: &Settings) -> anyhow::Result<()> {
    let Some(database) = real_file(settings) else {
        return Ok(());
    };
    let (name, log) = (database.display(), log_of(&database));
    if !log.exists() {
        return Ok(());
    }
    let advice = || {
        format!(
            "stop every instance, move {name} and its -wal and -shm files elsewhere, and try again"
        )
    };
    ensure!(
        database.exists(),
        "{} is left from another database: {}",
        log.display(),
        advice()
    );
    let opened = Database::open_as_it_is(settings.database.expose(), settings.scope()?).await;
    opened
        .with_context(|| format!("cannot tell whether the database is in use; {}", advice()))?
        .close()
        .await;
    ensure!(!log.exists(), "{name} is in use: stop the service first");
    Ok(())
}

async fn prepare(
    backup: &Path,
    copy: &Path,
    replaced: &Path,
    config: &Path,
) -> anyhow::Result<Report> {
    ensure!(
        !log_of(backup).exists(),
        "it is a database in use, or one that crashed: copy it with `satim backup`"
    );
    let settings = scratch::copy(backup, copy, config).await?;
    let report = super::mark_restored(settings, Some(replaced), config).await?;
    ensure!(
        !log_of(copy).exists(),
        "its copy could not be closed: is the disk full?"
    );
    Ok(report)
}

/// A copy that root made would keep the service's own user out. For anybody else this does nothing.
#[cfg(unix)]
fn keep_owner(database: &Path, copy: &Path) {
    use std::os::unix::fs::{MetadataExt, chown};
    if let Ok(present) = fs::metadata(database) {
        drop(chown(copy, Some(present.uid()), Some(present.gid())));
    }
}
