//! Making and withdrawing links, for a merchant's owners and for administrators.

use askama::Template;
use axum::http::StatusCode;
use axum::response::Response;

use crate::service::people::{Invitation, NewInvitation, Printed, new_token};
use crate::settings::{MailRoute, Role};
use crate::web::console::access::Session;
use crate::web::console::failure::Failure;
use crate::web::console::forms::Trouble;
use crate::web::console::frame::Frame;
use crate::web::console::visit::Visit;
use crate::web::page;

#[derive(Template)]
#[template(path = "console/people/printed.html")]
struct PrintedPage<'a> {
    frame: Frame<'a>,
    email: &'a str,
    link: Printed,
    back: &'a str,
}

impl Frame<'_> {
    /// For the `once` field of a form that makes a link.
    pub(super) fn once(&self) -> String {
        new_token()
    }

    /// Whether an invitation leaves by e-mail. If not, its link is shown.
    pub(super) fn sends_mail(&self) -> bool {
        let mail = self.visit.console.service.settings.mail.as_ref();
        mail.is_some_and(|it| matches!(it.route, MailRoute::Server(_)))
    }
}

/// `list` is the page that shows the invitation.
pub(super) async fn invite(
    visit: &Visit,
    session: &Session,
    merchant: Option<&str>,
    role: Role,
    list: &str,
) -> Result<Response, Trouble> {
    let new = NewInvitation {
        email: visit.field("email"),
        merchant,
        role,
        language: visit.parsed("language")?.unwrap_or(visit.language),
        by: Some(&session.person),
        form: form_id(visit, session),
    };
    let link = visit.console.service.invite(new, session.name()).await?;
    Ok(if visit.frame().sends_mail() {
        visit.redirect(&format!("{list}?done=invited"))
    } else {
        show_once(visit, visit.field("email"), link, list)
    })
}

/// Withdraws the invitation that the form names, which must be one of these.
pub(super) async fn withdraw(
    visit: &Visit,
    session: &Session,
    among: &[Invitation],
) -> Result<(), Failure> {
    let invitation = among.iter().find(|it| it.id == visit.field("invitation"));
    let invitation = invitation.ok_or(Failure::NotFound)?;
    let mut change = visit.console.service.change(session.name()).await?;
    change.withdraw(invitation).await?;
    Ok(change.commit().await?)
}

/// The same for a form that is sent again, and for no form of another session.
pub(super) fn form_id(visit: &Visit, session: &Session) -> Option<String> {
    let once = Some(visit.field("once")).filter(|it| !it.is_empty())?;
    Some(session.mark(&format!("form {once}"))[..32].into())
}

pub(super) fn show_once(visit: &Visit, email: &str, link: Printed, back: &str) -> Response {
    let frame = visit.frame();
    page::render(
        StatusCode::OK,
        &PrintedPage {
            frame,
            email,
            link,
            back,
        },
    )
}
