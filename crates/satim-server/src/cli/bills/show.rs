use std::process::ExitCode;

use anyhow::Context;
use satim_billing::{Bill, BillFilter, Billing};

use crate::cli::layout::{Table, time};
use crate::cli::{Output, existing};
use crate::service::mailing::{BillMail, Mailing};

/// Show one bill, who changed it, and its e-mails
#[derive(clap::Args)]
#[command(after_help = "Example:\n  satim bills show 0012")]
pub(in crate::cli) struct Arguments {
    /// Its reference or its id
    bill: String,
}

pub(super) async fn run(
    arguments: Arguments,
    target: &existing::Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    existing::with_merchant(target, async |service, merchant| {
        let billing = merchant.billing()?;
        let bill = find(billing, &arguments.bill).await?;
        let mails = Mailing::new(service, merchant, billing)
            .mails_of(&bill)
            .await?;
        let text = format!(
            "{}\n\n{}",
            facts(billing, &bill).await?,
            history(billing, &bill, &mails).await?
        );
        output.print(&bill, text.trim_end())?;
        Ok(ExitCode::SUCCESS)
    })
    .await
}

pub(super) async fn find(billing: &Billing, name: &str) -> anyhow::Result<Bill> {
    let mut filter = BillFilter::default();
    filter.reference = Some(name.into());
    if let Some(bill) = billing.bills(&filter, None, 1).await?.items.pop() {
        return Ok(bill);
    }
    let id = name.parse().ok();
    let id = id.with_context(|| format!("no bill has {name:?} as its reference or id"))?;
    Ok(billing.bill(&id).await?)
}

async fn facts(billing: &Billing, bill: &Bill) -> anyhow::Result<Table> {
    let customer = billing
        .customer_of(bill)
        .await?
        .map(|it| it.details)
        .unwrap_or_default();
    let settlement = bill.settlement.clone().unwrap_or_default();
    let late = if bill.is_late(billing.today()) {
        ", late"
    } else {
        ""
    };
    let mut table = Table::default();
    table.fact("Bill", Some(&bill.id));
    table.fact("Reference", Some(&bill.reference));
    table.fact("Status", Some(format!("{}{late}", bill.status)));
    table.fact("Amount", Some(format!("{} DZD", bill.amount)));
    table.fact("Description", bill.description.as_ref());
    table.fact("Due", bill.due_on);
    table.fact("Customer", customer.name);
    table.fact("E-mail", customer.email);
    table.fact("Phone", customer.phone);
    table.fact("Address", Some(&bill.url));
    table.fact("Payment", bill.payment_id.as_ref());
    table.fact("Settled by", settlement.method);
    table.fact("Note", settlement.note);
    table.fact("Repeats", bill.repeat);
    table.fact("Next due", bill.next_due_on);
    table.fact("Import", bill.import_id.as_ref());
    table.fact("Created", Some(time(bill.created_at)));
    table.fact("Closed", bill.closed_at.map(time));
    table.fact("Erased", bill.erased_at.map(time));
    Ok(table)
}

async fn history(billing: &Billing, bill: &Bill, mails: &[BillMail]) -> anyhow::Result<Table> {
    let mut table = Table::default();
    for entry in billing.bill_history(&bill.id).await? {
        let former = entry.former_amount.map(|it| format!("was {it} DZD"));
        let (actor, former) = (entry.actor.unwrap_or_default(), former.unwrap_or_default());
        table.row(&[&time(entry.at), &entry.deed, &actor, &former]);
    }
    for mail in mails {
        let what = mail.reminder_on.map_or("e-mail", |_| "reminder");
        table.row(&[&time(mail.changed_at()), &what, &mail.state, &""]);
    }
    Ok(table)
}
