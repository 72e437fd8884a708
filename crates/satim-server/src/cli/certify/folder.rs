//! The folder of evidence.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use satim::Client;

use super::progress::{FORMAT, Progress};
use crate::settings::owner;

pub(super) const SHEET: &str = "results.pdf";
pub(super) const REPLIES: &str = "replies.json";
const PROGRESS: &str = "progress.json";

pub(super) struct Folder {
    pub path: PathBuf,
    /// Two runs could each send the same refund.
    _lock: File,
}

impl Folder {
    pub(super) fn open(path: PathBuf, client: &Client) -> anyhow::Result<(Self, Progress)> {
        let cannot = || format!("cannot use the folder {}", path.display());
        owner::create_folder(&path).with_context(cannot)?;
        let lock = owner::open_lock(&path.join("lock")).with_context(cannot)?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => bail!(
                "another `satim certify` is already using the folder {}",
                path.display()
            ),
            Err(TryLockError::Error(error)) => return Err(error).with_context(cannot),
        }

        let (base_url, account) = (client.base_url().to_owned(), client.account_id());
        let file = path.join(PROGRESS);
        let unreadable = || {
            format!(
                "cannot continue from {}. To start again, give another --folder",
                file.display()
            )
        };
        let progress = match fs::read(&file) {
            Err(error) if error.kind() == ErrorKind::NotFound => Progress {
                format: FORMAT,
                base_url: base_url.clone(),
                account: account.clone(),
                records: Default::default(),
                steps: Vec::new(),
            },
            read => {
                serde_json::from_slice(&read.with_context(unreadable)?).with_context(unreadable)?
            }
        };
        ensure!(
            progress.format == FORMAT,
            "{} comes from another release of satim",
            file.display()
        );
        // A rehearsal must never end up on the bank's sheet.
        ensure!(
            progress.base_url == base_url && progress.account == account,
            "the folder {} holds the results of another gateway or login, at {}. Give another --folder",
            path.display(),
            progress.base_url,
        );
        Ok((Self { path, _lock: lock }, progress))
    }

    pub(super) fn save(&self, progress: &Progress) -> anyhow::Result<()> {
        self.write(PROGRESS, &serde_json::to_vec(progress)?)
    }

    /// When this returns the file is on disk, and at no moment is it half written.
    pub(super) fn write(&self, name: &str, content: &[u8]) -> anyhow::Result<()> {
        let (draft, path) = (self.path.join("draft"), self.path.join(name));
        let write = || -> io::Result<()> {
            let mut file = File::create(&draft)?;
            owner::hand_over(&draft)?;
            file.write_all(content)?;
            file.sync_all()?;
            fs::rename(&draft, &path)?;
            #[cfg(unix)]
            File::open(&self.path)?.sync_all()?;
            Ok(())
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}
