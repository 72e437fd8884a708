//! Backups of SQLite on a schedule. The folder is the schedule's only record, so neither a restart
//! nor a restore can make it forget one.

mod folder;
mod status;

use std::time::Duration;

use anyhow::Context;
use jiff::Timestamp;
use satim_inbox::{Database, with_causes};
use tokio::task::spawn_blocking;
use tokio::time::{sleep, timeout};

use self::folder::Folder;
pub(crate) use self::folder::ensure_room;
pub(super) use self::status::Status;
use super::Service;
use crate::settings::Backups;

const LOOK_INTERVAL: Duration = Duration::from_secs(30);
const FIRST_RETRY: Duration = Duration::from_secs(5);
const LONGEST_RETRY: Duration = Duration::from_secs(600);
/// A network disk can hang for ever.
const TIMEOUT: Duration = Duration::from_secs(3600);

impl Service {
    /// For ever, if the settings have `[backups]`.
    pub(crate) async fn back_up_on_schedule(self) {
        let Some(settings) = &self.settings.backups else {
            return self.backups.succeeded();
        };
        let (interval, mut retry) = (settings.interval.0, FIRST_RETRY);
        loop {
            let look = timeout(TIMEOUT, self.back_up_if_due(settings)).await;
            match look.context("it took more than an hour").flatten() {
                Ok(()) => {
                    retry = FIRST_RETRY;
                    sleep(LOOK_INTERVAL.min(interval / 10)).await;
                }
                Err(error) => {
                    let cause = with_causes(error.as_ref());
                    tracing::error!(cause, "a scheduled backup failed");
                    self.backups.failed(cause);
                    sleep(retry.min(interval)).await;
                    retry = LONGEST_RETRY.min(retry * 2);
                }
            }
        }
    }

    async fn back_up_if_due(&self, settings: &Backups) -> anyhow::Result<()> {
        let file = self
            .settings
            .database
            .sqlite_file()
            .context("it is not SQLite")?;
        let sql = "SELECT applied_at FROM inbox_migrations WHERE version = 1";
        let born_at = self.database.query(sql).one().await?.get("applied_at")?;
        let folder = Folder::new(&settings.directory.0, file, born_at)?;
        let (interval, keep) = (settings.interval.0, settings.keep.get().into());
        let (last, turn) = spawn_blocking(move || folder.turn_if_due(interval)).await??;
        if let Some(last) = last {
            self.backups.found(last.made_at);
        }
        let Some(turn) = turn else {
            // If one is due, another process is making it, and may yet fail.
            if last.is_some_and(|it| it.is_fresh(interval)) {
                self.backups.succeeded();
            }
            return Ok(());
        };
        let began_at = Timestamp::now();
        self.database.backup(&turn.draft).await?;
        let verdict = Database::verify_backup(&turn.draft).await;
        verdict.context("the copy is damaged, and the database may be too")?;
        let file = spawn_blocking(move || turn.finish(began_at, keep)).await??;
        tracing::info!(file = %file.display(), "a scheduled backup was written and verified");
        self.backups.found(began_at);
        self.backups.succeeded();
        Ok(())
    }
}
