use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::routing::post;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::input::{Input, Problem};
use super::{Answer, App};
use crate::bank::clock::optional_duration;
use crate::http::Shared;
use crate::{Endpoint, Fault, Target};

const DEFAULT_LATENESS: Duration = Duration::from_secs(5);

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new()
        .route("/faults", post(arm).delete(clear))
        .route("/faults/release", post(release))
        .route("/faults/discard", post(discard))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Arm {
    login: Option<String>,
    endpoint: String,
    fault: String,
    #[serde(default, with = "optional_duration")]
    delay: Option<Duration>,
    times: Option<NonZeroU32>,
    #[serde(default)]
    until_cleared: bool,
}

async fn arm(State(shared): App, Input(input): Input<Arm>) -> Answer {
    let target = target(&input.endpoint)?;
    let fault = fault(&input.fault, input.delay.unwrap_or(DEFAULT_LATENESS))?;
    if input.delay.is_some() && !matches!(fault, Fault::ApplyLate(_) | Fault::ErrorThenApply(..)) {
        return Err(Problem::invalid(
            "delay: only apply_late and apply_late_error_<code> take one",
        ));
    }
    let times = match (input.times, input.until_cleared) {
        (Some(_), true) => {
            return Err(Problem::invalid(
                "times: give this or until_cleared, not both",
            ));
        }
        (None, true) => None,
        (times, false) => Some(times.map_or(1, NonZeroU32::get)),
    };
    let (mut gateway, login) = (shared.lock(), input.login.as_deref());
    login.map(|it| gateway.logins.find(it)).transpose()?;
    gateway.faults.arm(login, target, fault, times);
    Ok(Json(
        json!({"endpoint": input.endpoint, "fault": fault, "times": times}),
    ))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Clear {
    login: Option<String>,
}

async fn clear(State(shared): App, Input(Clear { login }): Input<Clear>) -> Answer {
    let mut gateway = shared.lock();
    match login {
        Some(login) => {
            gateway.logins.find(&login)?;
            gateway.faults.clear_for(&login);
        }
        None => gateway.faults.clear(),
    }
    Ok(Json(json!({"cleared": true})))
}

async fn release(State(shared): App) -> Json<Value> {
    Json(json!({"released": shared.lock().release()}))
}

async fn discard(State(shared): App) -> Json<Value> {
    Json(json!({"discarded": shared.lock().take_held().len()}))
}

fn target(name: &str) -> Result<Target, Problem> {
    if name == "*" {
        return Ok(Target::Any);
    }
    let last = |path: &str| path.rsplit('/').next().map(str::to_owned);
    let found = Endpoint::ALL
        .iter()
        .find(|endpoint| last(endpoint.path()) == last(name));
    found.map(|&endpoint| endpoint.into()).ok_or_else(|| {
        let known: Vec<_> = Endpoint::ALL
            .iter()
            .map(|endpoint| endpoint.path())
            .collect();
        Problem::invalid(format!(
            "endpoint: {name:?} is not * or one of {}",
            known.join(", ")
        ))
    })
}

fn fault(name: &str, delay: Duration) -> Result<Fault, Problem> {
    let named = [
        Fault::LoseReply,
        Fault::ApplyLate(delay),
        Fault::Hang,
        Fault::Html,
        Fault::Empty,
        Fault::Oversized,
        Fault::HoldBefore,
        Fault::HoldAfter,
    ];
    let found = match name.rsplit_once('_') {
        Some(("http", status)) => status
            .parse()
            .ok()
            .filter(|status| (300..600).contains(status))
            .map(Fault::Http),
        Some(("error", code)) => code.parse().ok().map(Fault::ErrorCode),
        Some(("apply_then_error", code)) => code.parse().ok().map(Fault::ApplyThenError),
        Some(("apply_late_error", code)) => {
            (code.parse().ok()).map(|code| Fault::ErrorThenApply(code, delay))
        }
        Some(("order_with_error", code)) => code.parse().ok().map(Fault::ErrorWithOrder),
        _ => named.into_iter().find(|fault| fault.to_string() == name),
    };
    found.ok_or_else(|| {
        let known = named.map(|fault| fault.to_string()).join(", ");
        Problem::invalid(format!(
            "fault: {name:?} is not one of {known}, http_300 to http_599, error_<code>, \
             apply_then_error_<code>, apply_late_error_<code>, order_with_error_<code>"
        ))
    })
}
