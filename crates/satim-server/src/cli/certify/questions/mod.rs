//! What no source tells us about the gateway, and the test orders that settle it.

mod callbacks;
mod calls;
mod deadline;
mod finding;
mod listener;
mod pages;
mod refunds;

use satim::Amount;
use serde_json::json;

pub(super) use self::finding::{Finding, Question};
use super::plan::{Kind, TRIALS};
use super::progress::Progress;
use super::session::{Reading, Session, Stop};

#[derive(Clone, Copy)]
pub(super) enum Probe {
    Status,
    StatusByNumber,
    ExternalRequestId,
    MixedTypes,
    ExtendedTotals,
    Centimes,
    RefusedPayable,
    Decline,
    ExpectedDepositedAmount,
    Callbacks,
    Deadline,
}

impl Probe {
    /// The first is the one that it is named for.
    pub(super) fn questions(self) -> &'static [Question] {
        use Question::*;
        match self {
            Self::Status => &[Status],
            Self::StatusByNumber => &[StatusByNumber],
            Self::ExternalRequestId => &[ExternalRequestId],
            Self::MixedTypes => &[MixedTypes],
            Self::ExtendedTotals => &[ExtendedTotals],
            Self::Centimes => &[Centimes],
            Self::RefusedPayable => &[RefusedPayable],
            Self::Decline => &[Decline, DeclinedPayable],
            Self::ExpectedDepositedAmount => &[ExpectedDepositedAmount],
            Self::Callbacks => &[
                Callbacks,
                CallbacksSigned,
                CallbacksPosted,
                CallbacksRepeated,
                CallbacksReordered,
            ],
            Self::Deadline => &[Deadline, EarlyAcknowledgement],
        }
    }
}

pub(super) async fn run(probe: Probe, session: &mut Session<'_>) -> Result<(), Stop> {
    let findings = match probe {
        Probe::Status => vec![calls::status(session).await?],
        Probe::StatusByNumber => vec![calls::status_by_number(session).await?],
        Probe::ExternalRequestId => vec![calls::external_request_id(session).await?],
        Probe::MixedTypes => vec![calls::mixed_types(session).await?],
        Probe::ExtendedTotals => vec![calls::extended_totals(session).await?],
        Probe::Centimes => vec![pages::centimes(session).await?],
        Probe::RefusedPayable => vec![pages::refused_payable(session).await?],
        Probe::Decline => pages::decline(session).await?,
        Probe::ExpectedDepositedAmount => vec![refunds::expected_deposited_amount(session).await?],
        Probe::Callbacks => callbacks::run(session).await?,
        Probe::Deadline => deadline::run(session).await?,
    };
    let record = session.record();
    record.is_done = !findings.iter().any(|it| it.is_provisional);
    record.findings.clone_from(&findings);
    session.save()?;
    for (place, finding) in findings.iter().enumerate() {
        let text = match place {
            0 => finding.to_string(),
            _ => format!("{}\n{finding}", finding.question.text()),
        };
        session.person.tell("answer", json!(finding), &text)?;
    }
    Ok(())
}

/// An answer to every question, asked or not.
pub(super) fn findings(progress: &Progress) -> Vec<Finding> {
    let mut findings = Vec::new();
    for trial in TRIALS {
        let Kind::Probe(probe) = trial.kind else {
            continue;
        };
        let record = progress.records.get(trial.name);
        let found = record.map_or(&[][..], |it| &it.findings);
        let reason = match record {
            _ if !found.is_empty() => {
                format!("It can be seen only after a yes to `{}`.", trial.name)
            }
            Some(record) if record.is_skipped => "It was skipped.".to_owned(),
            _ => "It has not been tried to the end.".to_owned(),
        };
        for question in probe.questions() {
            let finding = found.iter().find(|it| it.question == *question).cloned();
            findings.push(finding.unwrap_or_else(|| question.unknown(&reason)));
        }
    }
    findings
}

/// Enough for a few refunds of the gateway's least amount.
fn small_amount() -> Result<Amount, satim::Error> {
    Amount::from_dinars(300)
}

fn not_paid(question: Question, reading: &Reading) -> Finding {
    question.unknown(format!(
        "The good card did not pay the order ({}).",
        reading.codes()
    ))
}
