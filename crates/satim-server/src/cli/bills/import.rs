use std::fmt;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Context;
use clap::Args;
use indicatif::{ProgressBar, ProgressStyle};
use jiff::civil::Date;
use satim::Language;
use satim_billing::Billing;
use satim_billing::import::{CheckedSheet, Choices, Import, Imported, Refusal};
use satim_billing::sheet::Role;
use serde_json::json;

use crate::cli::layout::{count, printable};
use crate::cli::sheets::{chosen_column, read_sheet};
use crate::cli::{Output, existing};
use crate::text::import_report::{ImportReport, SheetError};

const EXAMPLES: &str = "\
Examples:
  satim bills import fees.xlsx --dry-run
  satim bills import fees.xlsx --name 'First term' --due-on 2027-01-15
  satim bills import fees.ods --tab Janvier --column reference=Matricule --column amount=F";

/// Create bills from an XLSX, ODS or CSV file. With any error in it, none is created
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Arguments {
    /// The sheet. Importing it again changes nothing, or finishes an import that was stopped
    file: PathBuf,
    /// Only check it, and say what would be created
    #[arg(long)]
    dry_run: bool,
    /// What the console calls this import
    #[arg(long)]
    name: Option<String>,
    /// The tab to read [default: the first that has bills]
    #[arg(long, value_name = "NAME")]
    tab: Option<String>,
    /// The row that has the headers, or 0 for none [default: the one that is recognised]
    #[arg(long, value_name = "ROW")]
    header_row: Option<u32>,
    /// A column's letter or header, as in amount=D, or nothing, as in phone=
    #[arg(long, value_name = "ROLE=COLUMN", value_parser = chosen_column::<Role>)]
    column: Vec<(Role, String)>,
    /// The bills' language, if the sheet has no such column: fr, ar or en [default: fr]
    #[arg(long)]
    language: Option<Language>,
    /// The due date of the rows that have none, as 2027-01-15
    #[arg(long, value_name = "DATE")]
    due_on: Option<Date>,
    /// The description of the rows that have none
    #[arg(long, value_name = "TEXT")]
    description: Option<String>,
}

pub(super) async fn run(
    arguments: Arguments,
    target: &existing::Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let mut choices = Choices::default();
    (choices.tab, choices.header_row) = (arguments.tab, arguments.header_row);
    (choices.language, choices.due_on) = (arguments.language, arguments.due_on);
    (choices.description, choices.columns) = (arguments.description, arguments.column);
    let report = existing::with_merchant(target, async |_, merchant| {
        let billing = merchant.billing()?;
        let sheet = check(billing, &arguments.file, choices, output).await;
        let sheet = sheet.with_context(|| format!("cannot import {}", arguments.file.display()))?;
        match arguments.dry_run || !sheet.report.errors.is_empty() {
            true => Ok(ImportReport::new(sheet.report, None)),
            false => create(billing, sheet, arguments.name.as_deref()).await,
        }
    })
    .await?;
    output.print(&report, describe(&report, arguments.dry_run))?;
    Ok(match report.errors.is_empty() {
        true => ExitCode::SUCCESS,
        false => ExitCode::FAILURE,
    })
}

async fn create(
    billing: &Billing,
    sheet: CheckedSheet,
    name: Option<&str>,
) -> anyhow::Result<ImportReport> {
    let style = ProgressStyle::with_template("Creating bills {wide_bar} {pos}/{len}, {eta} left")?;
    let rows = sheet.report.new + sheet.report.unchanged;
    let progress = ProgressBar::new(rows.into()).with_style(style);
    let show = |import: &Import| progress.set_position(import.done().into());
    let imported = billing.import(&sheet, name, show).await;
    progress.finish_and_clear();
    let mut report = ImportReport::new(sheet.report, None);
    if let Some(Imported { import, created }) = imported? {
        (report.created, report.unchanged) = (created, import.rows - import.skipped - created);
        report.errors = import.skipped_rows.iter().map(skipped).collect();
        report.import = Some(import);
    }
    Ok(report)
}

async fn check(
    billing: &Billing,
    path: &Path,
    choices: Choices,
    output: Output,
) -> anyhow::Result<CheckedSheet> {
    let file = read_sheet(path)?;
    let progress = ProgressBar::new_spinner().with_message("Checking every row");
    progress.enable_steady_tick(Duration::from_millis(100));
    let sheet = billing.check_sheet(file, choices).await;
    progress.finish_and_clear();
    if let (Err(Refusal::Unreadable(cause)), true) = (&sheet, output.json) {
        // A script finds every fault of a file in one place.
        let error = json!({ "row": null, "column": null, "detail": cause.to_string() });
        output.print(
            &json!({ "created": 0, "unchanged": 0, "errors": [error] }),
            "",
        )?;
    }
    sheet.map_err(|refusal| anyhow::anyhow!(printable(&refusal.to_string())))
}

fn skipped(row: &u32) -> SheetError {
    SheetError {
        row: *row,
        column: None,
        detail: "a different bill took its reference during the import, so it was left out".into(),
    }
}

/// It is written line by line, and only if it is asked for, because every row may have errors.
fn describe(report: &ImportReport, is_dry_run: bool) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        let errors = report.errors.iter().map(|it| match &it.column {
            Some(column) => format!("Row {}, {column}: {}", it.row, it.detail),
            None => format!("Row {}: {}", it.row, it.detail),
        });
        for line in understanding(report).into_iter().chain(errors) {
            writeln!(f, "{}", printable(&line))?;
        }
        let (bills, unchanged) = (count(report.created.into(), "bill"), report.unchanged);
        if report.import.is_none() && !report.errors.is_empty() {
            let errors = count(report.errors.len() as u64, "error");
            write!(f, "The sheet has {errors}, so nothing was created.")
        } else if is_dry_run {
            let total = &report.total;
            write!(
                f,
                "It would create {bills}, for {total} DZD. Already there: {unchanged}."
            )
        } else {
            write!(f, "Created {bills}. Already there: {unchanged}.")
        }
    })
}

/// How the sheet was read.
fn understanding(report: &ImportReport) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some(tab) = report.tab.as_ref().filter(|_| report.tabs.len() > 1) {
        lines.push(format!("Tab: {tab} (of {})", report.tabs.join(", ")));
    }
    let columns = report
        .columns
        .iter()
        .map(|(role, letter)| format!("{role}={letter}"));
    let rows = report.ignored_rows.iter().map(u32::to_string);
    for (title, list) in [
        ("Columns", Vec::from_iter(columns).join(" ")),
        (
            "Columns that are not read",
            report.ignored_columns.join(", "),
        ),
        (
            "Numbers of the rows that are no bills",
            Vec::from_iter(rows).join(", "),
        ),
    ] {
        if !list.is_empty() {
            lines.push(format!("{title}: {list}"));
        }
    }
    lines
}
