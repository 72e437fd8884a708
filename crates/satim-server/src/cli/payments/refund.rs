use anyhow::bail;
use satim::Amount;
use satim_payments::{NewOperation, OperationStatus};

use super::find::find;
use crate::cli::{Output, actor, worker};
use crate::service::{Merchant, Service};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// Its id, its reference, or the number or the id of one of its orders
    payment: String,
    /// Your name for this one refund. However often it is given, the refund is sent once
    #[arg(long, value_name = "KEY")]
    idempotency_key: String,
    /// How much [default: all that is left]
    #[arg(long)]
    amount: Option<Amount>,
    /// Why, for your own records
    #[arg(long, value_name = "TEXT")]
    reason: Option<String>,
}

pub(super) async fn refund(
    service: &Service,
    merchant: &Merchant,
    arguments: Arguments,
    output: Output,
) -> anyhow::Result<()> {
    let payments = merchant.payments()?;
    let payment = find(payments, &arguments.payment).await?;
    let request = NewOperation::new(arguments.idempotency_key)
        .amount(arguments.amount)
        .reason(arguments.reason.unwrap_or_default())
        .actor(actor::name());
    let refunding = async { Ok(payments.refund(&payment.id, request).await?) };
    let refund = worker::beside(service, merchant, refunding).await?;
    let what = format!("the refund of {} {}", refund.amount, payment.currency);
    output.print(&refund, format_args!("{}: {what}", refund.status))?;
    match refund.status {
        OperationStatus::Succeeded => Ok(()),
        OperationStatus::Failed => bail!("{what} failed: {}", refund.message.unwrap_or_default()),
        _ => bail!(
            "the outcome is not known yet. Run the same command again to learn it: it sends nothing twice"
        ),
    }
}
