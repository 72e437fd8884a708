use std::sync::Arc;

use axum::extract::State;
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::input::{Input, Problem};
use super::{Answer, App};
use crate::Login;
use crate::http::Shared;

pub(super) fn routes() -> Router<Arc<Shared>> {
    Router::new().route("/logins", get(list).post(put))
}

async fn list(State(shared): App) -> Json<Value> {
    Json(json!({"data": shared.lock().logins.all()}))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Put {
    username: String,
    password: Option<String>,
    terminal_id: Option<String>,
    callback_secret: Option<String>,
}

/// Adds a login, or changes the fields that are given of the one that has its name.
async fn put(State(shared): App, Input(input): Input<Put>) -> Answer<Login> {
    let logins = &mut shared.lock().logins;
    let username = required("username", Some(&input.username))?;
    let known = logins.find(username).ok();
    let password = (input.password.as_ref()).or(known.map(|it| &it.password));
    let terminal_id = (input.terminal_id.as_ref()).or(known.map(|it| &it.terminal_id));
    let mut login = Login::new(
        username,
        required("password", password)?,
        required("terminal_id", terminal_id)?,
    );
    login.callback_secret =
        (input.callback_secret).or(known.and_then(|it| it.callback_secret.clone()));
    logins.put(login.clone());
    Ok(Json(login))
}

fn required<'a>(field: &str, value: Option<&'a String>) -> Result<&'a str, Problem> {
    let value = value.map(|it| it.trim()).filter(|it| !it.is_empty());
    value.ok_or_else(|| Problem::invalid(format!("{field}: a login needs one")))
}
