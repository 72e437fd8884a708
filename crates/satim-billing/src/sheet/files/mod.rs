//! The formats of files. Each is read as a stream, into a grid that keeps only the filled cells.

mod archive;
mod ods;
mod text;
mod xlsx;
mod xml;

use super::Unreadable;
use super::grid::{Cell, Grid, Kind, Row};
use crate::limits::{MAX_SHEET_BYTES, MAX_SHEET_TEXT_BYTES, MAX_TABS};

const OLD_OFFICE: &[u8] = b"\xd0\xcf\x11\xe0";
const PICTURES: [&[u8]; 3] = [b"\x89PNG", b"\xff\xd8\xff", b"GIF8"];

#[derive(Default)]
pub(super) struct Opened {
    pub(super) grid: Grid,
    pub(super) tabs: Vec<String>,
    pub(super) tab: Option<String>,
}

/// What the file is read for, which tells its separator and its tab.
#[derive(Clone, Copy)]
pub(super) struct Sought<'a> {
    pub(super) tab: Option<&'a str>,
    pub(super) known_headers: fn(Row) -> usize,
    pub(super) is_in: &'a dyn Fn(&Grid) -> bool,
}

pub(super) fn open(bytes: &[u8], sought: Sought) -> Result<Opened, Unreadable> {
    if bytes.len() > MAX_SHEET_BYTES {
        return Err(Unreadable::TooLarge);
    }
    let starts = |mark: &[u8]| bytes.starts_with(mark);
    match bytes {
        _ if starts(b"PK\x03\x04") => workbook(bytes, sought),
        _ if starts(OLD_OFFICE) && is_encrypted(bytes) => Err(Unreadable::Password),
        _ if starts(OLD_OFFICE) => Err(Unreadable::OldFormat),
        _ if starts(b"%PDF") => Err(Unreadable::Pdf),
        _ if PICTURES.into_iter().any(starts) => Err(Unreadable::Image),
        // An iPhone's photo.
        [0, _, _, _, b'f', b't', b'y', b'p', ..] => Err(Unreadable::Image),
        _ => Ok(Opened {
            grid: text::read(bytes, sought.known_headers)?,
            ..Opened::default()
        }),
    }
}

/// Excel wraps an encrypted workbook in its old container, under this name in UTF-16.
fn is_encrypted(container: &[u8]) -> bool {
    let name = Vec::from_iter("EncryptedPackage".bytes().flat_map(|it| [it, 0]));
    container.windows(name.len()).any(|it| it == name)
}

fn workbook(bytes: &[u8], sought: Sought) -> Result<Opened, Unreadable> {
    let mut archive = archive::open(bytes)?;
    // Some programs for Windows write the names with backslashes.
    let has = |name: &str| {
        let names = [name, &name.replace('/', "\\")];
        names.iter().any(|it| archive.index_for_name(it).is_some())
    };
    let mut tabs = Tabs {
        sought,
        opened: Opened::default(),
        is_settled: false,
        searched_bytes: 0,
    };
    if has("encrypted-package") {
        return Err(Unreadable::Password);
    } else if has("xl/workbook.bin") {
        return Err(Unreadable::OldFormat);
    } else if has("mimetype") || has("content.xml") {
        ods::read(&mut archive, &mut tabs)?;
    } else if has("_rels/.rels") && !has("word/document.xml") && !has("ppt/presentation.xml") {
        archive::measure(&mut archive)?;
        xlsx::read(bytes, &mut tabs)?;
    } else {
        return Err(Unreadable::NotASheet);
    }
    match sought.tab {
        Some(tab) if !tabs.is_settled => Err(Unreadable::NoSuchTab { tab: tab.into() }),
        _ => Ok(tabs.opened),
    }
}

/// Chooses among the visible tabs, as they come.
struct Tabs<'a> {
    sought: Sought<'a>,
    opened: Opened,
    is_settled: bool,
    /// The search gives up after large tabs, which a small file can repeat many times.
    searched_bytes: usize,
}

impl Tabs<'_> {
    /// Calls `read` only if the tab may be the one.
    fn offer(
        &mut self,
        name: String,
        read: impl FnOnce() -> Result<Grid, Unreadable>,
    ) -> Result<(), Unreadable> {
        if self.opened.tabs.len() == MAX_TABS {
            return Err(Unreadable::TooMuchContent);
        }
        let is_sought = !self.is_settled && self.searched_bytes <= MAX_SHEET_TEXT_BYTES;
        if is_sought && self.sought.tab.is_none_or(|it| it.trim() == name.trim()) {
            let grid = read()?;
            self.searched_bytes += grid.bytes();
            self.is_settled = self.sought.tab.is_some() || (self.sought.is_in)(&grid);
            if self.is_settled || self.opened.grid.len() == 0 {
                self.opened.grid = grid;
                self.opened.tab = Some(name.clone());
            }
        }
        self.opened.tabs.push(name);
        Ok(())
    }
}

/// The text of a number. It is what its format shows if that makes a code of it, such as `0012` or
/// `F-0012` of 12, and otherwise the plain number.
fn number_text(number: f64, formatted: &str) -> String {
    let plain = number.to_string();
    let is_code = formatted.strip_suffix(&plain).is_some_and(|prefix| {
        prefix.chars().any(char::is_alphanumeric) && number > 0.0 && number.fract() == 0.0
    });
    if is_code { formatted.into() } else { plain }
}

fn number_cell(number: f64, shown: &str) -> Cell<'_> {
    let kind = if number.is_finite() {
        Kind::Number
    } else {
        Kind::Error
    };
    Cell {
        kind,
        shown,
        number,
    }
}
