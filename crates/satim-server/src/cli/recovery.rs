use std::process::ExitCode;

use satim_inbox::with_causes;
use satim_payments::{Payments, Recovery, RecoveryObstacle};
use serde_json::json;

use super::layout::{Table, count, time};
use super::{Output, actor, existing};
use crate::service::{Merchant, Service};

const NONE: &str = "No search for lost orders is going on.";

/// Show the search for the orders that a restore lost, and what a person must do
///
/// No customer can start paying until that search is over. The service carries it out, and so does
/// `satim reconcile`. Without --merchant, it names every merchant that has a search.
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  satim recovery\n  satim recovery end")]
pub(super) struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Let customers pay again, once every order paid since the backup is in the books
    ///
    /// Check that in SATIM's console first. A customer whose paid order is missing can be charged
    /// a second time.
    #[command(after_help = "Example:\n  satim recovery end")]
    End,
}

pub(super) async fn run(
    Arguments { command }: Arguments,
    target: &existing::Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    existing::with_merchant(target, async |service, merchant| match command {
        None if target.merchant.is_none() && service.listing().has_stored() => {
            show_all(service, output).await
        }
        None => show(merchant, output).await,
        Some(Command::End) => end(merchant.payments()?, output).await,
    })
    .await?;
    Ok(ExitCode::SUCCESS)
}

async fn show(merchant: &Merchant, output: Output) -> anyhow::Result<()> {
    let recovery = merchant.payments()?.recovery().await?;
    let stored = (!merchant.is_home).then(|| merchant.name());
    let text = recovery
        .as_ref()
        .map_or(NONE.into(), |it| describe(it, stored));
    Ok(output.print(&json!({ "recovery": recovery }), text)?)
}

/// The home merchant's search, and a line for each stored merchant that has one.
async fn show_all(service: &Service, output: Output) -> anyhow::Result<()> {
    let recovery = match service.home().payments() {
        Ok(payments) => payments.recovery().await?,
        Err(_) => None,
    };
    let (mut merchants, mut table) = (Vec::new(), Table::headed(&["MERCHANT", "ITS SEARCH"]));
    for name in service.recovering_merchants().await? {
        let read = async {
            anyhow::Ok(
                service
                    .chosen_merchant(Some(&name))
                    .await?
                    .payments()?
                    .recovery()
                    .await?,
            )
        };
        let (recovery, error) = match read.await {
            Ok(None) => continue,
            Ok(recovery) => (recovery, None),
            Err(error) => (None, Some(with_causes(error.as_ref()))),
        };
        let state = match (&error, recovery.as_ref().and_then(|it| it.obstacle)) {
            (Some(error), _) => format!("cannot go on: {error}"),
            (None, Some(_)) => format!("needs a person: run `satim recovery --merchant {name}`"),
            (None, None) => "goes on, and ends by itself".into(),
        };
        table.row(&[&name, &state]);
        merchants.push(json!({ "name": name, "recovery": recovery, "error": error }));
    }
    let home = recovery
        .as_ref()
        .map(|it| format!("{}: {}", service.name(), describe(it, None)));
    let parts = Vec::from_iter(
        home.into_iter()
            .chain((!merchants.is_empty()).then(|| table.to_string())),
    );
    let text = if parts.is_empty() {
        NONE.into()
    } else {
        parts.join("\n\n")
    };
    Ok(output.print(
        &json!({ "recovery": recovery, "merchants": merchants }),
        text,
    )?)
}

async fn end(payments: &Payments, output: Output) -> anyhow::Result<()> {
    let ended = payments.end_recovery().await?;
    let mut text = NONE;
    if let Some(recovery) = &ended {
        tracing::warn!(
            by = actor::name(),
            orders_found = recovery.orders_found,
            "a person ended the search for lost orders"
        );
        text = "The search for lost orders is ended, and customers can pay again.";
    }
    Ok(output.print(&json!({ "ended": ended }), text)?)
}

/// `merchant` is none for the home merchant.
pub(super) fn describe(recovery: &Recovery, merchant: Option<&str>) -> String {
    let option = merchant.filter(|_| recovery.obstacle.is_some());
    let option = option.map(|name| format!("\nAdd `--merchant {name}` to each of these commands."));
    format!(
        "No customer can start paying: {}.\n{}{}",
        state(recovery),
        advice(recovery),
        option.unwrap_or_default()
    )
}

pub(super) fn state(recovery: &Recovery) -> String {
    format!(
        "the search for lost orders began at {} (Algiers), and has found {}",
        time(recovery.since),
        count(recovery.orders_found, "order")
    )
}

pub(super) fn advice(recovery: &Recovery) -> String {
    let Some(obstacle) = recovery.obstacle else {
        return "The search ends by itself, if the service is running and the gateway answers."
            .into();
    };
    let cause = match obstacle {
        RecoveryObstacle::NoSearch => {
            "the terminal may not use getOrderStatusExtended.do, which finds an order by its number, or the gateway refuses one of the merchant's logins"
        }
        RecoveryObstacle::OldBackup => {
            "the backup is too old to tell which numbers the later orders have"
        }
        RecoveryObstacle::UnplacedOrder => {
            "the gateway does not say which payment one of the orders was made for"
        }
        _ => "the search cannot show that it has found every order",
    };
    format!(
        "A person is needed, because {cause}.
  1. In SATIM's console, list the orders that were paid since the backup.
  2. Run `satim payments adopt ORDER_ID` for each, with `--payment REFERENCE` if you know it.
  3. Run `satim recovery end`."
    )
}
