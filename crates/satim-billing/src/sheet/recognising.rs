//! Finds the header, and gives each role its column when only one can have it.

use std::cmp::Reverse;

use super::grid::{Grid, Row};
use super::headers::{Meaning, meaning};
use super::{Mapping, Role};
use crate::typed::western;

/// How many filled rows are searched for the header.
pub(super) const TOP_ROWS: usize = 50;

/// The first of the rows that have the most known headers.
pub(super) fn header_row(grid: &Grid, known_headers: fn(Row) -> usize) -> Option<u32> {
    let top = grid.below(None).take(TOP_ROWS);
    let (known, row) = top
        .map(|row| (known_headers(row), row))
        .min_by_key(|(known, _)| Reverse(*known))?;
    // One known word may be a value, such as the description "Cotisation". A bill has digits too.
    let has_digits = || {
        row.cells()
            .any(|(_, it)| it.shown.contains(char::is_numeric))
    };
    (known > 1 || (known == 1 && row.cells().len() > 1 && !has_digits())).then(|| row.number())
}

/// How many different things the row would name as a header.
pub(super) fn known_headers(row: Row) -> usize {
    let mut known = Vec::new();
    for meaning in row.cells().filter_map(|(_, cell)| meaning(cell.shown)) {
        if !known.contains(&meaning) {
            known.push(meaning);
        }
    }
    known.len()
}

/// Whether there are headers for all that a bill needs.
pub(super) fn has_bills(grid: &Grid) -> bool {
    let mapping = mapping(grid, header_row(grid, known_headers));
    let mut required = Role::ALL.iter().filter(|role| role.is_required());
    required.all(|&role| mapping.column(role).is_some() || !mapping.candidates(role).is_empty())
}

pub(super) fn mapping(grid: &Grid, header_row: Option<u32>) -> Mapping {
    let header = header_row.and_then(|it| grid.row(it));
    let cells = header.into_iter().flat_map(Row::cells);
    let headers: Vec<_> = cells
        .filter_map(|(column, cell)| Some((column, meaning(cell.shown)?)))
        .collect();
    let count = |wanted| headers.iter().filter(|(_, it)| *it == wanted).count();
    let has_reference = count(Meaning::Is(Role::Reference)) > 0;
    let lacks_first_name =
        count(Meaning::FamilyName) > 0 && count(Meaning::Is(Role::FirstName)) == 0;
    let role_of = |column: usize, meaning: Meaning| match meaning {
        Meaning::Is(role) => Some(role),
        Meaning::Number if has_reference && counts_rows(grid, header_row, column) => None,
        Meaning::Number => Some(Role::Reference),
        Meaning::WholeOrFirstName if lacks_first_name => Some(Role::FirstName),
        Meaning::WholeOrFirstName | Meaning::FamilyName => Some(Role::Name),
    };
    let mut mapping = Mapping::new(header_row);
    for &role in Role::ALL {
        let columns = headers
            .iter()
            .filter(|it| role_of(it.0, it.1) == Some(role));
        mapping.propose(role, columns.map(|it| it.0).collect());
    }
    mapping
}

/// Whether the column only numbers the rows, which may have been sorted or filtered since.
fn counts_rows(grid: &Grid, header_row: Option<u32>, column: usize) -> bool {
    const SMALL: usize = 999;
    let rows = grid.below(header_row);
    let most = rows.len().max(SMALL);
    // A total or a title may stand in the column, and has no other digits than these.
    let full_rows = rows.filter(|row| row.cells().len() > 2).take(TOP_ROWS);
    let values = full_rows.filter_map(|row| row.cell(column));
    values
        .map(|cell| cell.shown.chars().filter_map(western).collect::<String>())
        .filter(|text| text.contains(|it: char| it.is_ascii_digit()) && !text.contains(' '))
        .all(|text| text.parse().is_ok_and(|number: usize| number <= most))
}
