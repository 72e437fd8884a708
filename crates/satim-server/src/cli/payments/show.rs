use satim_payments::{Answer, Customer, Payment, Payments, SetAside, TimelineEntry};
use serde::Serialize;

use super::find::find;
use crate::cli::Output;
use crate::cli::layout::{Table, time};

pub(super) async fn show(payments: &Payments, name: &str, output: Output) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Shown<'a> {
        #[serde(flatten)]
        payment: &'a Payment,
        customer: Option<&'a Customer>,
        answers: &'a [Answer],
        timeline: &'a [TimelineEntry],
    }

    let payment = &find(payments, name).await?;
    let timeline = payments.timeline(&payment.id).await?;
    let customer = payments.customer_of(payment).await?;
    let mut facts = facts(payment);
    add_order(&mut facts, payment, customer.as_ref());
    let text = format!("{facts}\n\n{}", history(&timeline));
    Ok(output.print(
        &Shown {
            payment,
            customer: customer.as_ref(),
            answers: &payment.answers,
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
        facts.fact("  Reason", operation.reason.as_ref());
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

fn add_order(facts: &mut Table, payment: &Payment, customer: Option<&Customer>) {
    if let Some(Customer { id, details, .. }) = customer {
        facts.row(&[&"Customer", id]);
        facts.fact("  Name", details.name.as_ref());
        facts.fact("  E-mail", details.email.as_ref());
        facts.fact("  Phone", details.phone.as_ref());
    }
    for Answer { label, value, .. } in &payment.answers {
        facts.row(&[&"Answer", &format!("{label}: {value}")]);
    }
    for item in &payment.items {
        let price = format!(
            "{} × {} = {}",
            item.quantity,
            item.unit_amount,
            item.total()
        );
        facts.row(&[&"Item", &format!("{price}: {}", item.name)]);
    }
    facts.fact("Erased", payment.erased_at.map(time));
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
