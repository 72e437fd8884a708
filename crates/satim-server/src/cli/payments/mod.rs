mod adopt;
mod find;
mod refund;
mod show;

use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use satim::OrderId;
use satim_payments::{CsvStyle, CustomerId, Filter, Payments, Status};
use serde_json::json;

use self::adopt::adopt;
use self::show::show;
use super::layout::{self, Table, time};
use super::period::Bounds;
use super::{Output, actor, erasing, existing, files};

/// List, show, export, refund or erase payments, or adopt a lost order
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
    /// Refund a payment, or part of it
    ///
    /// It works whether or not the service is running, and exits with 0 only if the refund succeeded.
    #[command(after_help = "Example:
  satim payments refund order-1042 --idempotency-key return-7 --amount 300 --reason 'Torn cover'")]
    Refund(refund::Arguments),
    /// Erase a payment's description, items, answers, metadata and notes
    ///
    /// Its money, its reference and its customer stay. It cannot be undone.
    #[command(after_help = "Example:\n  satim payments erase order-1042")]
    Erase {
        /// Its id, its reference, or the number or the id of one of its orders
        payment: String,
        /// Do not ask for a confirmation
        #[arg(long, short)]
        yes: bool,
    },
    /// Bring an order that the gateway has, and the books lack, into the books
    ///
    /// The order joins the payment that it was made for. If the books lack that payment too, one is
    /// made, and its money goes to review. It works whether or not the service is running, and
    /// repeating it is harmless.
    #[command(after_help = "Examples:
  satim payments adopt V721uPPfNNofVQAAABL3
  satim payments adopt V721uPPfNNofVQAAABL3 --payment order-1042")]
    Adopt {
        /// The gateway's id for the order, as SATIM's console shows it
        order_id: OrderId,
        /// The payment that it was made for, if the order does not say
        #[arg(long, value_name = "ID_OR_REFERENCE")]
        payment: Option<String>,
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
    /// Any part of the reference, of the customer's details, of an item's name or of an answer
    #[arg(long, value_name = "TEXT")]
    matching: Option<String>,
    /// Only those of this customer
    #[arg(long, value_name = "ID")]
    customer: Option<CustomerId>,
    /// Only those with an open review
    #[arg(long)]
    review: bool,
    /// Only those with money at the gateway that their totals leave out
    #[arg(long)]
    set_aside: bool,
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
        (filter.matching, filter.customer_id) = (self.matching, self.customer);
        filter.set_aside = self.set_aside;
        Ok(filter)
    }
}

pub(super) async fn run(
    command: Command,
    target: &existing::Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    existing::with_merchant(target, async |service, merchant| {
        let payments = merchant.payments()?;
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
            Command::Show { payment } => show(payments, &payment, output).await,
            Command::Refund(arguments) => {
                refund::refund(service, merchant, arguments, output).await
            }
            Command::Erase { payment, yes } => {
                let payment = find::find(payments, &payment).await?;
                erasing::confirm(yes, &show::facts(&payment))?;
                let (billing, actor) = (merchant.billing()?, actor::name());
                let erased = service.erase_payment(billing, &payment.id, &actor).await?;
                erasing::finish(service).await?;
                Ok(output.print(
                    &erased,
                    format_args!("Erased the details of {}.", erased.id),
                )?)
            }
            Command::Adopt { order_id, payment } => {
                adopt(service, merchant, &order_id, payment.as_deref(), output).await
            }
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
                let csv = payments.export_csv(selection.filter()?, style);
                match file {
                    Some(path) => {
                        files::write_new(&path, output, async |file| files::pour(csv, file).await)
                            .await
                    }
                    None => files::pour(csv, io::stdout()).await,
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
