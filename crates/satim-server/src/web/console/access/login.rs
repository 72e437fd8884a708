//! Logging in and out.

use askama::Template;
use axum::Extension;
use axum::http::header::RETRY_AFTER;
use axum::http::{HeaderMap, StatusCode};
use axum::response::{IntoResponse, Response};

use super::throttle::{LoginTry, WINDOW};
use super::{Session, check_csrf_token, cookies, csrf_token, new_token};
use crate::settings::{Operator, passwords};
use crate::web::console::failure::Answer;
use crate::web::console::frame::Frame;
use crate::web::console::visit::Visit;
use crate::web::http::ClientAddress;
use crate::web::page;

#[derive(Template)]
#[template(path = "console/login.html")]
struct LoginPage<'a> {
    frame: Frame<'a>,
    csrf_token: String,
    fault: Option<String>,
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    headers: HeaderMap,
) -> Response {
    match visit.session {
        Some(_) => visit.redirect(visit.next()),
        None => form(&visit, &browser_of(&headers), StatusCode::OK),
    }
}

pub(in crate::web::console) async fn submit(
    Extension(visit): Extension<Visit>,
    ClientAddress(address): ClientAddress,
    headers: HeaderMap,
) -> Answer {
    let (browser, database) = (browser_of(&headers), &visit.console.service.database);
    let refuse = |status, fault| form(&visit.with_fault(fault), &browser, status);
    if check_csrf_token(&visit, &csrf_token(&browser)).is_err() {
        return Ok(refuse(StatusCode::FORBIDDEN, "no-cookie"));
    }
    let Some(_turn) = visit.console.logins.enter().await else {
        visit.console.service.metrics.count_refusal("login");
        return Ok(refuse(StatusCode::SERVICE_UNAVAILABLE, "busy"));
    };
    let login_try = LoginTry::new(database, visit.field("name"), address);
    if !login_try.admit().await? {
        return Ok((
            [(RETRY_AFTER, WINDOW.as_secs())],
            refuse(StatusCode::TOO_MANY_REQUESTS, "throttled"),
        )
            .into_response());
    }
    let Some(operator) = authenticate(&visit).await? else {
        tracing::warn!(%address, "a login to the console failed");
        return Ok(refuse(StatusCode::FORBIDDEN, "wrong"));
    };
    login_try.succeed().await?;
    let token = Session::open(database, operator).await?;
    tracing::info!(operator = operator.name.as_str(), %address, "an operator logged in");
    Ok((
        cookies::SESSION.set(&visit.console, &token),
        visit.redirect(visit.next()),
    )
        .into_response())
}

pub(in crate::web::console) async fn log_out(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    session.close(&visit.console.service.database).await?;
    Ok((
        cookies::SESSION.remove(&visit.console),
        visit.redirect("/login"),
    )
        .into_response())
}

async fn authenticate(visit: &Visit) -> anyhow::Result<Option<&Operator>> {
    let operators = &visit.console.service.settings.operators;
    let named = operators
        .iter()
        .find(|operator| operator.name.is(visit.field("name")));
    // An unknown name costs a hash too, or the delay would tell which names exist.
    let Some(checked) = named.or(operators.first()) else {
        return Ok(None);
    };
    let (password, hash) = (
        visit.field("password").to_owned(),
        checked.password_hash.clone(),
    );
    let permit = visit
        .console
        .password_checks
        .clone()
        .acquire_owned()
        .await?;
    let is_right = tokio::task::spawn_blocking(move || {
        // Held here, since the hashing goes on when the client leaves.
        let _permit = permit;
        passwords::verify(&password, hash.expose())
    });
    Ok(if is_right.await? { named } else { None })
}

fn browser_of(headers: &HeaderMap) -> String {
    cookies::LOGIN.read(headers).unwrap_or_else(new_token)
}

fn form(visit: &Visit, browser: &str, status: StatusCode) -> Response {
    let fault = match visit.fault() {
        name @ ("no-cookie" | "busy" | "wrong") => Some(visit.frame().name("login", name)),
        "throttled" => {
            let minutes = WINDOW.as_mins().to_string();
            Some(
                visit
                    .t()
                    .with("console-login-throttled", &[("minutes", &minutes)]),
            )
        }
        _ => None,
    };
    let template = LoginPage {
        frame: visit.frame(),
        csrf_token: csrf_token(browser),
        fault,
    };
    (
        cookies::LOGIN.set(&visit.console, browser),
        page::render(status, &template),
    )
        .into_response()
}
