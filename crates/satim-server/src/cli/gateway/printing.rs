use anyhow::anyhow;
use satim::{Error, ErrorKind, Language, Order, Outcome, RegisteredOrder};
use satim_inbox::with_causes;
use serde_json::{Value, json};

use crate::cli::layout::Table;
use crate::cli::output::{self, Output};

pub(super) enum Answer {
    Registered(RegisteredOrder),
    Order(Order, Language),
    Accepted,
}

impl Answer {
    pub(super) fn print(&self, output: Output) -> anyhow::Result<()> {
        let fields = match self {
            Self::Registered(order) => vec![
                ("order_id", json!(order.order_id())),
                ("order_number", json!(order.order_number())),
                ("form_url", json!(order.form_url().as_str())),
            ],
            Self::Order(order, language) => fields_of(order, *language),
            Self::Accepted => {
                return Ok(output.print(&json!({ "accepted": true }), "The gateway accepted it.")?);
            }
        };
        let mut table = Table::default();
        for (name, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            table.row(&[
                name,
                &value
                    .as_str()
                    .map_or_else(|| value.to_string(), str::to_owned),
            ]);
        }
        Ok(output.print(&Value::from_iter(fields), table)?)
    }
}

/// The card holder's name, address and card expiry are left out: output ends up in tickets.
fn fields_of(order: &Order, language: Language) -> Vec<(&'static str, Value)> {
    let currency = order
        .currency()
        .map(|currency| currency.as_str())
        .or(order.currency_code());
    vec![
        ("state", json!(order.state())),
        ("message", json!(order.message(language))),
        ("refusal", json!(order.refusal())),
        ("amount", json!(order.amount())),
        ("remaining", json!(order.remaining())),
        ("refunded", json!(order.refunded())),
        ("currency", json!(currency)),
        ("order_id", json!(order.order_id())),
        ("order_number", json!(order.order_number())),
        ("description", json!(order.description())),
        ("approval_code", json!(order.approval_code())),
        ("masked_card", json!(order.masked_card())),
        ("raw_status", json!(order.raw_status())),
        ("resp_code", json!(order.resp_code())),
        ("action_code", json!(order.action_code())),
    ]
}

/// An error that is not the SDK's comes from the settings, before anything was sent.
pub(super) fn failure(
    error: &anyhow::Error,
    if_unknown: Option<&str>,
    output: Output,
) -> anyhow::Result<()> {
    let cause = error.downcast_ref::<Error>();
    let kind = cause.map_or(ErrorKind::InvalidArgument, Error::kind);
    let outcome = cause.map_or(Outcome::NotSent, Error::outcome);
    // The SDK's messages name its own methods and options.
    let message = with_causes(error.as_ref())
        .replace(
            "status_by_number()",
            "`satim gateway status --order-number`",
        )
        .replace("private URLs are allowed", "allow_private_urls is set");
    if output.json {
        let error = json!({
            "kind": kind, "outcome": outcome, "message": message,
            "gateway_code": cause.and_then(Error::gateway_code),
            "order_number": cause.and_then(Error::order_number),
        });
        return Ok(output.print(&json!({ "error": error }), "")?);
    }
    let meaning = match (outcome, cause.and_then(Error::order_number)) {
        (Outcome::NotSent, _) => "\nNothing was sent.".into(),
        (_, Some(number)) => format!("\nThe order number was {number}."),
        (Outcome::Unknown, None) => if_unknown.map_or_else(String::new, |advice| {
            format!("\nThe money may have moved, or may yet. {advice}")
        }),
        _ => String::new(),
    };
    output::fail(&anyhow!("{message} [{kind}, {outcome}]{meaning}"));
    Ok(())
}
