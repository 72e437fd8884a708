use std::process::ExitCode;

use satim_billing::{BillFilter, BillStatus};
use serde_json::json;

use crate::cli::layout::{self, Table};
use crate::cli::{Output, existing};

/// List bills, newest first
#[derive(clap::Args)]
#[command(after_help = "Examples:
  satim bills list --late
  satim bills list --status paid --json")]
pub(in crate::cli) struct Arguments {
    /// open, paid, settled or void
    #[arg(long, value_parser = status)]
    status: Option<BillStatus>,
    /// Only those that are open after their due date
    #[arg(long)]
    late: bool,
    /// Exactly this reference
    #[arg(long)]
    reference: Option<String>,
    /// Only those that this import created
    #[arg(long, value_name = "ID")]
    import: Option<String>,
    /// How many to list, 100 at most
    #[arg(long, default_value_t = 50)]
    limit: usize,
    /// Go on from where another list stopped
    #[arg(long)]
    cursor: Option<String>,
}

fn status(text: &str) -> Result<BillStatus, &'static str> {
    text.parse().or(Err("must be open, paid, settled or void"))
}

pub(super) async fn run(
    arguments: Arguments,
    target: &existing::Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let mut filter = BillFilter::default();
    (filter.status, filter.late) = (arguments.status, arguments.late.then_some(true));
    (filter.reference, filter.import_id) = (arguments.reference, arguments.import);
    let (page, today) = existing::with_merchant(target, async |_, merchant| {
        let (billing, cursor) = (merchant.billing()?, arguments.cursor.as_deref());
        Ok((
            billing.bills(&filter, cursor, arguments.limit).await?,
            billing.today(),
        ))
    })
    .await?;
    let mut table = Table::headed(&["ID", "DUE", "STATUS", ">AMOUNT", "REFERENCE"]);
    for bill in &page.items {
        let due = bill.due_on.map(|it| it.to_string()).unwrap_or_default();
        let late = if bill.is_late(today) { ", late" } else { "" };
        let (status, amount) = (
            format!("{}{late}", bill.status),
            format!("{} DZD", bill.amount),
        );
        table.row(&[&bill.id, &due, &status, &amount, &bill.reference]);
    }
    let text = match page.items.is_empty() {
        true => "No bill matches.".into(),
        false => format!("{table}{}", layout::more(page.next_cursor.as_ref())),
    };
    output.print(
        &json!({ "data": page.items, "next_cursor": page.next_cursor }),
        text,
    )?;
    Ok(ExitCode::SUCCESS)
}
