//! CSV and "Unicode text", as spreadsheets save them.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::io::Read;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::sheet::grid::{Cell, Grid, Kind, Row, trimmed};
use crate::sheet::{Unreadable, recognising};

/// The first is taken when they do equally well. A comma is the likeliest to be part of a value.
const SEPARATORS: [u8; 4] = *b"\t;,|";
/// The detector is slow, and learns nothing from more.
const SAMPLE_BYTES: usize = 256 << 10;
/// The detector takes its hint as a country's domain. Algeria's would favour Windows-1256 alone, and
/// Malaysia's is the one that favours both that and Windows-1252.
const WESTERN_OR_ARABIC: &[u8] = b"my";
const MAX_LINE_BYTES: u64 = 1 << 20;
/// A line after the last. It is a record of its own unless a quotation mark was left open.
const END: &str = "\n\0";

pub(super) fn read(bytes: &[u8], known_headers: fn(Row) -> usize) -> Result<Grid, Unreadable> {
    let text = decoded(bytes)?;
    // Old programs end a file with Ctrl-Z.
    let text = text.trim_end_matches('\u{1a}');
    let (separator, text) =
        stated_separator(text).unwrap_or_else(|| (likeliest_separator(text, known_headers), text));
    let mut grid = Grid::default();
    fill(&mut grid, text, separator, usize::MAX)?;
    Ok(grid)
}

fn decoded(bytes: &[u8]) -> Result<Cow<'_, str>, Unreadable> {
    let sample = &bytes[..bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    // A byte order mark overrules the guess.
    let guess = detector.guess(Some(WESTERN_OR_ARABIC), Utf8Detection::Allow);
    let (text, _, is_malformed) = guess.decode(bytes);
    let start = text.trim_start();
    if text.contains('\0')
        || ["<?xml", "<!", "<html", "<table", "{\\rtf"]
            .iter()
            .any(|it| start.starts_with(it))
    {
        Err(Unreadable::NotASheet)
    } else if is_malformed {
        Err(Unreadable::Encoding)
    } else {
        Ok(text)
    }
}

/// A first line such as `sep=;`, and the text after it. Excel hides that line, and does not count it.
fn stated_separator(text: &str) -> Option<(u8, &str)> {
    let (line, rest) = text.split_at(text.find(['\r', '\n'])?);
    let rest = rest.strip_prefix("\r\n").unwrap_or(&rest[1..]);
    match line.trim_matches('"').as_bytes() {
        [
            b's' | b'S',
            b'e' | b'E',
            b'p' | b'P',
            b'=',
            separator,
            padding @ ..,
        ] if separator.is_ascii() && padding.iter().all(|it| it == separator) => {
            Some((*separator, rest))
        }
        _ => None,
    }
}

/// The one that gives the best header, or else that splits the most rows.
fn likeliest_separator(text: &str, known_headers: fn(Row) -> usize) -> u8 {
    let merit = |separator: &u8| {
        let mut top = Grid::default();
        // A wrong separator may well fail. The rows before the failure still count.
        fill(&mut top, text, *separator, recognising::TOP_ROWS).ok();
        let split = top.below(None).filter(|row| row.cells().len() > 1);
        let headers = split.clone().map(known_headers).max();
        // With the right one, a line of nothing but separators is empty.
        (
            Reverse((headers.filter(|it| *it > 1), split.count())),
            top.len(),
        )
    };
    SEPARATORS.into_iter().min_by_key(merit).unwrap_or(b',')
}

fn fill(grid: &mut Grid, text: &str, separator: u8, most_rows: usize) -> Result<(), Unreadable> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes().chain(END.as_bytes()).take(0));
    let mut record = csv::StringRecord::new();
    let mut row = 1;
    while grid.len() < most_rows {
        let start = reader.position().byte() as usize;
        row += empty_lines(text.as_bytes(), start);
        reader.get_mut().set_limit(MAX_LINE_BYTES);
        let read = reader.read_record(&mut record);
        if reader.get_ref().limit() == 0 || record.as_slice().ends_with(END) {
            let is_quoted = record.as_slice().contains(['\r', '\n']);
            return Err(if is_quoted {
                Unreadable::OpenQuote { row }
            } else {
                Unreadable::TooMuchContent
            });
        }
        if !read.or(Err(Unreadable::Damaged))? || record.as_slice() == "\0" {
            break;
        }
        for (column, field) in record.iter().enumerate() {
            grid.push(row, column, cell(field))?;
        }
        grid.end_line(row, record.len());
        row += 1;
    }
    Ok(())
}

/// How many empty lines start at `start`. The reader passes over them, but a spreadsheet shows them.
fn empty_lines(text: &[u8], start: usize) -> u32 {
    let ends = (start..text.len()).take_while(|it| matches!(text[*it], b'\r' | b'\n'));
    let is_second_half = |it: &usize| text[*it] == b'\n' && text[..*it].ends_with(b"\r");
    ends.filter(|it| !is_second_half(it)).count() as u32
}

/// `="0012"` is how programs keep Excel from dropping the zeros.
fn cell(field: &str) -> Cell<'_> {
    let formula = trimmed(field)
        .strip_prefix("=\"")
        .and_then(|it| it.strip_suffix('"'));
    match formula.filter(|it| !it.contains('"')) {
        Some(text) => Cell::new(Kind::Text, text),
        None => Cell::new(Kind::Untyped, field),
    }
}
