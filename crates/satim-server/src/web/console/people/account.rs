//! A person's own password and TOTP. Each change ends their other sessions.

use std::net::IpAddr;

use anyhow::Context;
use askama::Template;
use axum::Extension;
use axum::http::StatusCode;
use axum::response::Response;

use crate::web::console::access::{Session, login, password};
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::forms::{self, Trouble, ensure};
use crate::web::console::frame::{Frame, Notice};
use crate::web::console::payments::detail::qr_code;
use crate::web::console::visit::Visit;
use crate::web::http::ClientAddress;
use crate::web::page;

#[derive(Template)]
#[template(path = "console/people/account.html")]
struct AccountPage<'a> {
    frame: Frame<'a>,
    fault: Option<String>,
    notice: Option<Notice>,
    session: &'a Session,
    codes_left: u64,
}

#[derive(Template)]
#[template(path = "console/people/enrol.html")]
struct EnrolPage<'a> {
    frame: Frame<'a>,
    fault: Option<String>,
    qr_code: String,
    key: String,
}

#[derive(Template)]
#[template(path = "console/people/recovery_codes.html")]
struct CodesPage<'a> {
    frame: Frame<'a>,
    codes: Vec<String>,
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    account_page(visit, &session).await
}

pub(in crate::web::console) async fn change(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    ClientAddress(address): ClientAddress,
) -> Answer {
    let outcome = match visit.field("action") {
        "password" => change_password(&visit, &session, address).await,
        "begin-totp" => begin_totp(&visit, &session, address).await,
        "end-totp" => end_totp(&visit, &session, address).await,
        _ => Err(Failure::UnreadableForm.into()),
    };
    forms::answer(&visit, outcome, |visit| account_page(visit, &session)).await
}

/// The key stays the same on a reload, which a phone may do while its owner is in the app.
pub(in crate::web::console) async fn show_key(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    enrol_page(visit, &session).await
}

pub(in crate::web::console) async fn enable_totp(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    let (service, enrolment) = (&visit.console.service, session.id());
    if service
        .pending_totp(&session.person, &enrolment)
        .await?
        .is_none()
    {
        return Ok(visit.redirect("/account"));
    }
    let outcome = async {
        let mut change = service.change(session.name()).await?;
        let codes = change
            .enable_totp(&session.person, &enrolment, visit.field("code"))
            .await?;
        change.commit().await?;
        let page = CodesPage {
            frame: visit.frame(),
            codes,
        };
        Ok(page::render(StatusCode::OK, &page))
    };
    forms::answer(&visit, outcome.await, |visit| enrol_page(visit, &session)).await
}

async fn change_password(
    visit: &Visit,
    session: &Session,
    from: IpAddr,
) -> Result<Response, Trouble> {
    let person = &session.person;
    ensure(person.is_stored(), "in-settings")?;
    password::confirm(visit, person, from).await?;
    let hash = password::take_new(visit, &person.name, from).await?;
    let mut change = visit.console.service.change(session.name()).await?;
    let person = change.change_password(person, &hash).await?;
    change.commit().await?;
    login::with_session(
        visit,
        &person,
        visit.redirect("/account?done=password-changed"),
    )
    .await
}

async fn begin_totp(visit: &Visit, session: &Session, from: IpAddr) -> Result<Response, Trouble> {
    password::confirm(visit, &session.person, from).await?;
    let mut change = visit.console.service.change(session.name()).await?;
    change.begin_totp(&session.person, &session.id()).await?;
    change.commit().await?;
    Ok(visit.redirect("/account/totp"))
}

async fn end_totp(visit: &Visit, session: &Session, from: IpAddr) -> Result<Response, Trouble> {
    password::confirm(visit, &session.person, from).await?;
    login::spend_code(visit, &session.person).await?;
    let mut change = visit.console.service.change(session.name()).await?;
    change.disable_totp(&session.person).await?;
    change.commit().await?;
    let person = session.person.without_totp();
    login::with_session(visit, &person, visit.redirect("/account?done=totp-off")).await
}

async fn account_page(visit: Visit, session: &Session) -> Answer {
    let frame = visit.frame();
    let page = AccountPage {
        codes_left: visit
            .console
            .service
            .recovery_codes_left(&session.person)
            .await?,
        fault: forms::fault(&frame),
        notice: frame.notice(&[("password-changed", "good"), ("totp-off", "good")]),
        session,
        frame,
    };
    Ok(page::render(StatusCode::OK, &page))
}

async fn enrol_page(visit: Visit, session: &Session) -> Answer {
    let (service, enrolment) = (&visit.console.service, session.id());
    let Some(totp) = service.pending_totp(&session.person, &enrolment).await? else {
        return Ok(visit.redirect("/account"));
    };
    let (frame, key) = (
        visit.frame(),
        Vec::from_iter(totp.secret().to_base32().chars()),
    );
    let page = EnrolPage {
        qr_code: qr_code(&totp.to_url().context("a TOTP key makes no link")?)?,
        key: Vec::from_iter(key.chunks(4).map(String::from_iter)).join(" "),
        fault: forms::fault(&frame),
        frame,
    };
    Ok(page::render(StatusCode::OK, &page))
}
