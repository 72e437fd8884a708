//! `[backups]`: copies of a SQLite database, on a schedule.

use std::num::NonZeroU16;
use std::time::Duration;

use serde::Deserialize;

use super::{FilePath, Settings, Wait};

/// With [`KEEP`], a week of backups.
const INTERVAL: Wait = Wait(Duration::from_secs(6 * 3600));
const KEEP: NonZeroU16 = NonZeroU16::new(28).expect("not zero");

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Backups {
    pub directory: FilePath,
    #[serde(default = "default_interval")]
    pub interval: Wait,
    #[serde(default = "default_keep")]
    pub keep: NonZeroU16,
}

fn default_interval() -> Wait {
    INTERVAL
}

fn default_keep() -> NonZeroU16 {
    KEEP
}

pub(super) fn fault(settings: &Settings) -> Option<&'static str> {
    let Wait(interval) = settings.backups.as_ref()?.interval;
    if settings.database.sqlite_file().is_none() {
        Some(
            "[backups] is for SQLite, and `database` is PostgreSQL: remove it, and schedule pg_dump or continuous archiving",
        )
    } else if settings.is_live() && interval.as_secs() < 60 {
        Some("backups.interval must be at least a minute when live")
    } else {
        (interval.as_secs() < 1).then_some("backups.interval must be at least a second")
    }
}
