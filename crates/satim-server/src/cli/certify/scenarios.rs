//! What the bank tests: each card, a refund and a cancellation.

use jiff::Timestamp;
use satim::{Client, Currency, Order, OrderId, OrderNumber, OrderState, RefusalCause};
use satim_simulator::cards;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::person::Task;
use super::replies::Event;
use super::session::{Placed, Reading, Sent, Session, Stop, Via};
use crate::cli::layout::printable;
use crate::text::i18n::Translator;
use crate::text::money::money;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scenario {
    Accepted(&'static str),
    Refused(&'static str, RefusalCause),
    Refund,
    Cancellation,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Verdict {
    pub passed: bool,
    pub order_id: OrderId,
    pub order_number: OrderNumber,
    pub reading: Reading,
    /// The key of a text that says how the money was to go back.
    pub manner: Option<String>,
    pub at: Timestamp,
}

pub(super) async fn run(scenario: Scenario, session: &mut Session<'_>) -> Result<(), Stop> {
    let order = session.order("order", session.options.amount).await?;
    let card = match scenario {
        Scenario::Accepted(card) | Scenario::Refused(card, _) => card,
        Scenario::Refund | Scenario::Cancellation => cards::ACCEPTED,
    };
    let (mut reading, mut manner) = (session.pay(&order, card).await?, None);
    // The gateway may show the first wrong password as a refusal, while the page asks again.
    if card == cards::WRONG_PASSWORDS && reading.refusal == Some(RefusalCause::AuthenticationFailed)
    {
        session
            .person
            .notice("The password was refused. Go on until the third.")?;
        let has_moved_on = |it: &Order| {
            !it.is_pending() && it.refusal() != Some(RefusalCause::AuthenticationFailed)
        };
        reading = (session
            .until("third password", &order, has_moved_on)
            .await?)
            .unwrap_or(reading);
    }
    let is_paid = reading.is_paid() && reading.has_our_terms;
    let passed = match scenario {
        Scenario::Accepted(_) => is_paid && !reading.is_other_card,
        Scenario::Refused(_, cause) => reading.refusal == Some(cause) && !reading.is_other_card,
        _ if !is_paid => false,
        _ => {
            let (seen, how) = give_back(scenario, &order, session).await?;
            (reading, manner) = (seen.unwrap_or(reading), Some(how.to_owned()));
            reading.state == scenario.expected_state()
        }
    };

    let verdict = Verdict {
        passed,
        order_id: order.id,
        order_number: order.number,
        at: reading.at,
        reading,
        manner,
    };
    let english = session.english();
    let (expected, seen) = (scenario.expected(english), verdict.seen(english).join(", "));
    let facts =
        json!({"passed": passed, "expected": expected, "seen": seen, "order_id": verdict.order_id});
    let record = session.record();
    (record.verdict, record.is_done) = (Some(verdict), true);
    session.save()?;
    let seen = printable(&seen);
    let text = match passed {
        true => format!("  Passed. {seen}"),
        false => format!(
            "  FAILED. Expected: {expected}. Seen: {seen}\n  To repeat it, type b and Enter, or use --repeat later."
        ),
    };
    Ok(session.person.tell("result", facts, &text)?)
}

/// Gives what the order became, if it changed, and the manner.
async fn give_back(
    scenario: Scenario,
    order: &Placed,
    session: &mut Session<'_>,
) -> Result<(Option<Reading>, &'static str), Stop> {
    let is_refund = scenario == Scenario::Refund;
    // The first choice holds for this order, or a person and the API could each refund it.
    let through_api = match session.recall("through the API")? {
        Some(choice) => choice,
        None => session.remember("through the API", session.options.through_api)?,
    };
    if through_api {
        let operation = async |client: &Client| match is_refund {
            true => client.refund(&order.id, order.amount, Currency::Dzd).await,
            false => client.reverse(&order.id).await,
        };
        let sent = session.once("operation", order, operation).await?;
        let words = sent.words();
        match sent {
            Sent::Refused { .. } => {
                session
                    .person
                    .notice(&format!("The API refused ({words}), so use the console."))?;
            }
            Sent::Accepted => {
                let seen = session
                    .until("effect", order, |it| !it.is_successful())
                    .await?;
                return Ok((seen, "certify-through-api"));
            }
            Sent::Unclear { .. } => {
                session.person.notice(&format!(
                    "It may have been carried out ({words}), so it is not sent again. Watching the order."
                ))?;
                let seen = session
                    .until("effect", order, |it| !it.is_successful())
                    .await?;
                // A replay would lack the call, if it had no reply. The event goes before the read.
                let event = seen
                    .as_ref()
                    .and_then(|it| Event::in_console(it.state, it.refunded));
                if let Some(event) = event.filter(|_| sent.code().is_none()) {
                    let read = session.progress.steps.pop();
                    session.note(order.number.as_str(), event);
                    session.progress.steps.extend(read);
                }
                return Ok((seen, "certify-through-api-unclear"));
            }
        }
    }
    let task = if is_refund {
        Task::Refund
    } else {
        Task::Reverse
    };
    let seen = session.ask(order, task, Via::AnyCall).await?;
    Ok((Some(seen), "certify-in-console"))
}

impl Scenario {
    fn expected_state(self) -> OrderState {
        match self {
            Self::Accepted(_) => OrderState::Successful,
            Self::Refused(..) => OrderState::Rejected,
            Self::Refund => OrderState::Refunded,
            Self::Cancellation => OrderState::Reversed,
        }
    }

    pub(super) fn expected(self, texts: Translator) -> String {
        let cause = match self {
            Self::Refused(_, cause) => Some(cause),
            _ => None,
        };
        outcome(self.expected_state(), cause, texts)
    }
}

impl Verdict {
    pub(super) fn seen(&self, texts: Translator) -> Vec<String> {
        let reading = &self.reading;
        let mut lines = vec![outcome(reading.state, reading.refusal, texts)];
        lines.extend(reading.each_code(&texts.get("certify-status")));
        match reading.state {
            OrderState::Successful => {
                lines.extend(reading.amount.map(|it| money(it, Currency::Dzd)));
                lines.extend((!reading.has_our_terms).then(|| texts.get("certify-other-terms")));
            }
            OrderState::Refunded => {
                lines.extend(reading.refunded.map(|it| money(it, Currency::Dzd)))
            }
            _ => {}
        }
        lines.extend(
            reading
                .is_other_card
                .then(|| texts.get("certify-other-card")),
        );
        lines.extend(self.manner.as_ref().map(|key| texts.get(key)));
        lines
    }
}

pub(super) fn title(name: &str, texts: Translator) -> String {
    texts.get(&key("scenario", name))
}

fn outcome(state: OrderState, cause: Option<RefusalCause>, texts: Translator) -> String {
    match (state, cause) {
        (OrderState::Rejected, Some(cause)) => {
            let cause = texts.get(&key("cause", cause.as_str()));
            texts.with("certify-refused", &[("cause", &cause)])
        }
        (
            OrderState::Successful
            | OrderState::Refunded
            | OrderState::Reversed
            | OrderState::Cancelled,
            _,
        ) => texts.get(&key("state", state.as_str())),
        _ => texts.get("certify-state-other"),
    }
}

fn key(group: &str, name: &str) -> String {
    format!("certify-{group}-{}", name.replace('_', "-"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cli::certify::plan;
    use crate::text::i18n::Texts;

    #[test]
    fn every_test_card_has_a_scenario_and_every_name_has_a_text() {
        for card in cards::ALL {
            let uses_it = |it| matches!(it, Scenario::Accepted(n) | Scenario::Refused(n, _) if n == card.number);
            assert!(plan::scenarios().any(|(_, it)| uses_it(it)), "{card:?}");
        }
        let texts = Texts::load("", &Default::default()).unwrap();
        let french = texts.of(satim::Language::French);
        let mut all: Vec<_> = plan::scenarios()
            .map(|(name, _)| title(name, french))
            .collect();
        all.extend(OrderState::ALL.iter().map(|it| outcome(*it, None, french)));
        let causes = RefusalCause::ALL.iter();
        let refusals =
            causes.filter(|it| ![RefusalCause::Cancelled, RefusalCause::TimedOut].contains(it));
        all.extend(refusals.map(|it| outcome(OrderState::Rejected, Some(*it), french)));
        assert!(!all.concat().contains("certify-"), "{all:?}");
    }
}
