//! The SQLite database that a backup replaces, which knows what happened since.

use std::path::{Path, PathBuf};

use anyhow::ensure;

use super::scratch;
use crate::cli::sqlite_files;
use crate::service::Service;

pub(super) struct Replaced {
    pub service: Service,
    copy: PathBuf,
}

impl Replaced {
    pub(super) async fn open(replaced: &Path, config: &Path) -> anyhow::Result<Self> {
        ensure!(
            replaced.exists(),
            "there is no file at {}",
            replaced.display()
        );
        // Opening a database migrates it, and the one that is kept must stay as it was.
        let copy = sqlite_files::beside(replaced, "reading");
        let service = async { Service::open(scratch::copy(replaced, &copy, config).await?).await };
        let service = service.await.inspect_err(|_| sqlite_files::remove(&copy))?;
        Ok(Self { service, copy })
    }

    pub(super) async fn close(self) {
        self.service.database.close().await;
        sqlite_files::remove(&self.copy);
    }
}
