//! Which column means what: as the headers say, as it was chosen before, or as it is chosen now.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use satim_billing::sheet::{self, Sheet, SheetColumn, words};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::headers::meaning;
use super::{Fault, Problem, Role};
use crate::service::statements::Source;

/// What a person says about a file.
#[derive(Clone, Default)]
pub(crate) struct Choices {
    pub tab: Option<String>,
    /// 0 if there is none.
    pub header_row: Option<u32>,
    /// By its letter or its header. An empty text means that no column has the role.
    pub columns: Vec<(Role, String)>,
    pub source: Option<Source>,
}

/// What is remembered of a person's choices. Columns count from 0.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Layout {
    pub source: Source,
    pub columns: BTreeMap<Role, usize>,
}

/// How a file was understood.
pub(crate) struct Understanding {
    pub tabs: Vec<String>,
    pub tab: Option<String>,
    pub header_row: Option<u32>,
    pub columns: Vec<SheetColumn>,
    pub layout: Layout,
    /// The name under which its layout is remembered.
    pub(in crate::service::statements) headers: String,
}

impl Choices {
    pub(in crate::service::statements) fn is_worth_remembering(&self) -> bool {
        self.header_row.is_some() || self.source.is_some() || !self.columns.is_empty()
    }
}

/// The names under which a layout for this sheet may be remembered, each with its header's row.
pub(in crate::service::statements) fn possible_headers(
    sheet: &Sheet,
) -> Vec<(Option<u32>, String)> {
    let rows = sheet.top().map(|row| Some(row.number())).chain([None]);
    rows.map(|row| (row, digest(sheet, row))).collect()
}

/// Files with no header are told apart only by their width.
fn digest(sheet: &Sheet, header_row: Option<u32>) -> String {
    let mut digest = Sha256::new();
    match header_row.and_then(|it| sheet.row(it)) {
        Some(header) => header.cells().for_each(|(column, cell)| {
            digest.update(format!(
                "{column}:{};",
                String::from_iter(words(cell.shown))
            ));
        }),
        None => {
            let last = sheet.top().flat_map(sheet::Row::cells).map(|it| it.0).max();
            digest.update(last.unwrap_or_default().to_string());
        }
    }
    hex::encode(&digest.finalize()[..16])
}

/// With the faults that keep any row from being read.
pub(super) fn understand(
    sheet: &Sheet,
    choices: &Choices,
    remembered: &HashMap<String, Layout>,
) -> (Understanding, Vec<Fault>) {
    let header_row = match choices.header_row {
        Some(row) => Some(row).filter(|it| *it > 0),
        None => likeliest_header(sheet, remembered),
    };
    let (headers, all) = (digest(sheet, header_row), sheet.columns_under(header_row));
    let (earlier, mut problems) = (remembered.get(&headers), Vec::new());
    let mut columns = BTreeMap::new();
    for &role in Role::ALL {
        let chosen = choices.columns.iter().rfind(|it| it.0 == role);
        let column = match (chosen.map(|it| it.1.trim()), earlier) {
            (Some(""), _) => Ok(None),
            (Some(wanted), _) => SheetColumn::find(&all, wanted)
                .map(Some)
                .or(Err(Problem::NoSuchColumn(role))),
            (None, Some(layout)) => Ok(layout.columns.get(&role).copied()),
            (None, None) => recognised(&all, role),
        };
        match column {
            Ok(column) => columns.extend(column.map(|it| (role, it))),
            Err(problem) => problems.push(problem),
        }
    }
    let has = |role| columns.contains_key(&role);
    if problems.is_empty() {
        problems.extend((!has(Role::Date)).then_some(Problem::MissingColumn(Role::Date)));
        problems.extend(
            (!Role::MONEY.into_iter().any(has)).then_some(Problem::MissingColumn(Role::Amount)),
        );
    }
    // Only the bank knows of a commission, and only the gateway of orders that were never paid.
    let is_the_banks = [Role::Commission, Role::Net, Role::Credit, Role::Debit]
        .into_iter()
        .any(has);
    let has_orders = (has(Role::OrderId) || has(Role::OrderNumber))
        && (has(Role::Status) || has(Role::Refunded));
    let likeliest = if has_orders && !is_the_banks {
        Source::Console
    } else {
        Source::Bank
    };
    let source = choices
        .source
        .or(earlier.map(|it| it.source))
        .unwrap_or(likeliest);
    let understanding = Understanding {
        tabs: sheet.tabs().into(),
        tab: sheet.tab().map(String::from),
        header_row,
        columns: all,
        layout: Layout { source, columns },
        headers,
    };
    let faults = problems
        .into_iter()
        .map(|it| understanding.fault(header_row.unwrap_or(1), None, it));
    let faults = faults.collect();
    (understanding, faults)
}

/// One that was chosen before, or that we recognise, or else the widest row that has no date.
fn likeliest_header(sheet: &Sheet, remembered: &HashMap<String, Layout>) -> Option<u32> {
    let mut possible = possible_headers(sheet).into_iter();
    match possible.find(|(_, digest)| remembered.contains_key(digest)) {
        Some((Some(row), _)) => Some(row),
        Some((None, _)) => sheet.header_row(),
        None => sheet.header_row().or_else(|| {
            let widest = sheet.top().min_by_key(|row| Reverse(row.cells().len()))?;
            let has_a_date = widest.cells().any(|(_, cell)| cell.day().is_ok());
            (!has_a_date).then(|| widest.number())
        }),
    }
}

fn recognised(columns: &[SheetColumn], role: Role) -> Result<Option<usize>, Problem> {
    let ranked = columns.iter().filter_map(|column| {
        let (meant, rank) = meaning(column.header.as_deref()?)?;
        (meant == role).then_some((rank, column))
    });
    let best = ranked.clone().map(|it| it.0).min();
    let best = Vec::from_iter(ranked.filter(|it| Some(it.0) == best).map(|it| it.1));
    if best.len() > 1 && !matches!(role, Role::Label | Role::Reference) {
        let letters = best.iter().map(|it| it.letter.clone());
        return Err(Problem::SeveralColumns(role, letters.collect()));
    }
    Ok(best.first().map(|it| it.index))
}

impl Understanding {
    pub(crate) fn column(&self, role: Role) -> Option<&SheetColumn> {
        let index = self.layout.columns.get(&role)?;
        self.columns.iter().find(|it| it.index == *index)
    }

    pub(super) fn fault(&self, row: u32, role: Option<Role>, problem: Problem) -> Fault {
        let column = role.and_then(|it| self.column(it));
        let column = column.map(|it| it.header.as_ref().unwrap_or(&it.letter).clone());
        Fault {
            row,
            column,
            problem,
        }
    }
}
