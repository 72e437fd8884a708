//! The zip archive of a workbook. What it says of its sizes is checked, and never believed.

use std::io::{self, Cursor, Read};

use quick_xml::events::Event;
use zip::ZipArchive;

use super::xml::Xml;
use crate::limits::{MAX_SHEET_TEXT_BYTES, MAX_TABS, MAX_UNPACKED_BYTES};
use crate::sheet::Unreadable;

const MAX_PARTS: usize = 5000;
/// For all that is not XML, such as pictures.
const MAX_OTHER_BYTES: u64 = 32 << 20;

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
    let (mut xml_bytes, mut other_bytes) = (0, 0);
    for index in 0..archive.len() {
        if archive.by_index_raw(index).is_ok_and(|it| it.encrypted()) {
            return Err(Unreadable::Password);
        }
        let part = archive.by_index(index).or(Err(Unreadable::Damaged))?;
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        match measure_xml(&name, part)? {
            Some(bytes) => xml_bytes += bytes,
            None => {
                let part = archive.by_index(index).or(Err(Unreadable::Damaged))?;
                let bytes = io::copy(&mut part.take(MAX_OTHER_BYTES + 1), &mut io::sink());
                other_bytes += bytes.or(Err(Unreadable::Damaged))?;
            }
        }
        if other_bytes > MAX_OTHER_BYTES {
            return Err(Unreadable::TooMuchContent);
        } else if xml_bytes + other_bytes > MAX_UNPACKED_BYTES {
            return Err(Unreadable::TooLargeUnpacked);
        }
    }
    Ok(())
}

/// Its size, or none if it is not XML that can be read. Such a part may well never be needed.
fn measure_xml(name: &str, part: impl Read) -> Result<Option<u64>, Unreadable> {
    if !name.ends_with(".xml") && !name.ends_with(".rels") {
        return Ok(None);
    }
    let (most_bytes, most_elements) = allowance(name);
    let (mut xml, mut elements, mut tabs) = (Xml::new(part), 0, 0);
    while xml.unpacked() <= most_bytes && elements <= most_elements && tabs <= MAX_TABS {
        match xml.next() {
            Ok(Some(Event::Start(tag))) => {
                elements += 1;
                tabs += usize::from(tag.local_name().as_ref() == "sheet");
            }
            Ok(Some(_)) => {}
            Ok(None) => return Ok(Some(xml.unpacked())),
            Err(Unreadable::Damaged) => return Ok(None),
            Err(other) => return Err(other),
        }
    }
    Err(Unreadable::TooMuchContent)
}

/// The most bytes and elements in a part. Those that calamine keeps in memory get less than a tab.
fn allowance(name: &str) -> (u64, u64) {
    let is_kept = ["styles.xml", "workbook.xml", "theme1.xml"].map(|it| name.ends_with(it));
    if name.ends_with("sharedstrings.xml") {
        (MAX_SHEET_TEXT_BYTES as u64 + (20 << 20), 3_000_000)
    } else if is_kept.contains(&true) || (name.ends_with(".rels") && !name.contains("worksheets/"))
    {
        (16 << 20, 200_000)
    } else {
        (u64::MAX, u64::MAX)
    }
}
