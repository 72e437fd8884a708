//! The browser's return from the gateway, and the result page.

use axum::extract::Query;
use axum::extract::rejection::QueryRejection;
use axum::response::Response;
use serde::Deserialize;

use super::accepted;
use super::mail_form::MailForm;
use super::outcome::Outcome;
use super::{notice, visit::Visit};

/// The gateway adds `orderId` and `lang`. They are unsigned, so they are not read.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Progress {
    refreshes: u32,
    /// The id of an e-mail that the customer has asked for.
    letter: Option<String>,
    /// The customer has asked for one e-mail too many.
    mail_limit: bool,
}

/// `GET /pay/{token}/return`: a hint to read the gateway, and nothing more.
pub(super) async fn come_back(
    mut visit: Visit,
    progress: Result<Query<Progress>, QueryRejection>,
) -> Response {
    let Query(progress) = progress.unwrap_or_default();
    let needs_a_read = match Outcome::of_last_attempt(&visit.payment) {
        Outcome::Untried => false,
        // The customer may have paid again, on an older page.
        Outcome::Accepted => visit.payment.may_be_paid(),
        _ => true,
    };
    if !needs_a_read {
        return visit.redirect("/result");
    }
    let is_fresh = match visit.read_gateway().await {
        Ok(is_fresh) => is_fresh,
        Err(error) => return visit.unavailable("/return", error),
    };
    if let (Some(Outcome::Abandoned(end)), true) = (visit.obstacle(), is_fresh) {
        return notice::abandoned(&visit, end, "/return", progress.refreshes);
    }
    // The customer may just have paid, even a refused order: only a fresh read can say otherwise.
    match (Outcome::of_last_attempt(&visit.payment), is_fresh) {
        (Outcome::Confirming, _)
        | (Outcome::Unpaid(_) | Outcome::Withdrawn | Outcome::Ended(_), false) => {
            notice::confirming(&visit, "/return", progress.refreshes)
        }
        _ => visit.redirect("/result"),
    }
}

/// `GET /pay/{token}/result`
pub(super) async fn show(
    visit: Visit,
    progress: Result<Query<Progress>, QueryRejection>,
) -> Response {
    let Query(progress) = progress.unwrap_or_default();
    match Outcome::of_last_attempt(&visit.payment) {
        Outcome::Accepted => {
            let form = match progress.letter {
                Some(letter) => MailForm::about(&visit, &letter).await,
                None if progress.mail_limit => MailForm::at_the_limit(&visit).await,
                None => Ok(MailForm::default()),
            };
            match form {
                Ok(form) => accepted::show(&visit, form),
                Err(error) => visit.unavailable("/result", error),
            }
        }
        Outcome::Confirming if matches!(visit.obstacle(), Some(Outcome::Abandoned(_))) => {
            visit.redirect("")
        }
        outcome => tell(&visit, outcome),
    }
}

pub(super) fn tell(visit: &Visit, outcome: Outcome) -> Response {
    match outcome {
        Outcome::Untried => visit.redirect(""),
        Outcome::Accepted => accepted::show(visit, MailForm::default()),
        Outcome::Confirming => notice::confirming(visit, "/return", 0),
        Outcome::Unpaid(attempt) => notice::unpaid(visit, attempt),
        Outcome::Released => notice::closed(visit, "released", "undo"),
        Outcome::Reversed => notice::reversed(visit),
        Outcome::InReview => notice::closed(visit, "review", "clock"),
        Outcome::Suspended => notice::closed(visit, "suspended", "clock"),
        Outcome::Withdrawn => notice::withdrawn(visit),
        Outcome::Ended(end) => notice::ended(visit, end),
        Outcome::Abandoned(end) => notice::abandoned(visit, end, "", 0),
    }
}
