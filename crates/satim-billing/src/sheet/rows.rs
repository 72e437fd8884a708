//! Reads each row as a bill, and finds all its faults.

use std::collections::HashMap;

use satim_payments::limits::MAX_NAME_CHARS;

use super::grid::{Cell, Row, RowsBelow, letter};
use super::skipping::{Sieve, Verdict};
use super::{Cause, Mapping, Role, RowError, Sheet, values};
use crate::NewBill;
use crate::limits::MAX_SHEET_ROWS;

/// The bills of a sheet, from [`Sheet::rows`].
pub struct Rows<'a> {
    sheet: &'a Sheet,
    mapping: Mapping,
    rows: RowsBelow<'a>,
    sieve: Sieve<'a>,
    /// The first row of each reference.
    references: HashMap<Box<str>, u32>,
    /// The first row whose date can only have its month first.
    month_first: Option<u32>,
    skipped: Vec<u32>,
    given: usize,
    has_ended: bool,
}

impl<'a> Rows<'a> {
    pub(super) fn new(sheet: &'a Sheet, mapping: Mapping) -> Self {
        let rows = sheet.grid.below(mapping.header_row);
        let month_first = mapping.column(Role::DueOn).and_then(|column| {
            let is_proof = |cell| values::date(cell, None) == Err(Cause::MonthFirst);
            let proof = rows
                .clone()
                .find(|row| row.cell(column).is_some_and(is_proof));
            proof.map(Row::number)
        });
        Self {
            sheet,
            sieve: Sieve::new(sheet, &mapping),
            mapping,
            rows,
            references: HashMap::new(),
            month_first,
            skipped: Vec::new(),
            given: 0,
            has_ended: false,
        }
    }

    /// The rows passed so far that are filled and are no bills: totals, repeated headers and notes.
    pub fn skipped(&self) -> &[u32] {
        &self.skipped
    }

    fn mapping_faults(&self) -> Vec<RowError> {
        let fault = |&role: &Role| {
            let candidates = self.mapping.candidates(role);
            let column = self.mapping.column(role);
            if !candidates.is_empty() {
                let name = |&it: &usize| {
                    format!(
                        "{} ({})",
                        self.sheet.column_name(&self.mapping, it),
                        letter(it)
                    )
                };
                let columns = candidates.iter().map(name).collect();
                Some(Cause::SeveralColumns { role, columns })
            } else {
                let is_missing =
                    column.map_or(role.is_required(), |it| it >= self.sheet.grid.width());
                is_missing.then_some(Cause::MissingColumn { role })
            }
        };
        let causes = Role::ALL.iter().filter_map(fault);
        causes.map(|it| whole_row(self.top(), it)).collect()
    }

    fn top(&self) -> u32 {
        self.mapping.header_row.unwrap_or(1)
    }

    fn bill(&mut self, row: Row) -> Result<NewBill, Vec<RowError>> {
        let mut cells = Cells {
            sheet: self.sheet,
            mapping: &self.mapping,
            row,
            faults: Vec::new(),
        };
        cells.check_length();
        let reference = cells.required(Role::Reference, Cause::MissingReference, |cell| {
            let reference = values::reference(cell)?;
            let first = self.references.entry(reference.as_str().into());
            match *first.or_insert(row.number()) {
                first_row if first_row == row.number() => Ok(reference),
                first_row => Err(Cause::RepeatedReference { first_row }),
            }
        });
        let name = cells.name();
        let email = cells.optional(Role::Email, values::email);
        let phone = cells.optional(Role::Phone, values::phone);
        let amount = cells.required(Role::Amount, Cause::MissingAmount, values::amount);
        let due_on = cells.optional(Role::DueOn, |it| values::date(it, self.month_first));
        let description = cells.optional(Role::Description, values::description);
        let language = cells.optional(Role::Language, values::language);
        let (Some(reference), Some(amount), []) = (reference, amount, &cells.faults[..]) else {
            return Err(cells.faults);
        };
        let mut bill = NewBill::new(reference, amount);
        bill.customer.name = name;
        bill.customer.email = email;
        bill.customer.phone = phone;
        bill.due_on = due_on;
        bill.description = description;
        bill.language = language.unwrap_or_default();
        Ok(bill)
    }

    fn end_with(&mut self, faults: Vec<RowError>) -> Option<<Self as Iterator>::Item> {
        self.has_ended = true;
        Some(Err(faults))
    }
}

impl Iterator for Rows<'_> {
    type Item = Result<(u32, NewBill), Vec<RowError>>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.has_ended {
            return None;
        }
        if self.given == 0 {
            let faults = self.mapping_faults();
            if !faults.is_empty() {
                return self.end_with(faults);
            }
        }
        while let Some(row) = self.rows.next() {
            let number = row.number();
            let read = match self.sieve.judge(row, &self.mapping) {
                Verdict::Skip => {
                    self.skipped.push(number);
                    continue;
                }
                _ if self.given == MAX_SHEET_ROWS => {
                    return self.end_with(vec![whole_row(number, Cause::TooManyRows)]);
                }
                Verdict::UnclearTotal => Err(vec![whole_row(number, Cause::UnclearTotal)]),
                Verdict::Bill => self.bill(row),
            };
            self.given += 1;
            return Some(read.map(|bill| (number, bill)));
        }
        if self.given == 0 {
            return self.end_with(vec![whole_row(self.top(), Cause::NoBills)]);
        }
        None
    }
}

fn whole_row(row: u32, cause: Cause) -> RowError {
    RowError {
        row,
        column: None,
        cause,
    }
}

/// The cells of one row by their roles, and the faults found in them so far.
struct Cells<'a> {
    sheet: &'a Sheet,
    mapping: &'a Mapping,
    row: Row<'a>,
    faults: Vec<RowError>,
}

impl<'a> Cells<'a> {
    fn required<T>(
        &mut self,
        role: Role,
        missing: Cause,
        read: impl FnOnce(Cell) -> Result<T, Cause>,
    ) -> Option<T> {
        let cell = self
            .cell(role)
            .ok_or(missing)
            .and_then(values::without_error);
        cell.and_then(read).map_err(|it| self.refuse(role, it)).ok()
    }

    fn optional<T>(
        &mut self,
        role: Role,
        read: impl FnOnce(Cell) -> Result<T, Cause>,
    ) -> Option<T> {
        let cell = self.cell(role).filter(|it| !values::means_nothing(*it))?;
        let value = values::without_error(cell).and_then(read);
        value.map_err(|it| self.refuse(role, it)).ok()
    }

    /// The family name comes first, as on any list in Algeria.
    fn name(&mut self) -> Option<String> {
        let parts = [Role::Name, Role::FirstName].map(|role| self.optional(role, values::name));
        let name = match parts {
            [Some(family), Some(first)] => format!("{family} {first}"),
            [family, first] => family.or(first)?,
        };
        if name.chars().count() > MAX_NAME_CHARS {
            let most = MAX_NAME_CHARS;
            self.refuse(Role::Name, Cause::TooLong { most });
        }
        Some(name)
    }

    /// In a file with commas, an unquoted `1500,50` would be read as 1500.
    fn check_length(&mut self) {
        let header = self
            .mapping
            .header_row
            .and_then(|it| self.sheet.grid.row(it));
        if header.is_some_and(|it| self.row.overflows(it)) {
            self.faults
                .push(whole_row(self.row.number(), Cause::ExtraCells));
        }
    }

    fn cell(&self, role: Role) -> Option<Cell<'a>> {
        self.row.cell(self.mapping.column(role)?)
    }

    fn refuse(&mut self, role: Role, cause: Cause) {
        let fault = self
            .sheet
            .error(self.mapping, self.row.number(), role, cause);
        self.faults.push(fault);
    }
}
