//! Turns a file into rows, through the reader of bills. It needs no database, and it blocks.

mod explaining;
mod headers;
mod label;
mod layout;
mod lines;
#[cfg(test)]
mod tests;
mod vocabulary;

use std::collections::HashMap;

use satim_billing::limits::MAX_SHEET_ROWS;
use satim_billing::sheet::{Cause, Sheet, Unreadable};

pub(crate) use self::headers::Role;
pub(crate) use self::layout::{Choices, Understanding};
pub(super) use self::layout::{Layout, possible_headers};
use super::row::Row;

/// The reading stops at this many.
const MAX_FAULTS: usize = 100;

/// A file's rows, or else its faults.
pub(crate) struct Reading {
    pub understanding: Understanding,
    pub faults: Vec<Fault>,
    /// How many filled lines are no money: balances, totals, notes and unpaid orders.
    pub ignored: u32,
    /// Each with the number of its line, in the order of their ids.
    pub(super) rows: Vec<(u32, Row)>,
    pub(super) is_chosen: bool,
}

/// It never repeats a cell, which could hold a card's number.
#[derive(Debug, PartialEq)]
pub(crate) struct Fault {
    /// As the spreadsheet numbers it.
    pub row: u32,
    /// Its header, or else its letter.
    pub column: Option<String>,
    problem: Problem,
}

#[derive(Debug, PartialEq)]
enum Problem {
    MissingColumn(Role),
    SeveralColumns(Role, Vec<String>),
    NoSuchColumn(Role),
    NoRows,
    MissingDate,
    MissingAmount,
    UnknownStatus,
    Cell(Cause),
}

pub(super) fn open(bytes: &[u8], tab: Option<&str>) -> Result<Sheet, Unreadable> {
    Sheet::read_other(bytes, tab, headers::known_in)
}

pub(super) fn read(
    sheet: &Sheet,
    choices: &Choices,
    remembered: &HashMap<String, Layout>,
) -> Reading {
    let (understanding, mut faults) = layout::understand(sheet, choices, remembered);
    let (mut rows, mut ignored, mut entries) = (Vec::new(), 0, 0);
    if faults.is_empty() {
        let reader = lines::Reader::new(sheet, &understanding);
        for line in sheet.below(understanding.header_row) {
            let fault = |role, problem| understanding.fault(line.number(), role, problem);
            match reader.read(line) {
                Ok(read) if read.is_empty() => ignored += 1,
                Ok(_) if entries == MAX_SHEET_ROWS => {
                    faults.push(fault(None, Problem::Cell(Cause::TooManyRows)));
                    break;
                }
                Ok(read) => {
                    rows.extend(read.into_iter().map(|row| (line.number(), row)));
                    entries += 1;
                }
                Err((role, problem)) => faults.push(fault(role, problem)),
            }
            if faults.len() == MAX_FAULTS {
                break;
            }
        }
    }
    if rows.is_empty() && faults.is_empty() {
        faults.push(understanding.fault(
            understanding.header_row.unwrap_or(1),
            None,
            Problem::NoRows,
        ));
    }
    identify(&mut rows, &understanding);
    Reading {
        understanding,
        faults,
        ignored,
        rows,
        is_chosen: choices.is_worth_remembering(),
    }
}

/// Identical lines of one file are numbered. So they stay apart, and another file's copies of them
/// get the same ids.
fn identify(rows: &mut [(u32, Row)], understanding: &Understanding) {
    rows.sort_unstable_by(|(a_line, a), (b_line, b)| {
        (a.day, &a.id, a_line).cmp(&(b.day, &b.id, b_line))
    });
    for twins in rows.chunk_by_mut(|(_, a), (_, b)| (a.day, &a.id) == (b.day, &b.id)) {
        for (count, (_, row)) in twins.iter_mut().enumerate() {
            let prefix = Row::id_prefix(understanding.layout.source, row.day);
            row.id = format!("{prefix}{count:05x}{}", row.id);
        }
    }
    rows.sort_unstable_by(|(_, a), (_, b)| a.id.cmp(&b.id));
}
