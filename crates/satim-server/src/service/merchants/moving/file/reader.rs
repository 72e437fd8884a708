use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::{Context, anyhow, bail, ensure};
use hmac::{Hmac, Mac};
use serde_json::Value;
use sha2::Sha256;

use super::super::tables::TABLES;
use super::{Counts, FORMAT, FileKey, Header, Line, MAX_LINE_BYTES, VERSION};

pub(in super::super) struct Reader {
    pub header: Header,
    pub key: FileKey,
    pub counts: Counts,
    input: BufReader<File>,
    /// The number of the last line that was read.
    pub place: u64,
    digest: Hmac<Sha256>,
}

impl Reader {
    pub(in super::super) fn open(path: &Path, key: &Path) -> anyhow::Result<Self> {
        ensure!(path.is_file(), "there is no such file");
        let mut input = BufReader::new(File::open(path)?);
        let first = read_line(&mut input).unwrap_or_default();
        let loose: Value = serde_json::from_slice(&first).unwrap_or_default();
        ensure!(
            loose["format"] == FORMAT,
            "it is not a file that `satim merchants export` wrote"
        );
        if let Some(version) = loose["version"].as_u64().filter(|it| *it != VERSION) {
            bail!(
                "it has format {version}, from a newer release, and this one reads format {VERSION}: upgrade satim first"
            );
        }
        let header: Header = serde_json::from_value(loose).or(Err(anyhow!("line 1 is damaged")))?;
        let (key_path, key) = (key.display(), FileKey::read(key)?);
        ensure!(
            key.id == header.key,
            "{key_path} is the key of another export"
        );
        Ok(Self {
            digest: key.digest.clone().chain_update(&first),
            header,
            key,
            counts: Counts::new(),
            input,
            place: 1,
        })
    }

    /// None once the trailer has vouched for every line before it.
    pub(in super::super) fn next(&mut self) -> anyhow::Result<Option<Line>> {
        self.place += 1;
        let place = self.place;
        let bytes = read_line(&mut self.input).with_context(|| format!("line {place}"))?;
        ensure!(
            bytes.ends_with(b"\n"),
            "it is cut short at line {place}: copy it again"
        );
        // The parser's error could quote a customer's details.
        let line = serde_json::from_slice(&bytes).or(Err(anyhow!("line {place} is damaged")))?;
        match &line {
            Line::End { counts, digest } => {
                let digest = hex::decode(digest).unwrap_or_default();
                let is_signed = self.digest.clone().verify_slice(&digest).is_ok();
                ensure!(
                    is_signed && *counts == self.counts && self.input.fill_buf()?.is_empty(),
                    "it was changed after the export, or is damaged: its digest does not match"
                );
                return Ok(None);
            }
            Line::Row { table, .. } => {
                let is_known = TABLES.iter().any(|it| it.name == table);
                ensure!(
                    is_known,
                    "line {place} is damaged: it names an unknown table"
                );
                *self.counts.entry(table.clone()).or_default() += 1;
            }
            Line::Settings { .. } => {}
        }
        self.digest.update(&bytes);
        Ok(Some(line))
    }
}

fn read_line(input: &mut BufReader<File>) -> anyhow::Result<Vec<u8>> {
    let mut line = Vec::new();
    input
        .take(MAX_LINE_BYTES as u64 + 1)
        .read_until(b'\n', &mut line)?;
    ensure!(
        line.len() <= MAX_LINE_BYTES,
        "it is longer than {MAX_LINE_BYTES} bytes (MAX_LINE_BYTES)"
    );
    Ok(line)
}
