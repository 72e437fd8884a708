//! The orders on disk: one line of JSON for each change, and one for each order after a start.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::bank::Gateway;
use crate::bank::ledger::{Entry, Key};
use crate::bank::stored::Record;
use crate::http::Keeper;

struct OrdersFile {
    path: PathBuf,
    /// None after a failed write, which may have left half a line.
    file: Option<File>,
    /// Each order's latest line.
    lines: BTreeMap<Key, String>,
    clock_advanced: Duration,
}

/// Loads the file, if there is one, into a new gateway.
pub(super) fn open(path: PathBuf, gateway: &mut Gateway) -> io::Result<Keeper> {
    let name = path.display().to_string();
    let named = |error: io::Error| io::Error::new(error.kind(), format!("{name}: {error}"));
    gateway.resume(read(&path).map_err(named)?);
    let mut orders = OrdersFile {
        path,
        file: None,
        lines: BTreeMap::new(),
        clock_advanced: Duration::ZERO,
    };
    orders.save(gateway).map_err(named)?;
    Ok(Box::new(move |gateway| {
        let was_sound = orders.file.is_some();
        if let Err(error) = orders.save(gateway)
            && was_sound
        {
            tracing::error!(file = name, %error, "the simulator cannot save its orders");
        }
    }))
}

fn read(path: &Path) -> io::Result<Vec<Record<Entry>>> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
        bytes => bytes?,
    };
    let mut records = Vec::new();
    for (line, number) in bytes.split_inclusive(|&byte| byte == b'\n').zip(1..) {
        let record = serde_json::from_slice(line).ok();
        match record.filter(Record::is_possible) {
            Some(record) => records.push(record),
            // A kill cut the last write short, so nobody was told of its change. The first line is
            // never appended, and cannot be cut.
            None if number > 1 && !line.ends_with(b"\n") => {}
            None => {
                let fault = format!("line {number} is damaged");
                return Err(io::Error::new(io::ErrorKind::InvalidData, fault));
            }
        }
    }
    Ok(records)
}

fn line(record: Record<&Entry>) -> io::Result<String> {
    Ok(serde_json::to_string(&record)? + "\n")
}

impl OrdersFile {
    fn save(&mut self, gateway: &mut Gateway) -> io::Result<()> {
        let changes = self.note_changes(gateway)?;
        let file = match self.file.take() {
            Some(file) if changes.is_empty() => file,
            Some(mut file) => {
                file.write_all(changes.as_bytes())?;
                file.sync_data()?;
                file
            }
            None => self.write_anew()?,
        };
        self.file = Some(file);
        Ok(())
    }

    /// Gives the lines that the file lacks.
    fn note_changes(&mut self, gateway: &mut Gateway) -> io::Result<String> {
        let mut changes = String::new();
        if self.clock_advanced != gateway.clock_advanced() {
            self.clock_advanced = gateway.clock_advanced();
            changes += &line(Record::ClockAdvanced(self.clock_advanced))?;
        }
        for key in gateway.ledger.take_touched() {
            let latest = line(Record::Order(&gateway.ledger[key]))?;
            if self.lines.get(&key) != Some(&latest) {
                changes += &latest;
                self.lines.insert(key, latest);
            }
        }
        Ok(changes)
    }

    /// The old file stays whole until the new one is.
    fn write_anew(&self) -> io::Result<File> {
        let mut text = line(Record::ClockAdvanced(self.clock_advanced))?;
        text.extend(self.lines.values().map(String::as_str));
        let draft = self.path.with_added_extension("new");
        let mut file = File::create(&draft)?;
        file.write_all(text.as_bytes())?;
        file.sync_data()?;
        fs::rename(draft, &self.path)?;
        Ok(file)
    }
}
