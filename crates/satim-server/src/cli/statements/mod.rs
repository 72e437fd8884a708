mod import;
mod result;

use std::process::ExitCode;

use anyhow::Context;
use serde_json::json;

use self::result::Report;
use super::layout::{self, Table};
use super::{Output, actor, existing};
use crate::service::statements::{Statement, Statements};

const PAGE_SIZE: usize = 100;

/// Match the bank's statements, and the exports of SATIM's console, with the journal
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  satim statements import january.csv
  satim statements list")]
pub(super) enum Command {
    Import(import::Arguments),
    /// List the imported statements, the latest first
    #[command(after_help = "Example:\n  satim statements list")]
    List {
        /// Go on from an earlier list
        #[arg(long)]
        cursor: Option<String>,
    },
    /// Match a statement's leftover rows again, and show its result
    #[command(after_help = "Example:\n  satim statements match stm_5f0c…")]
    Match {
        /// The statement's id
        id: String,
    },
    /// Remove a wrong import, with its matches. No payment changes
    #[command(after_help = "Example:\n  satim statements remove stm_5f0c…")]
    Remove {
        /// The statement's id
        id: String,
    },
}

pub(super) async fn run(
    command: Command,
    target: &existing::Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    existing::with_merchant(target, async |service, merchant| {
        let (statements, t) = (
            service.statements(merchant)?,
            service.texts.of(satim::Language::English),
        );
        match command {
            Command::Import(arguments) => {
                return import::run(arguments, &statements, t, output).await;
            }
            Command::List { cursor } => list(&statements, cursor.as_deref(), output).await?,
            Command::Match { id } => {
                let statement = find(&statements, &id).await?;
                statements.match_again(&statement).await?;
                let report = Report::of(&statements, statement).await?;
                output.print(&report, report.describe(t))?;
            }
            Command::Remove { id } => {
                let statement = find(&statements, &id).await?;
                statements.remove(&statement, &actor::name()).await?;
                output.print(
                    &json!({ "removed": statement.id }),
                    "The statement was removed.",
                )?;
            }
        }
        Ok(ExitCode::SUCCESS)
    })
    .await
}

async fn find(statements: &Statements, id: &str) -> anyhow::Result<Statement> {
    let found = statements.get(id.trim()).await?;
    found.with_context(|| {
        format!("there is no statement {id:?}: `satim statements list` shows them")
    })
}

async fn list(statements: &Statements, cursor: Option<&str>, output: Output) -> anyhow::Result<()> {
    let after = match cursor {
        Some(id) => Some(find(statements, id).await?),
        None => None,
    };
    let (found, next_cursor) = statements.list(after.as_ref(), PAGE_SIZE).await?;
    let mut table = Table::headed(&["ID", "SOURCE", "FROM", "TO", "FILE", ""]);
    for it in &found {
        let stage = if it.is_whole { "" } else { "incomplete" };
        table.row(&[
            &it.id,
            &it.source,
            &it.first_day,
            &it.last_day,
            &it.file_name,
            &stage,
        ]);
    }
    let text = match found.is_empty() {
        true => "No statement has been imported.".into(),
        false => format!("{table}{}", layout::more(next_cursor.as_ref())),
    };
    Ok(output.print(&json!({ "data": found, "next_cursor": next_cursor }), text)?)
}
