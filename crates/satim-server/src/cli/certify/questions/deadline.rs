//! How long a payment may wait for its acknowledgement.
//!
//! Two orders are paid, and then only watched. The older one was acknowledged before its payment. So
//! if it outlives the other, that acknowledgement counted.

use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use satim::{Client, OrderState, Outcome};
use satim_simulator::cards;
use serde_json::json;

use super::finding::Answer;
use super::{Finding, Question, not_paid, small_amount};
use crate::cli::certify::person::Task;
use crate::cli::certify::replies::Event;
use crate::cli::certify::session::{Placed, Reading, Session, Stop, Via};

/// Under this deadline, the service's default of 15 s leaves fewer than four tries.
const SHORT_DEADLINE_SECONDS: u64 = 60;
/// Nobody is waiting at the keyboard, so reads are this many times further apart.
const SLOWER: u32 = 5;

pub(super) async fn run(session: &mut Session<'_>) -> Result<Vec<Finding>, Stop> {
    let question = Question::Deadline;
    let early = session.order("early order", small_amount()?).await?;
    if session.recall::<()>("acknowledged early")?.is_none() {
        let read = session.look(&early, Via::Status).await;
        session.keep_reply(early.number.as_str());
        let read = match read {
            Err(error) if error.outcome() == Outcome::Refused => {
                let reason =
                    "This terminal cannot read an order without acknowledging it. Ask your bank.";
                return Ok(vec![question.unknown(reason)]);
            }
            Err(error) => Err(error),
            Ok(_) => {
                let acknowledge = async |client: &Client| client.acknowledge(&early.id).await;
                session.call(early.number.as_str(), acknowledge).await
            }
        };
        if let Err(error) = read {
            return Ok(vec![question.unclear(&error)]);
        }
        session.remember("acknowledged early", ())?;
        session
            .person
            .notice("This takes two orders. Pay one after the other.")?;
    }
    let task = Task::Pay(cards::ACCEPTED);
    let early_paid = session.ask(&early, task, Via::Status).await?;
    let order = session.order("order", small_amount()?).await?;
    let paid = session.ask(&order, task, Via::Status).await?;
    if !paid.state.is_terminal() {
        return Ok(vec![not_paid(question, &paid)]);
    }

    let finding = watch(session, &order, &paid).await?;
    let other = match early_paid.state.is_terminal() {
        true => early_acknowledgement(session, &early, &finding).await?,
        false => not_paid(Question::EarlyAcknowledgement, &early_paid),
    };
    Ok(vec![finding, other])
}

async fn watch(session: &mut Session<'_>, order: &Placed, paid: &Reading) -> Result<Finding, Stop> {
    if let Some(finding) = session.recall("cancelled")? {
        return Ok(finding);
    }
    let (limit, number) = (session.options.watch.0, order.number.as_str());
    let mut seen_paid_at = session.recall("seen paid at")?.unwrap_or(paid.at);
    session.person.notice(&format!(
        "Leave both orders alone. They are watched until {} after the payment. You may stop now: a \
         later run reads them again.",
        spoken(limit.as_secs())
    ))?;
    loop {
        let asked_at = Timestamp::now();
        let read = session.read(order, Via::Status).await?;
        match read.as_ref().map(|it| it.state()) {
            Some(OrderState::Successful) => seen_paid_at = asked_at,
            Some(OrderState::Reversed) => {
                session.note(number, Event::Waited { seconds: None });
                session.keep_reply(number);
                let at_most = seconds(paid.since, Timestamp::now()) + 1;
                return session.remember(
                    "cancelled",
                    cancelled(seconds(paid.at, seen_paid_at), at_most),
                );
            }
            Some(state) => {
                return Ok(Question::Deadline
                    .unknown(format!("The order became {state}, so somebody changed it.")));
            }
            None => {}
        }
        let waited = seconds(paid.at, seen_paid_at);
        let reason = format!(
            "If there is a deadline, it is longer than {}. A later run looks again.",
            spoken(waited)
        );
        let so_far = (Question::Deadline
            .unknown(reason)
            .with_value(json!({"at_least_seconds": waited})))
        .provisional();
        session.record().findings = vec![so_far.clone()];
        session.remember("seen paid at", seen_paid_at)?;
        if seconds(paid.at, asked_at) >= limit.as_secs() {
            session.note(
                number,
                Event::Waited {
                    seconds: Some(waited),
                },
            );
            session.keep_reply(number);
            return Ok(so_far);
        }
        session.person.pause(session.pace * SLOWER).await?;
    }
}

fn cancelled(at_least: u64, at_most: u64) -> Finding {
    let reason = format!(
        "It was cancelled between {} and {} after the payment.",
        spoken(at_least),
        spoken(at_most)
    );
    let advice = "satim acknowledges within gateway.poll_interval. If it is down for longer than the \
                  deadline, the customers who paid meanwhile get their money back.";
    Finding {
        value: json!({"at_least_seconds": at_least, "at_most_seconds": at_most}),
        setting: (at_most < SHORT_DEADLINE_SECONDS)
            .then(|| format!(r#"poll_interval = "{}s""#, (at_least / 4).max(1))),
        advice: Some(advice.to_owned()),
        ..Question::Deadline.answered(true, reason)
    }
}

async fn early_acknowledgement(
    session: &mut Session<'_>,
    order: &Placed,
    deadline: &Finding,
) -> Result<Finding, Stop> {
    let (question, number) = (Question::EarlyAcknowledgement, order.number.as_str());
    let has_passed = deadline.answer == Answer::Yes;
    if has_passed {
        // The gateway may be halfway through a batch of cancellations.
        session.person.pause(session.pace * SLOWER).await?;
    }
    let state = session.read(order, Via::Status).await?.map(|it| it.state());
    if has_passed || state == Some(OrderState::Reversed) {
        session.note(number, Event::Waited { seconds: None });
    }
    session.keep_reply(number);
    Ok(match state {
        Some(OrderState::Reversed) => question.answered(
            false,
            "A payment that had only such an acknowledgement was cancelled.",
        ),
        Some(OrderState::Successful) if has_passed => question.answered(
            true,
            "Its payment stayed, while a later one without it was cancelled.",
        ),
        Some(OrderState::Successful) => question.unknown("No payment has been cancelled yet."),
        Some(state) => {
            question.unknown(format!("The order became {state}, so somebody changed it."))
        }
        None => question
            .unknown("The order could not be read. The next run tries again.")
            .provisional(),
    })
}

fn seconds(from: Timestamp, to: Timestamp) -> u64 {
    Duration::try_from(to.duration_since(from))
        .unwrap_or_default()
        .as_secs()
}

/// `1h 20m 5s`.
fn spoken(seconds: u64) -> String {
    format!(
        "{:#}",
        SignedDuration::from_secs(seconds.try_into().unwrap_or(i64::MAX))
    )
}
