//! What a person says about a sheet, where the reader's own choice will not do.

use jiff::civil::Date;
use satim::Language;
use satim_payments::Error;
use satim_payments::internal::text;
use satim_payments::limits::MAX_DESCRIPTION_CHARS;
use serde::{Deserialize, Serialize};

use crate::NewBill;
use crate::sheet::{Mapping, Role, Sheet, SheetColumn};

/// How to read a sheet. By default, as it is recognised.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Choices {
    /// The name of the tab.
    pub tab: Option<String>,
    /// The row that has the headers, as the spreadsheet numbers it, or 0 if there is none.
    pub header_row: Option<u32>,
    /// A role's column, by its letter or its header. An empty text means that it has none.
    pub columns: Vec<(Role, String)>,
    /// For a sheet that has no column of languages. French by default.
    pub language: Option<Language>,
    /// For the rows that have no due date.
    pub due_on: Option<Date>,
    /// For the rows that have no description.
    pub description: Option<String>,
}

impl Choices {
    /// Checks the values that go into bills, so that no row is blamed for them.
    ///
    /// # Errors
    /// `invalid_field`.
    pub fn check(&self) -> Result<(), Error> {
        NewBill::check_due_on(self.due_on)?;
        let description = self.description.as_deref();
        text::paragraph("description", description, MAX_DESCRIPTION_CHARS).map(drop)
    }

    pub(super) fn mapping(&self, sheet: &Sheet) -> Result<Mapping, Error> {
        let header_row = self.header_row.or(sheet.header_row()).filter(|it| *it > 0);
        let columns = sheet.columns_under(header_row);
        let mut mapping = sheet.recognised_under(header_row);
        for (role, wanted) in &self.columns {
            let wanted = Some(wanted.trim()).filter(|it| !it.is_empty());
            let index = wanted.map(|it| find(&columns, *role, it)).transpose()?;
            mapping.set(*role, index);
        }
        Ok(mapping)
    }
}

fn find(columns: &[SheetColumn], role: Role, wanted: &str) -> Result<usize, Error> {
    SheetColumn::find(columns, wanted)
        .map_err(|cause| Error::invalid("column", format!("chosen for {role} {cause}")))
}
