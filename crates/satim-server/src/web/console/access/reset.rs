//! A forgotten password: asking for a link, and the page that it opens.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::HeaderMap;

use super::browser::Browser;
use super::password;
use crate::service::people::Person;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::forms;
use crate::web::console::frame::{Frame, Notice};
use crate::web::console::visit::Visit;
use crate::web::http::ClientAddress;

#[derive(Template)]
#[template(path = "console/people/forgot.html")]
struct ForgotPage<'a> {
    frame: Frame<'a>,
    csrf_token: String,
    fault: Option<String>,
    notice: Option<Notice>,
}

#[derive(Template)]
#[template(path = "console/people/reset.html")]
struct ResetPage<'a> {
    frame: Frame<'a>,
    csrf_token: String,
    fault: Option<String>,
    token: &'a str,
    email: &'a str,
}

pub(in crate::web::console) async fn ask(
    Extension(visit): Extension<Visit>,
    headers: HeaderMap,
) -> Answer {
    forgot_form(visit, &headers).await
}

pub(in crate::web::console) async fn send_link(
    Extension(visit): Extension<Visit>,
    ClientAddress(address): ClientAddress,
    headers: HeaderMap,
) -> Answer {
    let service = &visit.console.service;
    service.settings.mail.as_ref().ok_or(Failure::NotFound)?;
    let outcome = async {
        let _turn = Browser::of(&headers).admit(&visit).await?;
        service
            .ask_for_reset(visit.field("email"), visit.language, address)
            .await?;
        Ok(visit.redirect("/forgot?done=reset-asked"))
    };
    forms::answer(&visit, outcome.await, |visit| forgot_form(visit, &headers)).await
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Path(token): Path<String>,
    headers: HeaderMap,
) -> Answer {
    let person = find(&visit, &token).await?;
    reset_form(visit, &token, &person, &headers).await
}

/// It logs nobody in, so a link never stands in for a code.
pub(in crate::web::console) async fn submit(
    Extension(visit): Extension<Visit>,
    ClientAddress(address): ClientAddress,
    Path(token): Path<String>,
    headers: HeaderMap,
) -> Answer {
    let person = find(&visit, &token).await?;
    let outcome = async {
        let _turn = Browser::of(&headers).admit(&visit).await?;
        let hash = password::take_new(&visit, &person.name, address).await?;
        visit.console.service.reset_password(&token, &hash).await?;
        Ok(visit.redirect("/login?done=password-reset"))
    };
    forms::answer(&visit, outcome.await, |visit| {
        reset_form(visit, &token, &person, &headers)
    })
    .await
}

async fn find(visit: &Visit, token: &str) -> Result<Person, Failure> {
    visit
        .console
        .service
        .person_to_reset(token)
        .await?
        .ok_or(Failure::DeadLink)
}

async fn forgot_form(visit: Visit, headers: &HeaderMap) -> Answer {
    let (browser, frame) = (Browser::of(headers), visit.frame());
    let page = ForgotPage {
        csrf_token: browser.csrf_token(),
        fault: forms::fault(&frame),
        notice: frame.notice(&[("reset-asked", "good")]),
        frame,
    };
    Ok(browser.show(&visit, &page))
}

async fn reset_form(visit: Visit, token: &str, person: &Person, headers: &HeaderMap) -> Answer {
    let (browser, frame) = (Browser::of(headers), visit.frame());
    let page = ResetPage {
        csrf_token: browser.csrf_token(),
        fault: forms::fault(&frame),
        email: &person.name,
        token,
        frame,
    };
    Ok(browser.show(&visit, &page))
}
