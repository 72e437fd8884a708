//! Closing a review.

use askama::Template;
use axum::Extension;
use axum::extract::Path;
use axum::response::Response;
use satim_payments::limits::MAX_NOTE_CHARS;
use satim_payments::{Attempt, Operation, Payment, Resolution, Review};

use super::{comparison, fault, show_notice, show_outcome};
use crate::web::console::access::Session;
use crate::web::console::failure::{Answer, Failure};
use crate::web::console::frame::Frame;
use crate::web::console::visit::{Visit, form_page};

#[derive(Template)]
#[template(path = "console/review.html")]
struct ReviewPage<'a> {
    frame: Frame<'a>,
    payment: &'a Payment,
    review: &'a Review,
    attempt: Option<&'a Attempt>,
    operation: Option<&'a Operation>,
    comparison: Vec<comparison::Row>,
    fault: Option<String>,
}

impl ReviewPage<'_> {
    /// Giving money back is an operation, and only one is open at a time.
    fn must_wait(&self, resolution: Resolution) -> bool {
        resolution == Resolution::Refund && fault::has_open_operation(self.payment)
    }

    /// Why the money cannot be accepted, if its currency is the cause.
    fn other_currency(&self) -> Option<String> {
        let (ours, charges) = (self.payment.currency.as_str(), self.payment.set_aside());
        let charge = charges
            .iter()
            .find(|it| it.attempt_id == self.review.attempt_id && it.currency != ours)?;
        let currencies = [("theirs", &*charge.currency), ("ours", ours)];
        Some(
            self.frame
                .t
                .with("console-review-other-currency", &currencies),
        )
    }
}

pub(in crate::web::console) async fn show(
    Extension(visit): Extension<Visit>,
    Path((id, review)): Path<(String, String)>,
) -> Answer {
    let payment = visit.payment(&id).await?;
    Ok(form(&visit, &payment, find(&payment, &review)?))
}

pub(in crate::web::console) async fn close(
    Extension(visit): Extension<Visit>,
    Extension(session): Extension<Session>,
    Path((id, review_id)): Path<(String, String)>,
) -> Answer {
    let payment = visit.payment(&id).await?;
    let review = find(&payment, &review_id)?;
    let Ok(resolution) = visit.field("resolution").parse() else {
        return Ok(form(&visit.with_fault("no-resolution"), &payment, review));
    };
    let outcome = visit
        .payments()?
        .close_review(
            &review.id,
            resolution,
            session.name(),
            Some(visit.field("note")),
        )
        .await;

    // The books say what became of it: the first half of a double click may have closed it.
    let payment = visit.payment(&id).await?;
    let review = find(&payment, &review_id)?;
    let is_as_asked = review
        .closure
        .as_ref()
        .is_some_and(|closure| closure.resolution == resolution);
    Ok(match (outcome, payment.operations.last()) {
        (Err(error), _) if !is_as_asked => {
            form(&visit.with_fault(fault::name_of(error)?), &payment, review)
        }
        (_, Some(refund)) if resolution == Resolution::Refund => {
            show_outcome(&visit, &payment, &refund.id)
        }
        _ => show_notice(&visit, &payment, "closed"),
    })
}

fn find<'a>(payment: &'a Payment, id: &str) -> Result<&'a Review, Failure> {
    payment
        .reviews
        .iter()
        .find(|review| review.id.as_str() == id)
        .ok_or(Failure::NotFound)
}

fn form(visit: &Visit, payment: &Payment, review: &Review) -> Response {
    if !review.is_open() {
        return show_notice(visit, payment, "changed");
    }
    let attempt = payment
        .attempts
        .iter()
        .find(|attempt| attempt.id == review.attempt_id);
    let operation = payment
        .operations
        .iter()
        .find(|operation| Some(&operation.id) == review.operation_id.as_ref());
    let fault = fault::text(visit);
    form_page(
        fault.is_some(),
        &ReviewPage {
            frame: visit.frame(),
            payment,
            review,
            attempt,
            operation,
            comparison: comparison::rows(review, &visit.frame()),
            fault,
        },
    )
}
