use satim_payments::{Payment, Payments, SetAside, TimelineEntry};
use serde::Serialize;

use super::find::find;
use crate::cli::Output;
use crate::cli::layout::{Table, time};

pub(super) async fn show(payments: &Payments, name: &str, output: Output) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Shown<'a> {
        #[serde(flatten)]
        payment: &'a Payment,
        timeline: &'a [TimelineEntry],
    }

    let payment = &find(payments, name).await?;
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

pub(super) fn facts(payment: &Payment) -> Table {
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
    for charge in payment.set_aside() {
        facts.row(&[&"Set aside", &set_aside(&charge)]);
    }
    for review in payment.reviews.iter().filter(|review| review.is_open()) {
        facts.row(&[&"Open review", &format!("{}: {}", review.id, review.reason)]);
        facts.row(&[&"  The gateway shows", &review.evidence]);
        if let Some(terms) = &review.expected {
            facts.row(&[&"  We asked for", terms]);
        }
    }
    facts
}

fn set_aside(charge: &SetAside) -> String {
    let SetAside {
        attempt_id,
        amount,
        remaining,
        currency,
        ..
    } = charge;
    let how = if charge.held { "held" } else { "charged" };
    format!("{amount} {currency} {how} by {attempt_id}, of which {remaining} is not given back")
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
