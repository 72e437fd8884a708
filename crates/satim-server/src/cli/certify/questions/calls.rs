//! The questions that calls alone can answer.

use satim::{Client, Error, ErrorKind, OrderId, Outcome};
use satim_simulator::cards;
use serde_json::Value;

use super::{Finding, Question, not_paid, small_amount};
use crate::cli::certify::session::{Placed, Session, Stop, describe};

const CODES_AND_AMOUNTS: [&str; 5] = [
    "ErrorCode",
    "OrderStatus",
    "actionCode",
    "Amount",
    "currency",
];

/// A registration has just worked, so a refusal of the next call is not about the credentials.
async fn fresh_order(session: &mut Session<'_>) -> Result<Placed, Stop> {
    session.record().memory.clear();
    session.order("order", small_amount()?).await
}

fn refused(question: Question, error: &Error) -> Finding {
    if error.outcome() != Outcome::Refused {
        return question.unclear(error);
    }
    let is_absent = error.http_status() == Some(404);
    (question.answered(
        false,
        format!("The gateway refused the call ({}).", describe(error)),
    ))
    .with_value(if is_absent { "absent" } else { "denied" })
}

pub(super) async fn status(session: &mut Session<'_>) -> Result<Finding, Stop> {
    let (question, order) = (Question::Status, fresh_order(session).await?);
    let read = async |client: &Client| client.status(&order.id).await;
    Ok(match session.call(order.number.as_str(), read).await {
        Ok(read) if read.is_pending() => {
            question.answered(true, "getOrderStatus.do gave the order.")
        }
        Ok(_) => {
            question.unknown("getOrderStatus.do replied, but did not show a new order as unpaid.")
        }
        Err(error) => refused(question, &error),
    })
}

pub(super) async fn status_by_number(session: &mut Session<'_>) -> Result<Finding, Stop> {
    let (question, order) = (Question::StatusByNumber, fresh_order(session).await?);
    let read = async |client: &Client| client.status_by_number(&order.number).await;
    Ok(match session.call(order.number.as_str(), read).await {
        Ok(read) if read.order_id() == Some(&order.id) => {
            question.answered(true, "It gave the order and its id.")
        }
        Ok(_) => question.answered(false, "It replied, but without the order's id."),
        Err(error) => refused(question, &error),
    })
}

pub(super) async fn external_request_id(session: &mut Session<'_>) -> Result<Finding, Stop> {
    let (question, number) = (Question::ExternalRequestId, session.new_number()?);
    let registration = (session.registration(small_amount()?, None)?)
        .order_number(number.clone())
        .external_request_id(number.as_str())?;
    let register = async |client: &Client| -> Result<OrderId, Error> {
        Ok(client.register(&registration).await?.order_id().clone())
    };
    let first = match session.call(number.as_str(), &register).await {
        Ok(id) => id,
        Err(error) => return Ok(question.unclear(&error)),
    };
    Ok(match session.call(number.as_str(), &register).await {
        Ok(id) if id == first => {
            question.answered(true, "The second registration gave the first order.")
        }
        Ok(_) => question.answered(false, "The second registration made another order."),
        Err(error) if error.kind() == ErrorKind::DuplicateOrder => {
            question.answered(false, "The second registration was refused as a duplicate.")
        }
        Err(error) => question.unclear(&error),
    })
}

pub(super) async fn mixed_types(session: &mut Session<'_>) -> Result<Finding, Stop> {
    let (question, order) = (Question::MixedTypes, fresh_order(session).await?);
    let read = async |client: &Client| client.acknowledge(&order.id).await;
    let body = match session.call(order.number.as_str(), read).await {
        Ok(read) => json_of(read.raw_body()),
        Err(error) => return Ok(question.unclear(&error)),
    };
    let has =
        |is_of_type: fn(&Value) -> bool| CODES_AND_AMOUNTS.iter().any(|it| is_of_type(&body[it]));
    Ok(match (has(Value::is_number), has(Value::is_string)) {
        (true, true) => question.answered(true, "An acknowledgement had both."),
        (true, false) => question
            .answered(false, "An acknowledgement had only numbers.")
            .with_value("numbers"),
        (false, true) => question
            .answered(false, "An acknowledgement had only strings.")
            .with_value("strings"),
        (false, false) => question.unknown("The acknowledgement had none of the usual fields."),
    })
}

pub(super) async fn extended_totals(session: &mut Session<'_>) -> Result<Finding, Stop> {
    let question = Question::ExtendedTotals;
    // An unpaid order may have no totals. That of the first scenario saves typing a card.
    let accepted = session
        .progress
        .records
        .get("accepted")
        .and_then(|it| it.verdict.as_ref());
    let (id, number) = match accepted.filter(|it| it.passed) {
        Some(verdict) => (verdict.order_id.clone(), verdict.order_number.clone()),
        None => {
            let order = session.order("order", small_amount()?).await?;
            let reading = session.pay(&order, cards::ACCEPTED).await?;
            if !reading.is_paid() {
                return Ok(not_paid(question, &reading));
            }
            (order.id, order.number)
        }
    };
    let read = async |client: &Client| client.status_extended(&id).await;
    Ok(match session.call(number.as_str(), read).await {
        Ok(read) if json_of(read.raw_body())["paymentAmountInfo"].is_object() => {
            question.answered(true, "A paid order had paymentAmountInfo.")
        }
        Ok(_) => question.answered(false, "A paid order had no paymentAmountInfo."),
        Err(error) if error.outcome() == Outcome::Refused => question.unknown(format!(
            "The gateway refused the extended status ({}).",
            describe(&error)
        )),
        Err(error) => question.unclear(&error),
    })
}

fn json_of(body: &str) -> Value {
    serde_json::from_str(body.trim_start_matches('\u{feff}')).unwrap_or_default()
}
