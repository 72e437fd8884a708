//! What the API and the command say of a sheet.

use std::collections::BTreeMap;

use satim_billing::import::{Import, Report};
use satim_billing::sheet::{Role, RowError};
use serde::Serialize;
use utoipa::ToSchema;

/// How a sheet was understood, and what importing it does.
#[derive(Serialize, ToSchema)]
pub(crate) struct ImportReport {
    /// How many bills are new. It is 0 if there is an error.
    pub created: u32,
    /// How many bills were there already.
    pub unchanged: u32,
    /// Everything that is wrong, in the order of the rows.
    pub errors: Vec<SheetError>,
    /// What the new bills added up to when the sheet was checked, in dinars.
    #[schema(example = "19400.00")]
    pub total: String,
    /// The tab that was read. Null for CSV.
    pub tab: Option<String>,
    /// All the tabs.
    pub tabs: Vec<String>,
    /// The row that has the headers. Null if there is none.
    pub header_row: Option<u32>,
    /// The letter of the column that was read for each role, such as `{"amount": "D"}`.
    pub columns: BTreeMap<String, String>,
    /// The header, or else the letter, of each column that was not read.
    pub ignored_columns: Vec<String>,
    /// The rows that are no bills, such as totals.
    pub ignored_rows: Vec<u32>,
    /// The import that creates the bills. Null for a dry run, or if there is nothing to create.
    pub import: Option<Import>,
}

/// One thing that is wrong in a sheet.
#[derive(Serialize, ToSchema)]
pub(crate) struct SheetError {
    /// The number that the spreadsheet shows.
    pub row: u32,
    /// The column's header, or else its letter. Null if the error is about no one column.
    pub column: Option<String>,
    /// The cause, for a person. Its wording may change.
    pub detail: String,
}

impl ImportReport {
    pub(crate) fn new(report: Report, import: Option<Import>) -> Self {
        let is_sound = report.errors.is_empty();
        let centimes = if is_sound { report.new_centimes } else { 0 };
        let letter_of = |role: &Role| {
            let index = report.mapping.column(*role)?;
            let column = report.columns.iter().find(|it| it.index == index)?;
            Some((role.to_string(), column.letter.clone()))
        };
        let is_read = |index| {
            Role::ALL
                .iter()
                .any(|it| report.mapping.column(*it) == Some(index))
        };
        let ignored = report.columns.iter().filter(|it| !is_read(it.index));
        Self {
            ignored_columns: Vec::from_iter(
                ignored.map(|it| it.header.as_ref().unwrap_or(&it.letter).clone()),
            ),
            created: if is_sound { report.new } else { 0 },
            unchanged: report.unchanged,
            total: format!("{}.{:02}", centimes / 100, centimes % 100),
            header_row: report.mapping.header_row,
            columns: Role::ALL.iter().filter_map(letter_of).collect(),
            errors: report.errors.into_iter().map(SheetError::from).collect(),
            tab: report.tab,
            tabs: report.tabs,
            ignored_rows: report.ignored_rows,
            import,
        }
    }
}

impl From<RowError> for SheetError {
    fn from(error: RowError) -> Self {
        Self {
            row: error.row,
            detail: error.cause.to_string(),
            column: error.column,
        }
    }
}
