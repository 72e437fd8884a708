use std::process::ExitCode;

use satim_payments::{Payments, Recovery, RecoveryObstacle};
use serde_json::json;

use super::layout::{count, time};
use super::{Output, actor, existing};

const NONE: &str = "No search for lost orders is going on.";

/// Show the search for the orders that a restore lost, and what a person must do
///
/// No customer can start paying until that search is over. The service carries it out, and so does
/// `satim reconcile`.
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
    existing::with_merchant(target, async |_, merchant| match command {
        None => show(merchant.payments()?, output).await,
        Some(Command::End) => end(merchant.payments()?, output).await,
    })
    .await?;
    Ok(ExitCode::SUCCESS)
}

async fn show(payments: &Payments, output: Output) -> anyhow::Result<()> {
    let recovery = payments.recovery().await?;
    let text = recovery.as_ref().map_or(NONE.into(), describe);
    Ok(output.print(&json!({ "recovery": recovery }), text)?)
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

pub(super) fn describe(recovery: &Recovery) -> String {
    format!(
        "No customer can start paying: {}.\n{}",
        state(recovery),
        advice(recovery)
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
            "the terminal may not use getOrderStatusExtended.do, which finds an order by its number"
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
