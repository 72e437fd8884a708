//! A merchant's people, as its owners see them: an address and a role here, and nothing else.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::http::StatusCode;

use super::{MERCHANT_ROLES, invitations};
use crate::service::people::{Invitation, Person};
use crate::settings::Role;
use crate::web::console::access::Session;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::forms::{self, Trouble};
use crate::web::console::frame::{Frame, Notice};
use crate::web::console::visit::Visit;
use crate::web::page;

const PAGE: &str = "/people";
const NOTICES: [(&str, &str); 4] = [
    ("invited", "good"),
    ("withdrawn", "good"),
    ("role-changed", "good"),
    ("person-removed", "good"),
];

#[derive(Template)]
#[template(path = "console/people/team.html")]
struct TeamPage<'a> {
    frame: Frame<'a>,
    fault: Option<String>,
    notice: Option<Notice>,
    members: Vec<Member>,
    invitations: Vec<Invitation>,
    chosen: Role,
}

#[derive(Template)]
#[template(path = "console/people/member.html")]
struct MemberPage<'a> {
    frame: Frame<'a>,
    member: Member,
    chosen: Role,
}

struct Member {
    id: String,
    name: String,
    role: Role,
    is_stored: bool,
    may_be_changed: bool,
}

pub(in crate::web::console) async fn list(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    team_page(visit, &session).await
}

pub(in crate::web::console) async fn invite(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    let (merchant, role) = (Some(&*visit.merchant_name), chosen_role(&visit)?);
    let outcome = invitations::invite(&visit, &session, merchant, role, PAGE).await;
    forms::answer(&visit, outcome, |visit| team_page(visit, &session)).await
}

pub(in crate::web::console) async fn withdraw(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
) -> Answer {
    let ours = visit
        .console
        .service
        .invitations(Some(&visit.merchant_name))
        .await?;
    invitations::withdraw(&visit, &session, &ours).await?;
    Ok(visit.redirect("/people?done=withdrawn"))
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    let member = member(&visit, &session, &id).await?;
    let page = MemberPage {
        frame: visit.frame(),
        chosen: member.role,
        member,
    };
    Ok(page::render(StatusCode::OK, &page))
}

pub(in crate::web::console) async fn change(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path(id): Path<String>,
) -> Answer {
    member(&visit, &session, &id).await?;
    let outcome = async {
        let merchant = &*visit.merchant_name;
        let mut change = visit.console.service.change(session.name()).await?;
        let done = if visit.field("action") == "remove" {
            change.remove_role(&id, Some(merchant)).await?;
            "person-removed"
        } else {
            change
                .change_role(&id, merchant, chosen_role(&visit)?)
                .await?;
            "role-changed"
        };
        change.commit().await?;
        Ok::<_, Trouble>(visit.redirect(&format!("{PAGE}?done={done}")))
    };
    forms::answer(&visit, outcome.await, |visit| team_page(visit, &session)).await
}

fn chosen_role(visit: &Visit) -> Result<Role, Failure> {
    let role = visit
        .parsed("role")?
        .filter(|it| MERCHANT_ROLES.contains(it));
    role.ok_or(Failure::UnreadableForm)
}

/// Somebody of another merchant is not found, like somebody who does not exist (M2).
async fn member(visit: &Visit, session: &Session, id: &str) -> Result<Member, Failure> {
    let person = visit.console.service.person(id).await?;
    let member = person.and_then(|it| Member::of(it, visit, session));
    member
        .filter(|it| it.may_be_changed)
        .ok_or(Failure::NotFound)
}

impl Member {
    fn of(person: Person, visit: &Visit, session: &Session) -> Option<Self> {
        // So the last owner cannot lock the merchant out by accident.
        let is_own_role = person.id == session.person.id && !session.is_administrator();
        Some(Self {
            role: *person.roles.get(&visit.merchant_name)?,
            is_stored: person.is_stored(),
            may_be_changed: person.is_stored() && !is_own_role,
            id: person.id,
            name: person.name,
        })
    }
}

async fn team_page(visit: Visit, session: &Session) -> Answer {
    let (service, frame) = (&visit.console.service, visit.frame());
    let people = service.people_at(&visit.merchant_name).await?;
    let page = TeamPage {
        members: people
            .into_iter()
            .filter_map(|it| Member::of(it, &visit, session))
            .collect(),
        invitations: service.invitations(Some(&visit.merchant_name)).await?,
        chosen: chosen_role(&visit).unwrap_or(Role::ReadOnly),
        fault: forms::fault(&frame),
        notice: frame.notice(&NOTICES),
        frame,
    };
    Ok(page::render(StatusCode::OK, &page))
}
