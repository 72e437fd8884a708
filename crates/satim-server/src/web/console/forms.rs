//! What the forms about people and logins share: a fault has a name, and shows its form again.

use axum::http::StatusCode;
use axum::http::header::RETRY_AFTER;
use axum::response::Response;

use super::failure::{Answer, Failure};
use super::frame::Frame;
use super::visit::Visit;
use crate::service::Refusal;
use crate::service::people::throttle::WINDOW;
use crate::settings::passwords::{MAX_PASSWORD_CHARS, MIN_PASSWORD_CHARS};

/// Each has the text `console-login-NAME`.
const FAULTS: [(&str, StatusCode); 17] = [
    ("busy", StatusCode::SERVICE_UNAVAILABLE),
    ("differs", StatusCode::UNPROCESSABLE_ENTITY),
    ("email", StatusCode::UNPROCESSABLE_ENTITY),
    ("in-settings", StatusCode::CONFLICT),
    ("last-administrator", StatusCode::CONFLICT),
    ("late", StatusCode::FORBIDDEN),
    ("length", StatusCode::UNPROCESSABLE_ENTITY),
    ("no-cookie", StatusCode::FORBIDDEN),
    ("no-key", StatusCode::CONFLICT),
    ("repeated", StatusCode::CONFLICT),
    ("same-password", StatusCode::CONFLICT),
    ("throttled", StatusCode::TOO_MANY_REQUESTS),
    ("too-many", StatusCode::TOO_MANY_REQUESTS),
    ("too-many-resets", StatusCode::TOO_MANY_REQUESTS),
    ("wrong", StatusCode::FORBIDDEN),
    ("wrong-code", StatusCode::FORBIDDEN),
    ("wrong-password", StatusCode::FORBIDDEN),
];

/// Why a form was not carried out.
pub(super) enum Trouble {
    /// One of [`FAULTS`].
    Fault(&'static str),
    Failure(Failure),
}

pub(super) fn ensure(holds: bool, fault: &'static str) -> Result<(), Trouble> {
    holds.then_some(()).ok_or(Trouble::Fault(fault))
}

/// The outcome if it is good, or else `form` again with its fault.
pub(super) async fn answer<Form: Future<Output = Answer>>(
    visit: &Visit,
    outcome: Result<Response, Trouble>,
    form: impl FnOnce(Visit) -> Form,
) -> Answer {
    let name = match outcome {
        Ok(response) => return Ok(response),
        Err(Trouble::Failure(failure)) => return Err(failure),
        Err(Trouble::Fault(name)) => name,
    };
    let mut response = form(visit.with_fault(name)).await?;
    *response.status_mut() = status_of(name).ok_or(Failure::Unavailable)?;
    if name == "throttled" {
        response
            .headers_mut()
            .insert(RETRY_AFTER, WINDOW.as_secs().into());
    }
    Ok(response)
}

/// The text of the visit's fault.
pub(super) fn fault(frame: &Frame) -> Option<String> {
    let name = frame.visit.fault();
    status_of(name)?;
    let variables = [
        ("minutes", &*WINDOW.as_mins().to_string()),
        ("least", &MIN_PASSWORD_CHARS.to_string()),
        ("most", &MAX_PASSWORD_CHARS.to_string()),
        ("setting", "encryption_keys"),
    ];
    Some(frame.t.with(&format!("console-login-{name}"), &variables))
}

fn status_of(fault: &str) -> Option<StatusCode> {
    let (_, status) = FAULTS.iter().find(|(name, _)| *name == fault)?;
    Some(*status)
}

impl From<Failure> for Trouble {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure)
    }
}

impl From<satim_inbox::Error> for Trouble {
    fn from(error: satim_inbox::Error) -> Self {
        Self::Failure(error.into())
    }
}

impl From<anyhow::Error> for Trouble {
    fn from(error: anyhow::Error) -> Self {
        match error.downcast_ref() {
            Some(Refusal::Conflict("dead-link", _)) => Failure::DeadLink.into(),
            Some(Refusal::Conflict("gone", _) | Refusal::NoSuchMerchant(_)) => {
                Failure::NotFound.into()
            }
            Some(Refusal::Conflict(cause, _)) => Self::Fault(cause),
            Some(Refusal::NoEncryptionKey) => Self::Fault("no-key"),
            _ => Self::Failure(error.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_fault_has_its_text() {
        let texts = concat!(
            include_str!("../../../locales/fr/console.ftl"),
            include_str!("../../../locales/fr/people.ftl")
        );
        for (name, _) in super::FAULTS {
            assert!(
                texts.contains(&format!("\nconsole-login-{name} = ")),
                "{name}"
            );
        }
    }
}
