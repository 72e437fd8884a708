use std::io::{self, Write};
use std::path::PathBuf;
use std::pin::pin;
use std::process::ExitCode;

use anyhow::Context;
use futures_util::TryStreamExt;
use satim_billing::Billing;
use satim_payments::{Customer, CustomerId, Payments};
use serde_json::json;

use super::layout::{self, Table, time};
use super::{Output, actor, erasing, existing};
use crate::service::dossier;
use crate::settings::secrets;

/// Find a customer, export what is held on them, or erase it
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  satim customers list --matching client@example.dz
  satim customers export cus_000644a2b1c3d4e5f60718293a4b5c6d --output customer.json
  satim customers erase cus_000644a2b1c3d4e5f60718293a4b5c6d")]
pub(super) enum Command {
    /// List customers, newest first
    #[command(after_help = "Example:\n  satim customers list --matching '0550 00 00 01'")]
    List {
        /// Any part of a name, an e-mail address or a phone number
        #[arg(long, value_name = "TEXT")]
        matching: Option<String>,
        /// How many to list, 100 at most
        #[arg(long, default_value_t = 50)]
        limit: usize,
        /// Go on from where another list stopped
        #[arg(long)]
        cursor: Option<String>,
    },
    /// Write a customer's details, payments and bills as JSON
    #[command(
        after_help = "Example:\n  satim customers export cus_000644a2b1c3d4e5f60718293a4b5c6d"
    )]
    Export {
        /// Their id, as `customers list` shows it
        id: CustomerId,
        /// Write this new file, not standard output
        #[arg(long, short, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Erase a customer, and the details of their payments and bills
    ///
    /// The amounts, dates, references and order numbers stay. It cannot be undone.
    #[command(
        after_help = "Example:\n  satim customers erase cus_000644a2b1c3d4e5f60718293a4b5c6d"
    )]
    Erase {
        /// Their id, as `customers list` shows it
        id: CustomerId,
        /// Do not ask for a confirmation
        #[arg(long, short)]
        yes: bool,
    },
}

pub(super) async fn run(
    command: Command,
    target: &existing::Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    existing::with_merchant(target, async |service, merchant| {
        let (payments, billing) = (merchant.payments()?, merchant.billing()?);
        match command {
            Command::List {
                matching,
                limit,
                cursor,
            } => {
                list(
                    payments,
                    &matching.unwrap_or_default(),
                    cursor.as_deref(),
                    limit,
                    output,
                )
                .await
            }
            Command::Export { id, output: file } => {
                let customer = payments.customer(&id).await?;
                let Some(path) = file else {
                    return export(billing, &customer, io::stdout()).await;
                };
                let name = path.display();
                let file =
                    secrets::create_new(&path).with_context(|| format!("cannot write {name}"))?;
                if let Err(error) = export(billing, &customer, file).await {
                    // Half an export must not pass for a whole one.
                    drop(std::fs::remove_file(&path));
                    return Err(error.context(format!("cannot write {name}")));
                }
                Ok(output.print(
                    &json!({ "file": name.to_string() }),
                    format_args!("Wrote {name}."),
                )?)
            }
            Command::Erase { id, yes } => {
                let customer = payments.customer(&id).await?;
                let others = payments.customers_like(&customer).await?;
                erasing::confirm(yes, &table(&[customer]))?;
                service.erase_customer(billing, &id, &actor::name()).await?;
                erasing::finish(service).await?;
                let mut text = format!("Erased {id}.");
                if !others.is_empty() {
                    text += &format!(
                        " These have the same address or number, and are kept:\n\n{}",
                        table(&others)
                    );
                }
                let kept = Vec::from_iter(others.iter().map(|it| &it.id));
                Ok(output.print(
                    &json!({ "id": id, "result": "erased", "similar": kept }),
                    text,
                )?)
            }
        }
    })
    .await?;
    Ok(ExitCode::SUCCESS)
}

async fn list(
    payments: &Payments,
    text: &str,
    cursor: Option<&str>,
    limit: usize,
    output: Output,
) -> anyhow::Result<()> {
    let (found, next_cursor) = payments.find_customers(text, cursor, limit).await?;
    let text = match found.is_empty() {
        true => "No customer matches.".into(),
        false => format!("{}{}", table(&found), layout::more(next_cursor.as_ref())),
    };
    Ok(output.print(&json!({ "data": found, "next_cursor": next_cursor }), text)?)
}

fn table(customers: &[Customer]) -> Table {
    let mut table = Table::headed(&["ID", "SINCE (ALGIERS)", "PHONE", "E-MAIL", "NAME"]);
    for Customer {
        id,
        details,
        created_at,
        ..
    } in customers
    {
        let [phone, email, name] = [&details.phone, &details.email, &details.name]
            .map(|it| it.as_deref().unwrap_or_default());
        table.row(&[id, &time(*created_at), &phone, &email, &name]);
    }
    table
}

async fn export(billing: &Billing, customer: &Customer, mut to: impl Write) -> anyhow::Result<()> {
    let mut pieces = pin!(dossier::export(billing, customer));
    while let Some(piece) = pieces.try_next().await? {
        to.write_all(piece.as_bytes())?;
    }
    Ok(to.flush()?)
}
