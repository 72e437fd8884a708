//! How a sheet was understood, and what importing it would do.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use satim::Language;
use satim_billing::import::{Report, Upload};
use satim_billing::limits::MAX_IMPORT_NAME_CHARS;
use satim_billing::sheet::{Role, SheetColumn};
use satim_payments::limits::MAX_DESCRIPTION_CHARS;

use super::choices::{NO_COLUMN, address_with, columns_of, field_of};
use super::errors::Explained;
use super::{Previewed, check, preview_of, row_numbers};
use crate::text::sheet::role_name;
use crate::web::console::failure::Answer;
use crate::web::console::frame::{Frame, Notice};
use crate::web::console::visit::Visit;
use crate::web::page;
use crate::web::words::Words;

const SHOWN_ERRORS: usize = 50;
const SHOWN_IGNORED_ROWS: usize = 20;
const CAPTION_CHARS: usize = 50;
const FAULTS: [&str; 3] = ["changed", "choice", "name"];

#[derive(Template)]
#[template(path = "console/imports/preview.html")]
struct PreviewPage<'a> {
    frame: Frame<'a>,
    upload: Upload,
    report: Report,
    errors: Vec<Explained>,
    selects: Vec<Select>,
    /// None if the sheet has a column for it.
    language: Option<Language>,
    may_confirm: bool,
    fault: Option<String>,
    notice: Option<Notice>,
}

/// The choice of one role's column.
struct Select {
    field: String,
    label: String,
    chosen: Option<usize>,
    /// It is needed and was not found, or several columns could be it.
    is_a_question: bool,
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Path(id): Path<String>,
) -> Answer {
    let Previewed {
        upload,
        chosen,
        sheet,
    } = match check(&visit, &id).await? {
        Ok(previewed) => previewed,
        Err(page) => return Ok(page),
    };
    let (frame, report) = (visit.frame(), sheet.report);
    let (t, mapping) = (frame.t, &report.mapping);
    let select = |role: &Role| Select {
        field: field_of(*role),
        label: role_name(*role, t),
        chosen: mapping.column(*role),
        is_a_question: mapping.column(*role).is_none()
            && (role.is_required() || mapping.candidates(*role).len() > 1),
    };
    let notice = match (report.errors.is_empty(), report.new) {
        (false, _) => Some(("bad", t.get("console-import-has-errors"))),
        (true, 0) => Some(("good", t.get("console-import-all-there"))),
        (true, _) => None,
    };
    let fault = chosen
        .fault
        .or(FAULTS.into_iter().find(|it| *it == visit.fault()));
    let errors = report.errors.iter().take(SHOWN_ERRORS);
    let preview = PreviewPage {
        errors: errors.map(|it| Explained::new(t, it)).collect(),
        selects: Role::ALL.iter().map(select).collect(),
        language: (chosen.choices.language).filter(|_| mapping.column(Role::Language).is_none()),
        may_confirm: notice.is_none(),
        notice: notice.map(|(tone, text)| Notice { tone, text }),
        fault: fault.map(|it| frame.name("import-fault", it)),
        frame,
        upload,
        report,
    };
    Ok(page::render(StatusCode::OK, &preview))
}

/// `D · Montant (12 400,00)`.
fn caption(column: &SheetColumn) -> String {
    let header = column.header.as_deref().unwrap_or_default();
    let example = column.example.as_ref().map(|it| format!(" ({it})"));
    let caption = format!(
        "{} · {header}{}",
        column.letter,
        example.unwrap_or_default()
    );
    caption.chars().take(CAPTION_CHARS).collect()
}

impl PreviewPage<'_> {
    fn count(&self, count: &u32) -> String {
        self.frame.number(u64::from(*count))
    }

    fn role(&self, role: Role) -> String {
        role_name(role, self.frame.t)
    }

    fn words<'t>(&self, text: &'t str) -> Words<'t> {
        Words::new(text, self.frame.t.language())
    }

    fn bad_rows(&self) -> String {
        let rows = self.report.errors.chunk_by(|a, b| a.row == b.row);
        self.frame.number(rows.count() as u64)
    }

    fn row_number(&self, row: &u32) -> String {
        (self.frame.t).with("console-import-row-number", &[("row", &row.to_string())])
    }

    fn more_errors(&self) -> Option<String> {
        let counts = [self.errors.len(), self.report.errors.len()];
        let [shown, count] = counts.map(|it| self.frame.number(it as u64));
        let counts = [("shown", &*shown), ("count", &*count)];
        (shown != count).then(|| self.frame.t.with("console-import-more-errors", &counts))
    }

    fn errors_address(&self) -> String {
        let page = format!("{}/errors", preview_of(&self.upload.id));
        address_with(self.frame.visit, &page, "")
    }

    fn ignored_rows(&self) -> Option<String> {
        let all = &self.report.ignored_rows;
        let rows = row_numbers(&all[..all.len().min(SHOWN_IGNORED_ROWS)], all.len());
        (!all.is_empty())
            .then(|| (self.frame.t).with("console-import-ignored-rows", &[("rows", &rows)]))
    }

    fn confirmation(&self) -> String {
        let count = self.count(&self.report.new);
        (self.frame.t).with("console-import-confirm", &[("count", &count)])
    }
}
