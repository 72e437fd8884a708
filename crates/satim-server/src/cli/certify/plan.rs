//! What is tried, in which order, and how a person moves through it.

use anyhow::bail;
use satim::RefusalCause as Cause;
use satim_simulator::cards;

use super::questions::{self, Probe};
use super::scenarios::{self, Scenario};
use super::session::{Session, Stop};

/// A person who has left must not cause an order every twenty minutes, all night.
const MAX_LAPSES: usize = 3;

/// A scenario for the bank, or a probe that answers some of our questions.
pub(super) struct Trial {
    pub name: &'static str,
    pub kind: Kind,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Scenario(Scenario),
    Probe(Probe),
}

pub(super) const TRIALS: &[Trial] = &[
    scenario("accepted", Scenario::Accepted(cards::ACCEPTED)),
    scenario(
        "accepted_credit",
        Scenario::Accepted(cards::ACCEPTED_CREDIT),
    ),
    refused(
        "insufficient_funds",
        cards::INSUFFICIENT_FUNDS,
        Cause::InsufficientFunds,
    ),
    refused(
        "over_card_limit",
        cards::OVER_CARD_LIMIT,
        Cause::OverCardLimit,
    ),
    refused(
        "over_terminal_ceiling",
        cards::OVER_TERMINAL_CEILING,
        Cause::OverTerminalLimit,
    ),
    refused("wrong_cvv", cards::WRONG_CVV, Cause::WrongCvv),
    refused("wrong_expiry", cards::WRONG_EXPIRY, Cause::WrongExpiry),
    // The gateway gives these two the same code.
    refused(
        "wrong_passwords",
        cards::WRONG_PASSWORDS,
        Cause::BlockedOnline,
    ),
    refused(
        "blocked_online",
        cards::BLOCKED_ONLINE,
        Cause::BlockedOnline,
    ),
    refused("expired", cards::EXPIRED, Cause::CardExpired),
    refused("lost", cards::LOST, Cause::CardLost),
    refused("stolen", cards::STOLEN, Cause::CardStolen),
    refused(
        "temporarily_blocked",
        cards::TEMPORARILY_BLOCKED,
        Cause::TemporarilyBlocked,
    ),
    refused(
        "not_activated",
        cards::NOT_ACTIVATED,
        Cause::NotActivatedOnline,
    ),
    refused(
        "unknown_to_issuer",
        cards::UNKNOWN_TO_ISSUER,
        Cause::UnknownCard,
    ),
    scenario("refund", Scenario::Refund),
    scenario("cancellation", Scenario::Cancellation),
    probe("status", Probe::Status),
    probe("status_by_number", Probe::StatusByNumber),
    probe("external_request_id", Probe::ExternalRequestId),
    probe("mixed_types", Probe::MixedTypes),
    probe("extended_totals", Probe::ExtendedTotals),
    probe("centimes", Probe::Centimes),
    probe("refused_payable", Probe::RefusedPayable),
    probe("decline", Probe::Decline),
    probe("expected_deposited_amount", Probe::ExpectedDepositedAmount),
    probe("callbacks", Probe::Callbacks),
    // Last, because it ends with a long wait that needs nobody.
    probe("deadline", Probe::Deadline),
];

const fn scenario(name: &'static str, scenario: Scenario) -> Trial {
    let kind = Kind::Scenario(scenario);
    Trial { name, kind }
}

const fn refused(name: &'static str, card: &'static str, cause: Cause) -> Trial {
    scenario(name, Scenario::Refused(card, cause))
}

const fn probe(name: &'static str, probe: Probe) -> Trial {
    let kind = Kind::Probe(probe);
    Trial { name, kind }
}

pub(super) fn scenarios() -> impl Iterator<Item = (&'static str, Scenario)> {
    TRIALS.iter().filter_map(|trial| match trial.kind {
        Kind::Scenario(scenario) => Some((trial.name, scenario)),
        Kind::Probe(_) => None,
    })
}

/// Runs what was chosen and is not done. Tells whether it came to the end.
pub(super) async fn follow(session: &mut Session<'_>) -> anyhow::Result<bool> {
    let options = session.options;
    // A stack, so that going back is one more push.
    let mut waiting = Vec::new();
    for trial in TRIALS.iter().rev().filter(|it| options.chooses(it)) {
        let is_in = |names: &[String]| names.iter().any(|it| it == trial.name);
        let record = session.progress.record(trial.name);
        if is_in(&options.repeat) {
            record.start_again();
        }
        if !record.is_done {
            record.is_skipped = is_in(&options.skip);
            waiting.extend((!record.is_skipped).then_some(trial));
        }
    }
    if !waiting.is_empty() {
        session.person.welcome(&session.progress, waiting.len())?;
    }

    let (mut previous, mut lapses) = (Vec::<&Trial>::new(), 0);
    while let Some(trial) = waiting.pop() {
        session.begin(trial)?;
        let ended = match trial.kind {
            Kind::Scenario(scenario) => scenarios::run(scenario, session).await,
            Kind::Probe(probe) => questions::run(probe, session).await,
        };
        lapses = if matches!(ended, Err(Stop::Lapsed(_))) {
            lapses + 1
        } else {
            0
        };
        match ended {
            Ok(()) => previous.push(trial),
            Err(Stop::Skip) => {
                session.record().is_skipped = true;
                session
                    .person
                    .notice("Skipped. The next run offers it again.")?;
                previous.push(trial);
            }
            Err(Stop::Again) => {
                session.record().start_again();
                waiting.push(trial);
            }
            Err(Stop::Lapsed(why)) => {
                session.record().start_again();
                if lapses == MAX_LAPSES {
                    bail!("{} was started {MAX_LAPSES} times. {why}", trial.name);
                }
                session
                    .person
                    .notice(&format!("{why} A new order replaces it."))?;
                waiting.push(trial);
            }
            Err(Stop::Back) => {
                waiting.push(trial);
                if let Some(last) = previous.pop() {
                    session.progress.record(last.name).start_again();
                    waiting.push(last);
                }
            }
            Err(Stop::Quit) => return Ok(false),
            Err(Stop::Fault(error)) => return Err(error),
        }
    }
    Ok(true)
}
