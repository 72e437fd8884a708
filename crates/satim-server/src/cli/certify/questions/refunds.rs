//! Whether a refund can be made to depend on the order's balance.

use satim::{Amount, Balance, Client, Currency};
use satim_simulator::cards;

use super::{Finding, Question, not_paid, small_amount};
use crate::cli::certify::session::{Placed, Sent, Session, Stop};

/// An error code may be a passing fault. So a yes needs a wrong balance refused, then the right one
/// accepted, then a wrong one refused again. The amounts differ, so the total shows which took effect.
pub(super) async fn expected_deposited_amount(session: &mut Session<'_>) -> Result<Finding, Stop> {
    let question = Question::ExpectedDepositedAmount;
    let order = session.order("order", small_amount()?).await?;
    let paid = session.pay(&order, cards::ACCEPTED).await?;
    if !paid.is_paid() {
        return Ok(not_paid(question, &paid));
    }
    let ignored = || {
        question.answered(
            false,
            "A refund that named a wrong balance was carried out.",
        )
    };
    let unclear = |which: &str, sent: &Sent| {
        question.unknown(format!(
            "The refund that named {which} balance did not settle it ({}).",
            sent.words()
        ))
    };

    let first = refund(session, &order, 50, Amount::from_dinars(200)?.into()).await?;
    let reading = session.until("after the first", &order, |_| true).await?;
    if matches!(first, Sent::Accepted)
        || reading
            .as_ref()
            .is_some_and(|it| it.refunded > Some(Balance::ZERO))
    {
        return Ok(ignored());
    }
    if first.code().is_none() || !reading.is_some_and(|it| it.is_paid()) {
        return Ok(unclear("a wrong", &first));
    }

    let right = refund(session, &order, 60, order.amount.into()).await?;
    if !matches!(right, Sent::Accepted) {
        return Ok(unclear("the right", &right));
    }
    let last = refund(session, &order, 70, order.amount.into()).await?;
    let reading = session
        .until("after the last", &order, |it| it.is_refunded())
        .await?;
    let (refunded, only_the_right) = (
        reading.and_then(|it| it.refunded),
        Some(Amount::from_dinars(60)?.into()),
    );
    Ok(
        if matches!(last, Sent::Accepted) || refunded > only_the_right {
            ignored()
        } else if refunded == only_the_right && last.code() == first.code() {
            let reason = format!(
                "Two refunds with a wrong balance were refused ({}), and one with the right balance was carried out.",
                last.words()
            );
            question.answered(true, reason)
        } else {
            unclear("an old", &last)
        },
    )
}

async fn refund(
    session: &mut Session<'_>,
    order: &Placed,
    dinars: u64,
    balance: Balance,
) -> Result<Sent, Stop> {
    let amount = Amount::from_dinars(dinars)?;
    let refund = async |client: &Client| {
        client
            .refund_expecting(&order.id, amount, Currency::Dzd, balance)
            .await
    };
    session
        .once(&format!("refund of {dinars}"), order, refund)
        .await
}
