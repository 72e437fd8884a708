//! The files that make up a SQLite database.

use std::path::{Path, PathBuf};

use jiff::Timestamp;

/// The write-ahead log. It exists while anybody has the database open, and after a crash.
pub(super) fn log_of(database: &Path) -> PathBuf {
    with_suffix(database, "-wal")
}

/// A fresh name in the same folder, such as `satim.db.replaced-20270115T080000.000Z`.
pub(super) fn beside(database: &Path, role: &str) -> PathBuf {
    with_suffix(
        database,
        &format!(
            ".{role}-{}",
            Timestamp::now().strftime("%Y%m%dT%H%M%S%.3fZ")
        ),
    )
}

/// Removes a scratch database, or as much of it as was made.
pub(super) fn remove(database: &Path) {
    for file in [
        database.into(),
        log_of(database),
        with_suffix(database, "-shm"),
    ] {
        drop(std::fs::remove_file(file));
    }
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}
