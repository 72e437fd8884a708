//! Getting bills to their customers: by e-mail, by a message from a phone, or by a mail merge.

pub(super) mod bulk;
pub(super) mod export;
pub(super) mod panel;

use satim_payments::{Error, ErrorKind};

use super::failure::Failure;
use super::visit::Visit;
use crate::service::mailing::Mailing;

fn mailing_of(visit: &Visit) -> Result<Mailing<'_>, Failure> {
    Ok(Mailing::new(
        &visit.console.service,
        visit.merchant()?,
        visit.billing()?,
    ))
}

/// None stands for all bills.
fn chosen_import(visit: &Visit) -> Option<&str> {
    Some(visit.field("import")).filter(|it| !it.is_empty())
}

/// Why nothing can be e-mailed for this merchant, if that is so.
fn obstacle(visit: &Visit, mailing: &Mailing) -> Option<String> {
    let refusal = mailing.settings().err()?;
    Some(visit.frame().name("mail-obstacle", refusal.code()))
}

/// None if the request was refused for a reason that the page it leads to shows.
fn unless_refused<T>(result: Result<T, Error>) -> Result<Option<T>, Failure> {
    match result {
        Err(error) if error.kind() == ErrorKind::Conflict => Ok(None),
        result => Ok(Some(result?)),
    }
}
