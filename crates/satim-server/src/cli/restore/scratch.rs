//! Working on a copy of a SQLite database, so that the original stays as it is.

use std::fs::File;
use std::io;
use std::path::Path;

use anyhow::{Context, ensure};
use jiff::Timestamp;
use satim_inbox::Database;

use super::WHOLE_TABLE_TIMEOUT;
use crate::settings::{DatabaseLocation, Settings, secrets};

/// Writes the copy, checks that it is sound, and gives the settings that open it.
pub(super) async fn copy(original: &Path, copy: &Path, config: &Path) -> anyhow::Result<Settings> {
    let mut source = File::open(original)?;
    let mut target =
        secrets::create_new(copy).with_context(|| format!("cannot write {}", copy.display()))?;
    io::copy(&mut source, &mut target)?;
    target.sync_all()?;
    // Closing a file drops every lock that this process has on it, SQLite's included.
    drop(target);

    let mut settings = Settings::load(config)?;
    settings.database = DatabaseLocation::sqlite(copy);
    let opened_at = Timestamp::now();
    let database = Database::open(settings.database.expose(), settings.scope()?).await;
    let database = database.context("cannot open the database")?;
    let verdict = ensure_sound(&database, opened_at).await;
    database.close().await;
    verdict.map(|()| settings)
}

async fn ensure_sound(copy: &Database, opened_at: Timestamp) -> anyhow::Result<()> {
    // Opening gives our tables to any database, even an empty file.
    let born = copy
        .query("SELECT MIN(applied_at) AS born FROM inbox_migrations")
        .one()
        .await?;
    // A later time is a real backup, on a machine whose clock is behind.
    let just_now = opened_at.as_millisecond()..=Timestamp::now().as_millisecond() + 1;
    ensure!(
        !just_now.contains(&born.get::<Timestamp>("born")?.as_millisecond()),
        "it is not a backup of satim"
    );
    let verdict = copy
        .query("PRAGMA integrity_check(1)")
        .timeout(WHOLE_TABLE_TIMEOUT)
        .one()
        .await?;
    let verdict: String = verdict.get("integrity_check")?;
    ensure!(verdict == "ok", "it is damaged: {verdict}");
    Ok(())
}
