use anyhow::bail;
use satim_payments::limits::MAX_PAGE_SIZE;
use satim_payments::{Filter, Payment, Payments, TimelineEntry};
use serde::Serialize;

use crate::cli::Output;
use crate::cli::layout::{Table, time};

pub(super) async fn show(payments: &Payments, name: &str, output: Output) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Shown<'a> {
        #[serde(flatten)]
        payment: &'a Payment,
        timeline: &'a [TimelineEntry],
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

fn history(timeline: &[TimelineEntry]) -> Table {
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
