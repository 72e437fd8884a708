//! The page that an invitation opens. It looks the same whether or not the address has an account.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::HeaderMap;
use axum::response::{IntoResponse, Redirect};

use super::browser::Browser;
use super::{check_csrf_token, login, password};
use crate::service::people::{Invitation, Joiner};
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::forms;
use crate::web::console::frame::Frame;
use crate::web::console::visit::Visit;
use crate::web::http::ClientAddress;

#[derive(Template)]
#[template(path = "console/people/join.html")]
struct JoinPage<'a> {
    frame: Frame<'a>,
    csrf_token: String,
    fault: Option<String>,
    token: &'a str,
    offer: String,
    email: &'a str,
    /// Whoever is logged in has the invited address.
    is_known: bool,
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Path(token): Path<String>,
    headers: HeaderMap,
) -> Answer {
    let invitation = find(&visit, &token).await?;
    form(visit, &token, &invitation, &headers).await
}

pub(in crate::web::console) async fn submit(
    Extension(visit): Extension<Visit>,
    ClientAddress(address): ClientAddress,
    Path(token): Path<String>,
    headers: HeaderMap,
) -> Answer {
    let (invitation, service) = (find(&visit, &token).await?, &visit.console.service);
    let first_page = match &invitation.merchant {
        Some(merchant) => visit.frame().root_of(merchant),
        None => visit.console.root.to_string(),
    };
    let first_page = Redirect::to(&first_page).into_response();
    let outcome = async {
        if let Some(session) = visit
            .session
            .as_ref()
            .filter(|it| invitation.is_for(&it.person))
        {
            check_csrf_token(&visit, &session.csrf_token())?;
            service.join(&token, Joiner::Known(&session.person)).await?;
            return Ok(first_page);
        }
        let _turn = Browser::of(&headers).admit(&visit).await?;
        let password_hash = &password::take_new(&visit, &invitation.email, address).await?;
        let person = service.join(&token, Joiner::New { password_hash }).await?;
        login::with_session(&visit, &person, first_page).await
    };
    forms::answer(&visit, outcome.await, |visit| {
        form(visit, &token, &invitation, &headers)
    })
    .await
}

async fn find(visit: &Visit, token: &str) -> Result<Invitation, Failure> {
    visit
        .console
        .service
        .invitation(token)
        .await?
        .ok_or(Failure::DeadLink)
}

async fn form(visit: Visit, token: &str, invitation: &Invitation, headers: &HeaderMap) -> Answer {
    let (browser, frame) = (Browser::of(headers), visit.frame());
    let offer = match &invitation.merchant {
        Some(merchant) => {
            let (title, role) = (
                frame.title_of(merchant),
                frame.name("role", invitation.role),
            );
            frame.t.with(
                "console-join-merchant",
                &[("merchant", &title), ("role", &role)],
            )
        }
        None => frame.t.get("console-join-service"),
    };
    let page = JoinPage {
        csrf_token: browser.csrf_token(),
        fault: forms::fault(&frame),
        is_known: visit
            .session
            .as_ref()
            .is_some_and(|it| invitation.is_for(&it.person)),
        email: &invitation.email,
        token,
        offer,
        frame,
    };
    Ok(browser.show(&visit, &page))
}
