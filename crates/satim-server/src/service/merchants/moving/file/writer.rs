use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use hmac::{Hmac, Mac};
use jiff::Timestamp;
use satim_inbox::Scope;
use serde::Serialize;
use sha2::Sha256;

use super::{
    Cells, Counts, FORMAT, FileKey, Header, Line, MAX_LINE_BYTES, VERSION, key_beside, with_suffix,
};
use crate::service::merchants::Status;
use crate::settings::secrets;

/// Writes under another name, so that a file with the chosen name is always whole.
pub(in super::super) struct Writer {
    pub key: FileKey,
    key_text: String,
    path: PathBuf,
    partial: PathBuf,
    output: BufWriter<File>,
    digest: Hmac<Sha256>,
    counts: Counts,
}

impl Writer {
    pub(in super::super) fn create(
        path: &Path,
        scope: &Scope,
        status: Status,
        now: Timestamp,
    ) -> anyhow::Result<Self> {
        for taken in [path, &key_beside(path)] {
            let is_free = taken.symlink_metadata().is_err();
            ensure!(
                is_free,
                "{} exists already, and was left as it is",
                taken.display()
            );
        }
        let key_text = secrets::new_encryption_key();
        let key = FileKey::new(&key_text)?;
        let partial = with_suffix(path, &format!(".partial-{:08x}", rand::random::<u32>()));
        let output = secrets::create_new(&partial).with_context(|| cannot_write(path))?;
        let header = Header {
            format: FORMAT.into(),
            version: VERSION,
            merchant: scope.app().into(),
            environment: scope.environment().to_string(),
            status,
            exported_at: now,
            key: key.id.clone(),
        };
        let mut writer = Self {
            digest: key.digest.clone(),
            key,
            key_text,
            path: path.into(),
            partial,
            output: BufWriter::new(output),
            counts: Counts::new(),
        };
        writer.write(&header)?;
        Ok(writer)
    }

    pub(in super::super) fn write(&mut self, line: &impl Serialize) -> anyhow::Result<()> {
        let mut bytes = serde_json::to_vec(line)?;
        bytes.push(b'\n');
        ensure!(
            bytes.len() <= MAX_LINE_BYTES,
            "a row is longer than {MAX_LINE_BYTES} bytes (MAX_LINE_BYTES)"
        );
        self.digest.update(&bytes);
        (self.output.write_all(&bytes)).with_context(|| cannot_write(&self.path))
    }

    pub(in super::super) fn row(&mut self, table: &str, cells: Cells) -> anyhow::Result<()> {
        *self.counts.entry(table.into()).or_default() += 1;
        let table = table.into();
        self.write(&Line::Row { table, cells })
    }

    /// Gives the file its name, and writes its key beside it.
    pub(in super::super) fn finish(mut self) -> anyhow::Result<Counts> {
        let digest = hex::encode(self.digest.clone().finalize().into_bytes());
        let counts = self.counts.clone();
        self.write(&Line::End { counts, digest })?;
        let synced = self
            .output
            .flush()
            .and_then(|()| self.output.get_ref().sync_all());
        synced.with_context(|| cannot_write(&self.path))?;

        // Only one export can create the key, and so no other is about to take the file's name.
        let key_path = key_beside(&self.path);
        let mut key = secrets::create_new(&key_path).with_context(|| cannot_write(&key_path))?;
        let mut name = || {
            writeln!(key, "{}", self.key_text)?;
            key.sync_all()?;
            ensure!(self.path.symlink_metadata().is_err(), "it exists already");
            fs::rename(&self.partial, &self.path)?;
            // The merchant may be removed next, so a power cut must not take the names back.
            #[cfg(unix)]
            if let Some(folder) = std::path::absolute(&self.path)?.parent() {
                drop(File::open(folder).and_then(|it| it.sync_all()));
            }
            Ok(())
        };
        let named = name().inspect_err(|_| drop(fs::remove_file(&key_path)));
        named.with_context(|| cannot_write(&self.path))?;
        Ok(std::mem::take(&mut self.counts))
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        drop(fs::remove_file(&self.partial));
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
