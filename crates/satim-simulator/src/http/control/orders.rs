use std::sync::Arc;

use axum::extract::State;
use axum::routing::{MethodRouter, get, post};
use axum::{Json, Router};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::input::{Id, Input};
use super::{Answer, App};
use crate::bank::Gateway;
use crate::bank::ledger::Key;
use crate::bank::outcome::Outcome;
use crate::http::Shared;
use crate::{Error, Misreport, Order};

pub(super) fn routes() -> Router<Arc<Shared>> {
    let actions = [
        ("pay", action(pay)),
        (
            "cancel",
            action(|gateway, key, Nothing {}| gateway.abandon(key, Outcome::Cancelled)),
        ),
        (
            "time_out",
            action(|gateway, key, Nothing {}| gateway.abandon(key, Outcome::TimedOut)),
        ),
        (
            "fail_authentication",
            action(|gateway, key, Nothing {}| gateway.fail_authentication(key)),
        ),
        (
            "stall_authentication",
            action(|gateway, key, Nothing {}| gateway.stall_authentication(key)),
        ),
        (
            "refund",
            action(|gateway, key, Part { amount }| Ok(gateway.refund(key, amount.0)?)),
        ),
        (
            "deposit",
            action(|gateway, key, Part { amount }| Ok(gateway.deposit(key, amount.0)?)),
        ),
        (
            "reverse",
            action(|gateway, key, Nothing {}| Ok(gateway.reverse(key)?)),
        ),
        (
            "undo_refund",
            action(|gateway, key, Nothing {}| Ok(gateway.undo_refund(key)?)),
        ),
        ("misreport", action(misreport)),
    ];
    let reads = Router::new()
        .route("/orders", get(list))
        .route("/orders/{id}", get(show));
    actions.into_iter().fold(reads, |router, (name, action)| {
        router.route(&format!("/orders/{{id}}/{name}"), action)
    })
}

/// A POST that acts on one order and answers with it.
fn action<T: DeserializeOwned + Send + 'static>(
    act: fn(&mut Gateway, Key, T) -> Result<(), Error>,
) -> MethodRouter<Arc<Shared>> {
    post(
        move |State(shared): App, Id(id): Id, Input(input): Input<T>| async move {
            Answer::Ok(Json(
                shared
                    .lock()
                    .control(&id, |gateway, key| act(gateway, key, input))?,
            ))
        },
    )
}

#[derive(Serialize)]
struct List {
    data: Vec<Order>,
}

async fn list(State(shared): App) -> Json<List> {
    Json(List {
        data: shared.lock().ledger.orders(),
    })
}

async fn show(State(shared): App, Id(id): Id) -> Answer<Order> {
    Ok(Json(shared.lock().control(&id, |_, _| Ok(()))?))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Nothing {}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Pay {
    /// Text or a number. A type error would repeat the number, which may be a real card's.
    card: Value,
}

fn pay(gateway: &mut Gateway, key: Key, Pay { card }: Pay) -> Result<(), Error> {
    match card {
        Value::String(number) => gateway.pay(key, &number),
        Value::Number(number) => gateway.pay(key, &number.to_string()),
        _ => Err(Error::UnknownCard),
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Part {
    #[serde(default)]
    amount: Centimes,
}

/// Centimes as the gateway writes them (`2000`), or dinars as the service does (`"20.00"`).
#[derive(Default, Deserialize)]
#[serde(try_from = "Value")]
struct Centimes(u64);

impl TryFrom<Value> for Centimes {
    type Error = &'static str;

    fn try_from(value: Value) -> Result<Self, Self::Error> {
        let centimes = match value.as_str().and_then(|text| text.split_once('.')) {
            Some((dinars, centimes)) if centimes.len() == 2 => {
                format!("{dinars}{centimes}").parse().ok()
            }
            _ => value.as_u64(),
        };
        centimes.map(Self).ok_or(
            "write centimes as a whole number (2000), or dinars with two decimals (\"20.00\")",
        )
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Misreports {
    amount: Option<Centimes>,
    currency: Option<String>,
    order_number: Option<String>,
    status: Option<i32>,
    no_totals: bool,
    older: bool,
}

/// Replaces the order's misreports, so `{}` clears them.
fn misreport(gateway: &mut Gateway, key: Key, input: Misreports) -> Result<(), Error> {
    let misreports = [
        input.amount.map(|amount| Misreport::Amount(amount.0)),
        input.currency.map(Misreport::Currency),
        input.order_number.map(Misreport::OrderNumber),
        input.status.map(Misreport::Status),
        input.no_totals.then_some(Misreport::NoTotals),
        input.older.then_some(Misreport::Older),
    ];
    let entry = &mut gateway.ledger[key];
    entry.distortion = None;
    for misreport in misreports.into_iter().flatten() {
        entry.misreport(misreport);
    }
    Ok(())
}
