//! The zip archive of a workbook. What it says of its sizes is checked, and never believed.

use std::io::{Cursor, Read};

use zip::ZipArchive;

use crate::limits::{MAX_SHEET_TEXT_BYTES, MAX_UNPACKED_BYTES};
use crate::sheet::Unreadable;

const MAX_PARTS: usize = 5000;
/// The longest run of XML without a tag, which a reader has to hold whole.
pub(super) const MAX_RUN_BYTES: usize = 1 << 20;

pub(super) type Archive<'a> = ZipArchive<Cursor<&'a [u8]>>;

pub(super) fn open(bytes: &[u8]) -> Result<Archive<'_>, Unreadable> {
    let archive = ZipArchive::new(Cursor::new(bytes)).or(Err(Unreadable::Damaged))?;
    if archive.len() > MAX_PARTS {
        Err(Unreadable::TooMuchContent)
    } else if archive.decompressed_size() > Some(MAX_UNPACKED_BYTES.into()) {
        Err(Unreadable::TooLargeUnpacked)
    } else {
        Ok(archive)
    }
}

/// Unpacks every part of an XLSX file and keeps nothing, because calamine sets no limits itself.
pub(super) fn measure(archive: &mut Archive) -> Result<(), Unreadable> {
    let mut unpacked = 0;
    let mut chunk = vec![0; 64 << 10];
    for index in 0..archive.len() {
        let is_locked = archive.by_index_raw(index).is_ok_and(|it| it.encrypted());
        let failure = if is_locked {
            Unreadable::Password
        } else {
            Unreadable::Damaged
        };
        let mut part = archive.by_index(index).or(Err(failure))?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        let (most_bytes, most_tags) = allowance(&name);
        let (mut bytes, mut tags, mut run) = (0, 0, 0);
        loop {
            let read = part.read(&mut chunk).or(Err(Unreadable::Damaged))?;
            if read == 0 {
                break;
            }
            let chunk = &chunk[..read];
            unpacked += read as u64;
            bytes += read;
            run = if chunk.contains(&b'<') { 0 } else { run + read };
            if most_tags < usize::MAX {
                tags += chunk.iter().filter(|it| **it == b'<').count();
            }
            if unpacked > MAX_UNPACKED_BYTES {
                return Err(Unreadable::TooLargeUnpacked);
            }
            if bytes > most_bytes
                || tags > most_tags
                || (run > MAX_RUN_BYTES && name.ends_with(".xml"))
            {
                return Err(Unreadable::TooMuchContent);
            }
        }
    }
    Ok(())
}

/// The most bytes and tags in a part. Those that calamine keeps in memory get less than a tab.
fn allowance(name: &str) -> (usize, usize) {
    if name.ends_with("sharedstrings.xml") {
        (MAX_SHEET_TEXT_BYTES + (20 << 20), 4_000_000)
    } else if ["styles.xml", "workbook.xml", "theme1.xml"]
        .iter()
        .any(|it| name.ends_with(it))
        || name.ends_with(".rels") && !name.contains("worksheets/")
    {
        (16 << 20, 200_000)
    } else {
        (usize::MAX, usize::MAX)
    }
}
