//! All the service's people, as its administrators see them.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Redirect, Response};

use super::invitations;
use crate::service::people::{Invitation, Person};
use crate::settings::Role;
use crate::web::console::PAGE_SIZE;
use crate::web::console::access::Session;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::forms::{self, Trouble, ensure};
use crate::web::console::frame::{Frame, Notice};
use crate::web::console::visit::Visit;
use crate::web::page;

const PAGE: &str = "/operators";
const NOTICES: [(&str, &str); 8] = [
    ("invited", "good"),
    ("withdrawn", "good"),
    ("person-removed", "good"),
    ("role-changed", "good"),
    ("unlocked", "good"),
    ("totp-off", "good"),
    ("totp-required", "good"),
    ("totp-optional", "good"),
];

#[derive(Template)]
#[template(path = "console/people/operators.html")]
struct ListPage<'a> {
    frame: Frame<'a>,
    fault: Option<String>,
    notice: Option<Notice>,
    people: Vec<Person>,
    has_more: bool,
    invitations: Vec<Invitation>,
    requires_totp: bool,
}

#[derive(Template)]
#[template(path = "console/people/operator.html")]
struct PersonPage<'a> {
    frame: Frame<'a>,
    fault: Option<String>,
    person: &'a Person,
    is_oneself: bool,
}

pub(in crate::web::console) async fn list(Extension(visit): Extension<Visit>) -> Answer {
    list_page(visit).await
}

pub(in crate::web::console) async fn invite(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    let outcome = invitations::invite(&visit, &session, None, Role::Administrator, PAGE).await;
    forms::answer(&visit, outcome, list_page).await
}

pub(in crate::web::console) async fn withdraw(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    let all = visit.console.service.invitations(None).await?;
    invitations::withdraw(&visit, &session, &all).await?;
    Ok(visit.redirect("/operators?done=withdrawn"))
}

pub(in crate::web::console) async fn require_totp(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    let is_required = visit.parsed("required")?.ok_or(Failure::UnreadableForm)?;
    let outcome = async {
        let mut change = visit.console.service.change(session.name()).await?;
        change.require_totp(is_required).await?;
        change.commit().await?;
        Ok(done(
            &visit,
            if is_required {
                "totp-required"
            } else {
                "totp-optional"
            },
        ))
    };
    forms::answer(&visit, outcome.await, list_page).await
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let person = visit
        .console
        .service
        .person(&id)
        .await?
        .ok_or(Failure::NotFound)?;
    person_page(visit, &session, &person).await
}

pub(in crate::web::console) async fn change(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let person = visit
        .console
        .service
        .person(&id)
        .await?
        .ok_or(Failure::NotFound)?;
    let outcome = act(&visit, &session, &person).await;
    forms::answer(&visit, outcome, |visit| {
        person_page(visit, &session, &person)
    })
    .await
}

async fn act(visit: &Visit, session: &Session, person: &Person) -> Result<Response, Trouble> {
    let is_oneself = person.id == session.person.id;
    let mut change = visit.console.service.change(session.name()).await?;
    let response = match visit.field("action") {
        "unlock" => {
            change.unlock(person).await?;
            done(visit, "unlocked")
        }
        // One's own password and TOTP are changed on the account's page, which asks for them.
        "remove-totp" if !is_oneself => {
            change.disable_totp(person).await?;
            done(visit, "totp-off")
        }
        "reset" if !is_oneself => {
            let (by, form) = (Some(&*session.person), invitations::form_id(visit, session));
            let link = change.print_reset_link(&person.id, by, form).await?;
            invitations::show_once(visit, &person.name, link, PAGE)
        }
        action @ ("demote" | "remove") => {
            let notice = if action == "demote" {
                change.remove_role(&person.id, None).await?;
                "role-changed"
            } else {
                change.remove_person(&person.id).await?;
                "person-removed"
            };
            ensure(change.has_administrator().await?, "last-administrator")?;
            if is_oneself {
                Redirect::to(&visit.console.root).into_response()
            } else {
                done(visit, notice)
            }
        }
        _ => return Err(Failure::UnreadableForm.into()),
    };
    change.commit().await?;
    Ok(response)
}

fn done(visit: &Visit, notice: &str) -> Response {
    visit.redirect(&format!("{PAGE}?done={notice}"))
}

async fn list_page(visit: Visit) -> Answer {
    let (service, frame) = (&visit.console.service, visit.frame());
    let wanted = visit.field("q").to_lowercase();
    let matches = |text: &str| text.to_lowercase().contains(&wanted);
    let mut people = service.everybody().await?;
    people.retain(|it| matches(&it.label) || it.roles.keys().any(|name| matches(name)));
    let mut invitations = service.invitations(None).await?;
    invitations.retain(|it| matches(&it.email) || it.merchant.as_deref().is_some_and(matches));
    // However many others there are, the first page shows who holds the whole service.
    people.sort_by_key(|it| !it.is_administrator);
    invitations.sort_by_key(|it| it.merchant.is_some());
    let has_more = people.len().max(invitations.len()) > PAGE_SIZE;
    people.truncate(PAGE_SIZE);
    invitations.truncate(PAGE_SIZE);
    let page = ListPage {
        requires_totp: service.requires_totp().await?,
        fault: forms::fault(&frame),
        notice: frame.notice(&NOTICES),
        people,
        has_more,
        invitations,
        frame,
    };
    Ok(page::render(StatusCode::OK, &page))
}

async fn person_page(visit: Visit, session: &Session, person: &Person) -> Answer {
    let frame = visit.frame();
    let page = PersonPage {
        fault: forms::fault(&frame),
        is_oneself: person.id == session.person.id,
        person,
        frame,
    };
    Ok(page::render(StatusCode::OK, &page))
}
