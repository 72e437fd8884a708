use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, bail};
use clap::Args;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::result::Report;
use crate::cli::layout::printable;
use crate::cli::sheets::{chosen_column, read_sheet};
use crate::cli::{Output, actor};
use crate::service::statements::reading::{Choices, Fault, Reading, Role};
use crate::service::statements::{Source, Statements};
use crate::text::i18n::Translator;

const EXAMPLES: &str = "\
Examples:
  satim statements import january.csv
  satim statements import orders.xlsx --source console
  satim statements import january.ods --column date=B --column amount='Mt opé'";

/// Import an XLSX, ODS or CSV file, and match its rows. With any error in it, nothing is imported
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(in crate::cli) struct Arguments {
    /// The statement. Importing it again counts nothing twice, and finishes an import that was stopped
    file: PathBuf,
    /// Who wrote it [default: as its columns suggest]
    #[arg(long)]
    source: Option<Source>,
    /// The tab to read [default: the first that has known headers]
    #[arg(long, value_name = "NAME")]
    tab: Option<String>,
    /// The row that has the headers, or 0 for none [default: the one that is recognised]
    #[arg(long, value_name = "ROW")]
    header_row: Option<u32>,
    /// A column's letter or header, as in amount=D, or nothing, as in status=. It is remembered
    #[arg(long, value_name = "ROLE=COLUMN", value_parser = chosen_column::<Role>)]
    column: Vec<(Role, String)>,
}

pub(super) async fn run(
    arguments: Arguments,
    statements: &Statements,
    t: Translator<'_>,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let Arguments {
        file,
        source,
        tab,
        header_row,
        column: columns,
    } = arguments;
    let failure = || format!("cannot import {}", file.display());
    let choices = Choices {
        tab,
        header_row,
        columns,
        source,
    };
    let reading = match statements
        .read(read_sheet(&file).with_context(failure)?, choices)
        .await?
    {
        Ok(reading) => reading,
        Err(cause) => {
            if output.json {
                output.print(
                    &refusal(vec![
                        json!({ "row": null, "column": null, "detail": cause.to_string() }),
                    ]),
                    "",
                )?;
            }
            bail!("{}: {}", failure(), printable(&cause.to_string()));
        }
    };
    let understood = describe(&reading);
    if !reading.faults.is_empty() {
        refuse(&reading.faults, &understood, t, output)?;
        return Ok(ExitCode::FAILURE);
    }
    let progress = ProgressBar::new_spinner().with_message("Matching every row");
    progress.enable_steady_tick(Duration::from_millis(100));
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let statement = statements.import(reading, &name, &actor::name()).await;
    progress.finish_and_clear();
    let report = Report::of(statements, statement?).await?;
    output.print(
        &report,
        format_args!("{understood}\n{}", report.describe(t)),
    )?;
    Ok(ExitCode::SUCCESS)
}

/// How the file was read.
fn describe(reading: &Reading) -> String {
    let understanding = &reading.understanding;
    let columns = Role::ALL
        .iter()
        .filter_map(|role| Some(format!(" {role}={}", understanding.column(*role)?.letter)));
    let mut text = format!("Columns:{}\n", String::from_iter(columns));
    if let Some(tab) = understanding
        .tab
        .as_ref()
        .filter(|_| understanding.tabs.len() > 1)
    {
        text += &format!("Tab: {}\n", printable(tab));
    }
    if reading.ignored > 0 {
        text += &format!(
            "Rows that are not money in dinars, such as balances and unpaid orders: {}\n",
            reading.ignored
        );
    }
    text
}

fn refuse(
    faults: &[Fault],
    understood: &str,
    t: Translator,
    output: Output,
) -> std::io::Result<()> {
    let errors = faults
        .iter()
        .map(|it| json!({ "row": it.row, "column": it.column, "detail": it.explain(t) }));
    let lines = faults.iter().map(|it| {
        let column = it
            .column
            .as_ref()
            .map(|it| format!(", {it}"))
            .unwrap_or_default();
        printable(&format!("Row {}{column}: {}", it.row, it.explain(t))) + "\n"
    });
    let advice = match faults.iter().any(Fault::is_about_columns) {
        true => " Choose a column with --column, as in --column amount=D.",
        false => "",
    };
    let text = format!(
        "{understood}{}Nothing was imported.{advice}",
        String::from_iter(lines)
    );
    output.print(&refusal(errors.collect()), text)
}

fn refusal(errors: Vec<Value>) -> Value {
    json!({ "matched": 0, "commission": "0.00", "unmatched_rows": [], "unmatched_movements": [], "errors": errors })
}
