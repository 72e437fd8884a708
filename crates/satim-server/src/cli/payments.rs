use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::process::ExitCode;

use anyhow::{Context, bail};
use futures_util::TryStreamExt;
use satim_payments::{CsvStyle, Entry, Filter, MAX_PAGE_SIZE, Payment, Payments, Status};
use serde::Serialize;
use serde_json::json;

use super::layout::{self, Table, time};
use super::period::Bounds;
use super::{Output, existing};
use crate::secrets;

/// List, show and export payments
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  satim payments list --review
  satim payments show order-1042
  satim payments export --from 2027-01-01 --to 2027-01-31 --output january.csv")]
pub(super) enum Command {
    /// List payments, newest first
    #[command(after_help = "Examples:
  satim payments list --status paid --from 2027-01-15
  satim payments list --review --json")]
    List {
        #[command(flatten)]
        selection: Selection,
        /// How many to list, 100 at most
        #[arg(long, default_value_t = 50)]
        limit: usize,
        /// Go on from where another list stopped
        #[arg(long)]
        cursor: Option<String>,
    },
    /// Show one payment and all that happened to it
    #[command(after_help = "Example:\n  satim payments show order-1042")]
    Show {
        /// Its id, its reference, or the number or the id of one of its orders
        payment: String,
    },
    /// Write payments as CSV, newest first
    #[command(after_help = "Examples:
  satim payments export --from 2027-01-01 --to 2027-01-31 > january.csv
  satim payments export --status paid --semicolon --output paid.csv")]
    Export {
        #[command(flatten)]
        selection: Selection,
        /// Semicolons and decimal commas, for Excel set to French
        #[arg(long)]
        semicolon: bool,
        /// Write this new file, not standard output
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

#[derive(clap::Args)]
pub(super) struct Selection {
    /// open, authorized, paid, partially_refunded, refunded, reversed, cancelled or expired
    #[arg(long)]
    status: Option<Status>,
    /// Exactly this reference
    #[arg(long)]
    reference: Option<String>,
    /// Only those with an open review
    #[arg(long)]
    review: bool,
    #[command(flatten)]
    created: Bounds,
}

impl Selection {
    fn filter(self) -> anyhow::Result<Filter> {
        let Bounds { from, to } = self.created.in_order()?;
        let mut filter = Filter::default();
        (filter.status, filter.reference) = (self.status, self.reference);
        (filter.created_from, filter.created_before) = (from, to);
        filter.in_review = self.review.then_some(true);
        Ok(filter)
    }
}

pub(super) async fn run(
    command: Command,
    config: &Path,
    output: Output,
) -> anyhow::Result<ExitCode> {
    existing::with_service(config, async |service| {
        let payments = service.payments()?;
        match command {
            Command::List {
                selection,
                limit,
                cursor,
            } => {
                list(
                    payments,
                    &selection.filter()?,
                    cursor.as_deref(),
                    limit,
                    output,
                )
                .await
            }
            Command::Show { payment } => show(payments, payment.trim(), output).await,
            Command::Export {
                selection,
                semicolon,
                output: file,
            } => {
                let style = if semicolon {
                    CsvStyle::Semicolon
                } else {
                    CsvStyle::Comma
                };
                match file {
                    Some(file) => {
                        export_to_file(payments, selection.filter()?, style, &file, output).await
                    }
                    None => export(payments, selection.filter()?, style, io::stdout()).await,
                }
            }
        }
    })
    .await?;
    Ok(ExitCode::SUCCESS)
}

async fn list(
    payments: &Payments,
    filter: &Filter,
    cursor: Option<&str>,
    limit: usize,
    output: Output,
) -> anyhow::Result<()> {
    let page = payments.list(filter, cursor, limit).await?;
    let mut table = Table::headed(&[
        "ID",
        "CREATED (ALGIERS)",
        "STATUS",
        ">AMOUNT",
        ">REFUNDED",
        "REFERENCE",
    ]);
    for payment in &page.payments {
        let status = format!(
            "{}{}",
            payment.status,
            payment.review().map_or("", |_| ", in review")
        );
        let amount = format!("{} {}", payment.amount, payment.currency);
        table.row(&[
            &payment.id,
            &time(payment.created_at),
            &status,
            &amount,
            &payment.amount_refunded,
            &payment.reference,
        ]);
    }
    let text = if page.payments.is_empty() {
        "No payment matches.".into()
    } else {
        format!("{table}{}", layout::more(page.next_cursor.as_ref()))
    };
    Ok(output.print(
        &json!({ "data": page.payments, "next_cursor": page.next_cursor }),
        text,
    )?)
}

async fn show(payments: &Payments, name: &str, output: Output) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Shown<'a> {
        #[serde(flatten)]
        payment: &'a Payment,
        timeline: &'a [Entry],
    }

    let mut filter = Filter::default();
    filter.search = Some(name.into());
    let found = payments.list(&filter, None, MAX_PAGE_SIZE).await?.payments;
    let payment = match found.as_slice() {
        [payment] => payment,
        [] => bail!("no payment has {name:?} as its id, reference, order number or order id"),
        several => {
            let choices: Vec<_> = several
                .iter()
                .map(|payment| format!("{} ({})", payment.id, payment.status))
                .collect();
            bail!(
                "{name:?} names several payments; give one of these ids:\n  {}",
                choices.join("\n  ")
            )
        }
    };
    let timeline = payments.timeline(&payment.id).await?;
    let text = format!("{}\n\n{}", facts(payment), history(&timeline));
    Ok(output.print(
        &Shown {
            payment,
            timeline: &timeline,
        },
        text,
    )?)
}

fn facts(payment: &Payment) -> Table {
    let mut facts = Table::default();
    facts.row(&[&"Payment", &payment.id]);
    facts.row(&[&"Reference", &payment.reference]);
    facts.fact("Description", payment.description.as_ref());
    facts.row(&[&"Status", &payment.status]);
    let Payment {
        amount,
        currency,
        amount_captured,
        amount_refunded,
        ..
    } = payment;
    facts.row(&[
        &"Amount",
        &format!("{amount} {currency} ({amount_captured} captured, {amount_refunded} refunded)"),
    ]);
    facts.row(&[&"Checkout", &payment.checkout_url]);
    for attempt in &payment.attempts {
        let order_id = attempt.order_id.as_ref().map_or("none", |id| id.as_str());
        facts.row(&[
            &"Attempt",
            &format!(
                "{}: order number {}, order id {order_id}",
                attempt.state, attempt.order_number
            ),
        ]);
    }
    for operation in &payment.operations {
        let why = operation
            .message
            .as_ref()
            .map(|message| format!(" ({message})"))
            .unwrap_or_default();
        facts.row(&[
            &"Operation",
            &format!(
                "{}: {} of {}{why}",
                operation.status, operation.kind, operation.amount
            ),
        ]);
    }
    for review in payment.reviews.iter().filter(|review| review.is_open()) {
        facts.row(&[
            &"Open review",
            &format!("{}: {}; {}", review.id, review.reason, review.evidence),
        ]);
    }
    facts
}

fn history(timeline: &[Entry]) -> Table {
    let mut table = Table::headed(&["TIME (ALGIERS)", "WHAT", "STATE", "DETAIL"]);
    for entry in timeline {
        let actor = entry.actor.as_ref().map(|actor| format!("by {actor}"));
        let detail: Vec<_> = entry.detail.iter().cloned().chain(actor).collect();
        table.row(&[
            &time(entry.at),
            &entry.kind,
            &entry.state,
            &detail.join(", "),
        ]);
    }
    table
}

async fn export(
    payments: &Payments,
    filter: Filter,
    style: CsvStyle,
    mut to: impl Write,
) -> anyhow::Result<()> {
    let mut chunks = pin!(payments.export_csv(filter, style));
    while let Some(chunk) = chunks.try_next().await? {
        to.write_all(&chunk)?;
    }
    Ok(to.flush()?)
}

async fn export_to_file(
    payments: &Payments,
    filter: Filter,
    style: CsvStyle,
    path: &Path,
    output: Output,
) -> anyhow::Result<()> {
    let name = path.display();
    let file = secrets::create_new(path).with_context(|| format!("cannot write {name}"))?;
    if let Err(error) = export(payments, filter, style, file).await {
        // Half an export must not pass for a whole one.
        drop(std::fs::remove_file(path));
        return Err(error.context(format!("cannot write {name}")));
    }
    Ok(output.print(
        &json!({ "file": name.to_string() }),
        format_args!("Wrote {name}."),
    )?)
}
