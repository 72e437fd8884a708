//! The files of the scheduled backups, such as `satim-20270115T030000Z-1a2b3c4d-12.db`.
//!
//! A name has the time, the database's mark and a number. Only files with our mark are counted or
//! removed. The number gives their order, which a wrong clock cannot upset.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::Offset;
use sha2::{Digest, Sha256};

use crate::settings::owner;

const TIME: &str = "%Y%m%dT%H%M%SZ";

#[derive(Clone)]
pub(super) struct Folder {
    directory: PathBuf,
    database: PathBuf,
    mark: String,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Backup {
    number: u64,
    pub made_at: Timestamp,
}

/// The right to make the next backup, which no other process has meanwhile.
pub(super) struct Turn {
    pub draft: PathBuf,
    folder: Folder,
    _lock: File,
}

impl Backup {
    /// One from the future shows that the clock was wrong then, or is now.
    pub(super) fn is_fresh(self, interval: Duration) -> bool {
        let age = Duration::try_from(Timestamp::now().duration_since(self.made_at));
        age.is_ok_and(|age| age < interval)
    }
}

impl Folder {
    /// A database that was lost and made anew has another mark, so its empty backups never replace
    /// the good ones. So has a copy at another path.
    pub(super) fn new(
        directory: &Path,
        database: &Path,
        born_at: Timestamp,
    ) -> anyhow::Result<Self> {
        let database = database
            .canonicalize()
            .context("the database's file is gone")?;
        let hash = Sha256::digest(format!("{born_at} {}", database.display()));
        Ok(Self {
            directory: directory.into(),
            database,
            mark: hex::encode(&hash[..4]),
        })
    }

    /// The oldest first.
    fn backups(&self) -> anyhow::Result<Vec<Backup>> {
        let unreadable = || format!("cannot read the folder {}", self.directory.display());
        let mut backups = Vec::new();
        for entry in fs::read_dir(&self.directory).with_context(unreadable)? {
            let name = entry.with_context(unreadable)?.file_name();
            backups.extend(name.to_str().and_then(|it| self.backup_named(it)));
        }
        backups.sort();
        Ok(backups)
    }

    fn name_of(&self, Backup { number, made_at }: Backup) -> String {
        format!("satim-{}-{}-{number}.db", made_at.strftime(TIME), self.mark)
    }

    fn backup_named(&self, name: &str) -> Option<Backup> {
        let mut parts = name.strip_suffix(".db")?.split('-');
        let time = DateTime::strptime(TIME, parts.nth(1)?).ok()?;
        let backup = Backup {
            made_at: Offset::UTC.to_timestamp(time).ok()?,
            number: parts.nth(1)?.parse().ok()?,
        };
        (self.name_of(backup) == name).then_some(backup)
    }

    /// Gives the last backup, and the turn if the next is due and no other process has it.
    pub(super) fn turn_if_due(
        self,
        interval: Duration,
    ) -> anyhow::Result<(Option<Backup>, Option<Turn>)> {
        let is_fresh = |last: Option<Backup>| last.is_some_and(|it| it.is_fresh(interval));
        let last = self.backups()?.pop();
        if is_fresh(last) {
            return Ok((last, None));
        }
        let unwritable = |error| unwritable(&self.directory, error);
        let lock = owner::open_lock(&self.hidden("lock")).map_err(unwritable)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => return Ok((last, None)),
            locked => locked.map_err(|it| unwritable(it.into()))?,
        }
        let last = self.backups()?.pop();
        if is_fresh(last) {
            return Ok((last, None));
        }
        let turn = Turn {
            draft: self.hidden("part"),
            folder: self,
            _lock: lock,
        };
        turn.remove_draft();
        ensure_room(&turn.folder.directory, &turn.folder.database)?;
        Ok((last, Some(turn)))
    }

    fn hidden(&self, extension: &str) -> PathBuf {
        self.directory
            .join(format!(".satim-{}.{extension}", self.mark))
    }
}

/// systemd makes a folder read-only for the service alone, so it looks fine to whoever checks it.
fn unwritable(directory: &Path, error: io::Error) -> anyhow::Error {
    let hint = match error.kind() {
        ErrorKind::ReadOnlyFilesystem => " (under systemd, add it to the unit's ReadWritePaths)",
        _ => "",
    };
    let folder = directory.display();
    anyhow::Error::new(error).context(format!("cannot write in the folder {folder}{hint}"))
}

/// The database may be on the same disk, and payments stop while that is full.
pub(crate) fn ensure_room(directory: &Path, database: &Path) -> anyhow::Result<()> {
    #[cfg(unix)]
    {
        use indicatif::HumanBytes;
        /// More than the write-ahead log usually holds, and as much again for it to grow.
        const SPARE_BYTES: u64 = 128 << 20;
        let disk = nix::sys::statvfs::statvfs(directory)?;
        #[allow(clippy::unnecessary_cast, reason = "the types differ between systems")]
        let free = (disk.blocks_available() as u64).saturating_mul(disk.fragment_size() as u64);
        let needed = fs::metadata(database).map_or(0, |it| it.len()) + SPARE_BYTES;
        anyhow::ensure!(
            free >= needed,
            "the disk of {} is too full: it has {} free, and a backup needs {}",
            directory.display(),
            HumanBytes(free),
            HumanBytes(needed)
        );
    }
    Ok(())
}

impl Turn {
    /// Gives the verified draft its name, and only then removes the oldest backups.
    pub(super) fn finish(self, made_at: Timestamp, keep: usize) -> anyhow::Result<PathBuf> {
        let folder = &self.folder;
        let earlier = folder.backups()?;
        let number = earlier.last().map_or(1, |it| it.number.saturating_add(1));
        let file = folder
            .directory
            .join(folder.name_of(Backup { number, made_at }));
        let publish = || {
            OpenOptions::new()
                .write(true)
                .open(&self.draft)?
                .sync_all()?;
            owner::hand_over(&self.draft)?;
            fs::rename(&self.draft, &file)?;
            #[cfg(unix)]
            File::open(&folder.directory)?.sync_all()?;
            io::Result::Ok(())
        };
        publish().with_context(|| format!("cannot write {}", file.display()))?;
        for old in earlier.into_iter().rev().skip(keep.saturating_sub(1)) {
            let old = folder.directory.join(folder.name_of(old));
            if let Err(error) = fs::remove_file(&old) {
                tracing::warn!(file = %old.display(), %error, "an old backup could not be removed");
            }
        }
        Ok(file)
    }

    /// A process that was killed leaves both files.
    fn remove_draft(&self) {
        drop(fs::remove_file(&self.draft));
        drop(fs::remove_file(self.folder.hidden("part-journal")));
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        self.remove_draft();
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_read_only_folder_is_blamed_on_the_unit() {
        let said = |kind: ErrorKind| unwritable(Path::new("/mnt/disk"), kind.into()).to_string();
        assert!(said(ErrorKind::ReadOnlyFilesystem).contains("ReadWritePaths"));
        assert!(!said(ErrorKind::PermissionDenied).contains("ReadWritePaths"));
    }

    #[test]
    fn a_backup_that_would_fill_the_disk_is_not_begun() {
        let directory = tempfile::tempdir().unwrap();
        let database = directory.path().join("satim.db");
        let file = File::create(&database).unwrap();
        let folder = Folder::new(directory.path(), &database, Timestamp::UNIX_EPOCH).unwrap();
        let turn = || folder.clone().turn_if_due(Duration::ZERO);
        assert!(turn().unwrap().1.is_some());
        // 15 TiB, which take no room until they are written.
        file.set_len(15 << 40).unwrap();
        let error = turn().err().unwrap().to_string();
        assert!(error.contains("is too full"), "{error}");
    }
}
