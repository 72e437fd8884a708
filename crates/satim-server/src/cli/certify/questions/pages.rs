//! The questions about what a card page takes.

use satim::{Amount, Client, ErrorKind, OrderState, Outcome};
use satim_simulator::cards;

use super::{Finding, Question, not_paid, small_amount};
use crate::cli::certify::session::{Placed, Sent, Session, Stop, Waited, describe};

pub(super) async fn centimes(session: &mut Session<'_>) -> Result<Finding, Stop> {
    let (question, amount) = (Question::Centimes, Amount::from_centimes(10_050)?);
    let registration = session.registration(amount, None)?;
    let order = match session.try_order("order", amount, &registration).await? {
        Ok(order) => order,
        Err(error)
            if error.outcome() == Outcome::Refused && error.kind() != ErrorKind::DuplicateOrder =>
        {
            // The code for a bad amount is also that for bad credentials.
            session
                .order("whole dinars", Amount::from_dinars(100)?)
                .await?;
            let reason = format!(
                "The gateway refused {amount} DZD ({}), and took 100.00.",
                describe(&error)
            );
            return Ok(question.answered(false, reason));
        }
        Err(error) => return Ok(question.unclear(&error)),
    };
    let reading = session.pay(&order, cards::ACCEPTED).await?;
    Ok(match reading.amount {
        _ if !reading.is_paid() => not_paid(question, &reading),
        Some(paid) if paid == amount.into() => {
            question.answered(true, format!("{amount} DZD was paid."))
        }
        Some(paid) => question.answered(
            false,
            format!("An order of {amount} DZD was paid as {paid}."),
        ),
        None => question.unknown("The reply about the paid order had no amount."),
    })
}

pub(super) async fn refused_payable(session: &mut Session<'_>) -> Result<Finding, Stop> {
    let (question, order) = (
        Question::RefusedPayable,
        session.order("order", small_amount()?).await?,
    );
    let first = session.pay(&order, cards::INSUFFICIENT_FUNDS).await?;
    if first.state != OrderState::Rejected {
        return Ok(question.unknown(format!(
            "The first card was not refused ({}).",
            first.codes()
        )));
    }
    session
        .person
        .notice("The card was refused. Now try a good card on the same page.")?;
    still_payable(question, &order, session).await
}

pub(super) async fn decline(session: &mut Session<'_>) -> Result<Vec<Finding>, Stop> {
    let (question, order) = (
        Question::Decline,
        session.order("order", small_amount()?).await?,
    );
    let decline = async |client: &Client| client.decline(&order.id, &order.number).await;
    let sent = session.once("decline", &order, decline).await?;
    let words = sent.words();
    if let Sent::Refused { .. } = sent {
        return Ok(vec![question.answered(
            false,
            format!("The gateway refused the call ({words})."),
        )]);
    }
    let reading = session
        .until("effect", &order, |it| !it.is_pending())
        .await?;
    let Some(reading) = reading.filter(|it| it.state != OrderState::Expired) else {
        let reason = format!("No read showed the order as declined after the call ({words}).");
        return Ok(vec![question.unknown(reason)]);
    };
    let ended = question.answered(true, format!("The order then had {}.", reading.codes()));
    // A refused order has that status too, and may still be paid.
    session.record().findings = vec![ended.clone()];
    session
        .person
        .notice("The order is declined. Now see whether its page still takes a card.")?;
    Ok(vec![
        ended,
        still_payable(Question::DeclinedPayable, &order, session).await?,
    ])
}

async fn still_payable(
    question: Question,
    order: &Placed,
    session: &mut Session<'_>,
) -> Result<Finding, Stop> {
    Ok(match session.try_to_pay(order, cards::ACCEPTED).await? {
        Waited::Saw(_) => question.answered(true, "A good card then paid the same order."),
        Waited::Impossible => question.answered(
            false,
            "You said that the page took no card, and the order stayed unpaid.",
        ),
        Waited::Nothing => {
            question.unknown("Nobody paid the order, or said that its page took no card.")
        }
    })
}
