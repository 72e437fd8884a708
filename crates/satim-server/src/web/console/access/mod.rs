//! Who may see and change what.

mod browser;
pub(super) mod cookies;
pub(super) mod join;
pub(super) mod login;
pub(super) mod password;
pub(super) mod reset;
mod session;

use axum::Extension;
use axum::extract::{Request, State};
use axum::middleware::Next;
use subtle::ConstantTimeEq;

pub(super) use self::session::Session;
use super::failure::{Answer, Failure};
use super::forms::Trouble;
use super::people::switch;
use super::visit::{Visit, with_query};
use crate::service::people::digest;
use crate::settings::Role;
use crate::web::http::Entry;

/// All that is open to somebody who must first turn TOTP on.
const ENROLMENT_PAGES: [&str; 3] = [
    "/console/account",
    "/console/account/totp",
    "/console/logout",
];

/// Sends a stranger to the login page, and refuses a form that this session was not given.
pub(super) async fn require_session(
    Extension(visit): Extension<Visit>,
    mut request: Request,
    next: Next,
) -> Answer {
    let Some(session) = visit.session.clone() else {
        // Whoever pressed a button must be told that it did nothing, unless it was to log out.
        let is_unsent = !request.method().is_safe() && !request.uri().path().ends_with("/logout");
        let (here, unsent) = (visit.here(), if is_unsent { "1" } else { "" });
        return Ok(visit.redirect(&with_query(
            "/login",
            [("next", &*here), ("unsent", unsent)],
        )));
    };
    if !request.method().is_safe() {
        check_csrf_token(&visit, &session.csrf_token())?;
    }
    let path = request.uri().path();
    if session.must_enrol && !ENROLMENT_PAGES.contains(&path) {
        return Ok(visit.redirect("/account"));
    }
    if matches!(path, "/console" | "/console/")
        && visit.frame().is_at_the_root()
        && let Some(page) = switch::first_page(&visit, &session)
    {
        return Ok(visit.redirect(&page));
    }
    request.extensions_mut().insert(session);
    Ok(next.run(request).await)
}

/// Somebody with no role at a merchant cannot tell it from one that does not exist (M2).
pub(super) async fn require_role(
    State(least): State<Role>,
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    request: Request,
    next: Next,
) -> Answer {
    match visit.role {
        Some(role) if role >= least => {}
        Some(Role::ReadOnly) if least == Role::Full => return Err(Failure::ReadOnly),
        Some(_) => return Err(Failure::NotAllowed),
        None => return Err(Failure::NotFound),
    }
    if !request.method().is_safe() {
        // A timeline names who refunded. For a link or a replay, this line is the record.
        tracing::info!(
            operator = session.name(),
            merchant = visit.merchant_name,
            path = request.uri().path(),
            "an operator asked for a change"
        );
    }
    Ok(next.run(request).await)
}

/// A turn to check a password or a code.
async fn take_turn(visit: &Visit) -> Result<Entry, Trouble> {
    let turn = visit.console.logins.enter().await;
    turn.ok_or_else(|| {
        visit.console.service.metrics.count_refusal("login");
        Trouble::Fault("busy")
    })
}

/// What a form must carry to prove that it was served to the holder of this cookie.
fn csrf_token(cookie: &str) -> String {
    digest("csrf", cookie)
}

fn check_csrf_token(visit: &Visit, expected: &str) -> Result<(), Failure> {
    let matches: bool = visit
        .field("csrf")
        .as_bytes()
        .ct_eq(expected.as_bytes())
        .into();
    matches.then_some(()).ok_or(Failure::StaleForm)
}
