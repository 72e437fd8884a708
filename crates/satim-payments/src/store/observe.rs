//! Committing what a payment's job observed, with the job's own next step.

use std::sync::Arc;

use satim_inbox::{Job, Outcome, Priority};

use super::Store;
use super::change::AccountUse;
use super::commit::{Ruling, priority};
use crate::Error;
use crate::model::{Accounts, Operation, Payment, PaymentId, Status};
use crate::rules::{Decision, Draft, Observation, Timing, decide, schedule};

/// Where a job's run stands after a commit.
pub(crate) enum Progress {
    /// This operation is committed as "sending", and must now be sent.
    Send(Payment, Box<Operation>),
    /// More is due at once.
    More(Payment),
    /// The job is completed.
    Done(Outcome),
}

impl Store {
    /// Commits the observation, unless the job has lost its lease (J3).
    /// With `may_go_on` false, what else is due is left to the job's next run.
    pub(crate) async fn observe(
        self: &Arc<Self>,
        job: &Job,
        id: &PaymentId,
        observation: Observation,
        may_go_on: bool,
    ) -> Result<Progress, Error> {
        let (job, timing) = (job.clone(), self.timing);
        let rule = move |mut draft: Draft, accounts: &mut Accounts| {
            if draft.payment.status == Status::Open && draft.now >= draft.payment.expires_at {
                draft.orders_may_be_missing = accounts.are_searched();
            }
            let to_send = decide(&mut draft, observation.clone());
            let decision = draft.finish();
            let outcome = ending(&decision, &timing, may_go_on).filter(|_| to_send.is_none());
            let run = Some((job.clone(), outcome.clone()));
            Ok((Ruling { decision, run }, (to_send, outcome)))
        };
        Ok(match self.apply(id, AccountUse::Read, rule).await? {
            (payment, (Some(operation), _)) => Progress::Send(payment, operation.into()),
            (payment, (None, None)) => Progress::More(payment),
            (_, (None, Some(outcome))) => Progress::Done(outcome),
        })
    }
}

/// None if the run goes on.
fn ending(decision: &Decision, timing: &Timing, may_go_on: bool) -> Option<Outcome> {
    let (payment, now) = (&decision.payment, decision.at);
    if schedule::next_task(payment, now).is_some() {
        return (!may_go_on).then(|| Outcome::snooze(now, Priority::Normal));
    }
    Some(match schedule::next_appointment(payment, timing) {
        // An expiry that a recovery has put off.
        Some(next) if next.at <= now => Outcome::snooze(now + timing.poll_interval, priority(next)),
        Some(next) => Outcome::snooze(next.at, priority(next)),
        None => Outcome::finish(),
    })
}
