//! Checking every row, against the sheet and against the bills that exist. It writes nothing.

use std::collections::HashMap;
use std::fmt;

use satim_inbox::Batch;
use satim_payments::{CustomerDetails, Error};

use super::reading::{Line, OpenSheet};
use super::{Choices, Refusal};
use crate::handle::{Billing, OURS, digest};
use crate::sheet::{Cause, Mapping, Role, RowError, SheetColumn};
use crate::{Bill, NewBill};

const PREVIEW_ROWS: usize = 5;

/// A sheet whose rows have all been checked. Drop an upload's soon: others wait for its turn.
pub struct CheckedSheet {
    /// What the check found.
    pub report: Report,
    pub(super) open: OpenSheet,
}

/// How a sheet was understood, and what importing it would do.
#[derive(Clone)]
#[non_exhaustive]
pub struct Report {
    /// The file's tabs. A CSV file has none.
    pub tabs: Vec<String>,
    /// The tab that was read.
    pub tab: Option<String>,
    /// Its columns.
    pub columns: Vec<SheetColumn>,
    /// Which of them were read as what.
    pub mapping: Mapping,
    /// The rows that are no bills: totals, notes and repeated headers.
    pub ignored_rows: Vec<u32>,
    /// The first rows that have no error.
    pub first_rows: Vec<PreviewRow>,
    /// How many bills it would create.
    pub new: u32,
    /// What those bills add up to.
    pub new_centimes: u64,
    /// How many bills are there already.
    pub unchanged: u32,
    /// Everything that is wrong, in the order of the rows. With any of these, nothing is imported.
    pub errors: Vec<RowError>,
    /// The same for the same bills in the same order, whatever the file's format.
    pub fingerprint: String,
}

/// A row as it was understood.
#[derive(Clone)]
#[non_exhaustive]
pub struct PreviewRow {
    /// Its number, as the spreadsheet shows it.
    pub row: u32,
    /// Its bill.
    pub bill: NewBill,
    /// False if that bill is there already.
    pub is_new: bool,
}

pub(super) enum Verdict<'a> {
    New(u32, &'a NewBill),
    Unchanged(u32, &'a NewBill),
    Wrong(Vec<RowError>),
}

impl Billing {
    /// Reads an XLSX, ODS or CSV file, and checks every row. What is wrong with a row is in the
    /// [`Report`], and is no error of this call.
    ///
    /// # Errors
    /// If the file is no sheet, or `invalid_field` for a choice that is wrong.
    #[doc(hidden)]
    pub async fn check_sheet(
        &self,
        file: Vec<u8>,
        choices: Choices,
    ) -> Result<CheckedSheet, Refusal> {
        self.check(OpenSheet::read(None, file, choices).await?)
            .await
    }

    pub(super) async fn check(&self, open: OpenSheet) -> Result<CheckedSheet, Refusal> {
        let (mut report, mut batches) = (Report::of(&open), open.batches(&self.payments));
        while let Some(lines) = batches.next().await? {
            for verdict in self.compare(&lines, &open).await? {
                report.add(verdict);
            }
        }
        report.ignored_rows = batches.ignored_rows;
        Ok(CheckedSheet { report, open })
    }

    /// Holds each row against the bill that has its reference.
    pub(super) async fn compare<'a>(
        &self,
        lines: &'a [Line],
        open: &OpenSheet,
    ) -> Result<Vec<Verdict<'a>>, Error> {
        let wanted = Vec::from_iter(lines.iter().flatten().map(|(_, bill)| bill));
        let holders = self.holders_of(&wanted).await?;
        let ids = Vec::from_iter(holders.values().filter_map(|it| it.customer_id.as_ref()));
        let customers = self.payments.customers(&ids).await?;
        let nobody = CustomerDetails::default();
        let judge = |line: &'a Line| {
            let (row, new) = match line {
                Ok((row, new)) => (*row, new),
                Err(errors) => return Verdict::Wrong(errors.clone()),
            };
            let Some(bill) = holders.get(&new.reference) else {
                return Verdict::New(row, new);
            };
            let customer = bill.customer_id.as_ref().and_then(|id| customers.get(id));
            match difference(new, bill, customer.map_or(&nobody, |it| &it.details), open) {
                None => Verdict::Unchanged(row, new),
                Some(field) => {
                    let cause = Cause::ReferenceInUse { field };
                    Verdict::Wrong(vec![open.error(row, Role::Reference, cause)])
                }
            }
        };
        Ok(lines.iter().map(judge).collect())
    }

    async fn holders_of(&self, bills: &[&NewBill]) -> Result<HashMap<String, Bill>, Error> {
        if bills.is_empty() {
            return Ok(HashMap::new());
        }
        let sql = format!("SELECT * FROM billing_bills WHERE {OURS} AND reference {{in batch}}");
        let wanted = Batch::of(bills).text("wanted", |it| Some(&it.reference));
        let rows = self.database().scoped(sql).with_batch(wanted).all().await?;
        let keyed = |row| self.read_bill(row).map(|it| (it.reference.clone(), it));
        rows.iter().map(keyed).collect()
    }
}

/// A sheet with no column for the due date or the description says nothing about them. They may
/// have been chosen for all its rows when it was first imported.
fn difference(
    new: &NewBill,
    bill: &Bill,
    customer: &CustomerDetails,
    open: &OpenSheet,
) -> Option<&'static str> {
    new.difference(bill, customer)?;
    let mut completed = new.clone();
    if open.mapping().column(Role::DueOn).is_none() {
        completed.due_on = new.due_on.or(bill.due_on);
    }
    if open.mapping().column(Role::Description).is_none() {
        completed.description = completed.description.or_else(|| bill.description.clone());
    }
    completed.difference(bill, customer)
}

impl Report {
    fn of(open: &OpenSheet) -> Self {
        let sheet = open.sheet();
        Self {
            tabs: sheet.tabs().to_vec(),
            tab: sheet.tab().map(String::from),
            columns: sheet.columns_under(open.mapping().header_row),
            mapping: open.mapping().clone(),
            ignored_rows: Vec::new(),
            first_rows: Vec::new(),
            new: 0,
            new_centimes: 0,
            unchanged: 0,
            errors: Vec::new(),
            fingerprint: String::new(),
        }
    }

    fn add(&mut self, verdict: Verdict) {
        let (row, bill, is_new) = match verdict {
            Verdict::New(row, bill) => (row, bill, true),
            Verdict::Unchanged(row, bill) => (row, bill, false),
            Verdict::Wrong(errors) => return self.errors.extend(errors),
        };
        if is_new {
            self.new += 1;
            self.new_centimes += bill.amount.centimes();
        } else {
            self.unchanged += 1;
        }
        let (terms, language) = (bill.terms(), bill.language.as_str());
        self.fingerprint = digest(&[&self.fingerprint, &bill.reference, &terms, language]);
        if self.first_rows.len() < PREVIEW_ROWS {
            let bill = bill.clone();
            self.first_rows.push(PreviewRow { row, bill, is_new });
        }
    }
}

/// It shows no cell, so that none reaches a log.
impl fmt::Debug for CheckedSheet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("CheckedSheet").finish_non_exhaustive()
    }
}
