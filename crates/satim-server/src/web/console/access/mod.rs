//! Who may see and change what.

pub(super) mod cookies;
pub(super) mod login;
mod session;
mod throttle;

use axum::Extension;
use axum::extract::{Request, State};
use axum::middleware::Next;
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

pub(super) use self::session::Session;
use super::failure::{Answer, Failure};
use super::visit::{Visit, with_query};
use crate::settings::Role;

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

fn new_token() -> String {
    hex::encode(rand::random::<[u8; 32]>())
}

/// Stands for `secret` where it must not appear itself. Each purpose gives an unrelated value.
fn digest(purpose: &str, secret: &str) -> String {
    hex::encode(Sha256::digest(format!("{purpose}:{secret}")))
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
