//! Logging in and out.

use std::net::IpAddr;

use askama::Template;
use axum::Extension;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect, Response};

use super::browser::Browser;
use super::session::{AWAITS_CODE, LOGGED_IN};
use super::{Session, cookies, password};
use crate::service::people::Person;
use crate::service::people::throttle::LoginTry;
use crate::web::console::failure::Answer;
use crate::web::console::forms::{self, Trouble, ensure};
use crate::web::console::frame::{Frame, Notice};
use crate::web::console::visit::{Visit, with_query};
use crate::web::http::ClientAddress;

#[derive(Template)]
#[template(path = "console/login.html")]
struct LoginPage<'a> {
    frame: Frame<'a>,
    csrf_token: String,
    fault: Option<String>,
    notice: Option<Notice>,
    has_stored_people: bool,
}

#[derive(Template)]
#[template(path = "console/people/code.html")]
struct CodePage<'a> {
    frame: Frame<'a>,
    csrf_token: String,
    fault: Option<String>,
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    headers: HeaderMap,
) -> Answer {
    match visit.session {
        Some(_) => Ok(visit.redirect(visit.next())),
        None => form(visit, &headers).await,
    }
}

pub(in crate::web::console) async fn submit(
    Extension(visit): Extension<Visit>,
    ClientAddress(address): ClientAddress,
    headers: HeaderMap,
) -> Answer {
    let outcome = async {
        let _turn = Browser::of(&headers).admit(&visit).await?;
        let person = password::authenticate(&visit, visit.field("name"), address).await?;
        if !person.has_totp() {
            return let_in(&visit, &person, address).await;
        }
        let token = AWAITS_CODE
            .open(&visit.console.service.database, &person)
            .await?;
        let page = with_query("/login/code", [("next", visit.next())]);
        Ok((
            cookies::CODE.set(&visit.console, &token),
            visit.redirect(&page),
        )
            .into_response())
    };
    forms::answer(&visit, outcome.await, |visit| form(visit, &headers)).await
}

pub(in crate::web::console) async fn ask_code(
    Extension(visit): Extension<Visit>,
    headers: HeaderMap,
) -> Answer {
    match awaited(&visit, &headers).await? {
        Some(_) => code_form(visit, &headers).await,
        None => Ok(start_again(&visit)),
    }
}

pub(in crate::web::console) async fn submit_code(
    Extension(visit): Extension<Visit>,
    ClientAddress(address): ClientAddress,
    headers: HeaderMap,
) -> Answer {
    let Some((token, person)) = awaited(&visit, &headers).await? else {
        return Ok(start_again(&visit));
    };
    let outcome = async {
        let _turn = Browser::of(&headers).admit(&visit).await?;
        spend_code(&visit, &person).await?;
        AWAITS_CODE
            .close(&visit.console.service.database, &token)
            .await?;
        let_in(&visit, &person, address).await
    };
    forms::answer(&visit, outcome.await, |visit| code_form(visit, &headers)).await
}

pub(in crate::web::console) async fn log_out(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    session.close(&visit.console.service.database).await?;
    // Whoever logs in next may have no role at this merchant.
    let login = Redirect::to(&format!("{}/login", visit.console.root));
    Ok((cookies::SESSION.remove(&visit.console), login).into_response())
}

/// Adds the cookie of a new session to a response.
pub(in crate::web::console) async fn with_session(
    visit: &Visit,
    person: &Person,
    response: Response,
) -> Result<Response, Trouble> {
    let token = LOGGED_IN
        .open(&visit.console.service.database, person)
        .await?;
    Ok((cookies::SESSION.set(&visit.console, &token), response).into_response())
}

/// Uses up the form's `code`.
pub(in crate::web::console) async fn spend_code(
    visit: &Visit,
    person: &Person,
) -> Result<(), Trouble> {
    let service = &visit.console.service;
    let guess = LoginTry::of_code(&service.database, person);
    ensure(guess.admit().await?, "throttled")?;
    if !service.spend_code(person, visit.field("code")).await? {
        tracing::warn!(
            operator = person.label,
            "a right password came with a wrong code"
        );
        return Err(Trouble::Fault("wrong-code"));
    }
    Ok(guess.succeed().await?)
}

async fn let_in(visit: &Visit, person: &Person, address: IpAddr) -> Result<Response, Trouble> {
    let response = with_session(visit, person, visit.redirect(visit.next())).await?;
    tracing::info!(operator = person.label, %address, "an operator logged in");
    Ok(response)
}

/// The login that waits for this browser's code.
async fn awaited(visit: &Visit, headers: &HeaderMap) -> anyhow::Result<Option<(String, Person)>> {
    let Some(token) = cookies::CODE.read(headers) else {
        return Ok(None);
    };
    let person = AWAITS_CODE.find(&visit.console.service, &token).await?;
    Ok(person.map(|person| (token, person)))
}

fn start_again(visit: &Visit) -> Response {
    visit.redirect(&with_query(
        "/login",
        [("next", visit.next()), ("fault", "late")],
    ))
}

async fn form(visit: Visit, headers: &HeaderMap) -> Answer {
    let (browser, frame) = (Browser::of(headers), visit.frame());
    let page = LoginPage {
        has_stored_people: visit.console.service.has_stored_people().await?,
        csrf_token: browser.csrf_token(),
        fault: forms::fault(&frame),
        notice: frame.notice(&[("password-reset", "good")]),
        frame,
    };
    Ok(browser.show(&visit, &page))
}

async fn code_form(visit: Visit, headers: &HeaderMap) -> Answer {
    let (browser, frame) = (Browser::of(headers), visit.frame());
    let page = CodePage {
        csrf_token: browser.csrf_token(),
        fault: forms::fault(&frame),
        frame,
    };
    Ok(browser.show(&visit, &page))
}
