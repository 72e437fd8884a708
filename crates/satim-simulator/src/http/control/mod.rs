//! The controls as JSON routes under `/_simulator/`, for tests that are not written in Rust.

mod faults;
mod input;
mod logins;
mod orders;

use std::sync::Arc;
use std::time::Duration;

use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{any, get, post};
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use self::input::{Input, Problem};
use crate::Switches;
use crate::bank::clock::optional_duration;
use crate::http::Shared;

type App = State<Arc<Shared>>;
type Answer<T = Value> = Result<Json<T>, Problem>;

pub(crate) fn routes() -> Router<Arc<Shared>> {
    let routes = orders::routes()
        .merge(faults::routes())
        .merge(logins::routes())
        .route("/calls", get(calls))
        .route("/clock", get(clock).post(advance))
        .route("/switches", get(switches).post(switch))
        .route("/callbacks", get(callbacks))
        .route("/callbacks/send", post(send_callbacks))
        .method_not_allowed_fallback(async || {
            Problem(
                StatusCode::METHOD_NOT_ALLOWED,
                "this control does not take that method".into(),
            )
        })
        .route("/{*unknown}", any(unknown));
    Router::new()
        .route("/_simulator", any(unknown))
        .route("/_simulator/", any(unknown))
        .nest("/_simulator", routes)
}

async fn unknown() -> Problem {
    let message =
        "no such control; there are orders, calls, faults, logins, clock, switches and callbacks";
    Problem(StatusCode::NOT_FOUND, message.into())
}

async fn calls(State(shared): App) -> Json<Value> {
    let calls = shared.lock().ledger.calls.clone();
    Json(json!({"data": calls}))
}

async fn clock(State(shared): App) -> Json<Value> {
    Json(json!({"now": shared.lock().now}))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Advance {
    #[serde(with = "optional_duration")]
    advance: Option<Duration>,
}

async fn advance(State(shared): App, Input(Advance { advance }): Input<Advance>) -> Answer {
    let by =
        advance.ok_or_else(|| Problem::invalid("advance: give a duration, such as \"20m\""))?;
    let mut gateway = shared.lock();
    gateway.advance(by);
    Ok(Json(json!({"now": gateway.now})))
}

async fn switches(State(shared): App) -> Json<Switches> {
    Json(shared.lock().switches.clone())
}

/// Changes the switches that are named, all or none.
async fn switch(State(shared): App, Input(changes): Input<Map<String, Value>>) -> Answer<Switches> {
    let mut gateway = shared.lock();
    let mut merged = json!(gateway.switches);
    for (name, value) in changes {
        merged[name] = value;
    }
    gateway.switches = input::read(merged)?;
    Ok(Json(gateway.switches.clone()))
}

async fn callbacks(State(shared): App) -> Json<Value> {
    let callbacks = shared.lock().callbacks.all.clone();
    Json(json!({"data": callbacks}))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Ids {
    ids: Vec<usize>,
}

async fn send_callbacks(State(shared): App, Input(Ids { ids }): Input<Ids>) -> Answer {
    shared.lock().send_callbacks(&ids)?;
    Ok(Json(json!({"queued": ids.len()})))
}
