//! Changing a payment: lock it, apply a rule, write what changed, then touch its job (P1, J5, J9).

use satim_inbox::{Job, NewEvent, Outcome, Priority, Transaction, retry_on_deadlock};

use super::{Store, rows, totals};
use crate::Error;
use crate::error::REFERENCE_IN_USE;
use crate::model::{EntryKind, Operation, Payment, PaymentId, Status, TimelineEntry};
use crate::rules::schedule::{self, Appointment};
use crate::rules::{Decision, Draft, Observation, decide};

/// The kind of each payment's one job, whose key is the payment's id.
pub(crate) const JOB_KIND: &str = "payment";

/// Where a job's run stands after a commit.
pub(crate) enum Progress {
    /// This operation is committed as "sending", and must now be sent.
    Send(Payment, Operation),
    /// More is due at once.
    More(Payment),
    /// The job is completed.
    Done(Outcome),
}

impl Store {
    /// Stores a new payment and its expiry timer. False if its reference is taken.
    pub(crate) async fn insert(&self, payment: &Payment) -> Result<bool, Error> {
        let created = TimelineEntry {
            at: payment.created_at,
            kind: EntryKind::Payment,
            subject: payment.id.to_string(),
            state: "created".into(),
            actor: None,
            detail: Some(format!("{} {}", payment.amount, payment.currency)),
        };
        let inserted = retry_on_deadlock(|| async {
            let mut tx = self.database.begin().await?;
            rows::insert_payment(&mut tx, payment).await?;
            rows::write_entry(&mut tx, &payment.id, &created).await?;
            tx.schedule(
                JOB_KIND,
                payment.id.as_str(),
                payment.expires_at,
                Priority::Low,
            )
            .await?;
            Ok::<_, Error>(tx.commit().await?)
        });
        match inserted.await {
            Err(error) if error.code() == REFERENCE_IN_USE => Ok(false),
            inserted => inserted.map(|()| true),
        }
    }

    /// Applies a request's rule. If the rule fails, nothing changes.
    pub(crate) async fn change<T>(
        &self,
        id: &PaymentId,
        actor: Option<&str>,
        rule: impl Fn(&mut Draft) -> Result<T, Error>,
    ) -> Result<(Payment, T), Error> {
        retry_on_deadlock(|| async {
            let mut tx = self.database.begin().await?;
            let mut draft = self.draft(&mut tx, id).await?;
            draft.actor = actor.map(String::from);
            let result = rule(&mut draft)?;
            Ok((self.commit(tx, draft).await?, result))
        })
        .await
    }

    pub(super) async fn commit(&self, mut tx: Transaction, draft: Draft) -> Result<Payment, Error> {
        let decision = draft.finish();
        self.write(&mut tx, &decision).await?;
        self.call_the_job(&mut tx, &decision).await?;
        tx.commit().await?;
        self.commits.send(decision.payment.id.clone()).ok();
        Ok(decision.payment)
    }

    /// Commits what the payment's job observed, unless the job has lost its lease (J3).
    /// With `may_go_on` false, what else is due is left to the job's next run.
    pub(crate) async fn observe(
        &self,
        job: &Job,
        id: &PaymentId,
        observation: &Observation,
        may_go_on: bool,
    ) -> Result<Progress, Error> {
        retry_on_deadlock(|| async {
            let mut tx = self.database.begin().await?;
            let mut draft = self.draft(&mut tx, id).await?;
            if draft.payment.status == Status::Open && draft.now >= draft.payment.expires_at {
                let account = self.read_account((&mut tx).into(), false).await?;
                draft.orders_may_be_missing = account.search.is_some();
            }
            let to_send = decide(&mut draft, observation.clone());
            let decision = draft.finish();
            self.write(&mut tx, &decision).await?;

            let Decision {
                payment, at: now, ..
            } = decision;
            let more_is_due = schedule::next_task(&payment, now).is_some();
            let progress = if to_send.is_some() || (more_is_due && may_go_on) {
                job.checkpoint(tx).await?;
                match to_send {
                    Some(operation) => Progress::Send(payment, operation),
                    None => Progress::More(payment),
                }
            } else {
                let outcome = match schedule::next_appointment(&payment, &self.timing) {
                    _ if more_is_due => Outcome::snooze(now, Priority::Normal),
                    // An expiry that a recovery has put off.
                    Some(next) if next.at <= now => {
                        Outcome::snooze(now + self.timing.poll_interval, priority(next))
                    }
                    Some(next) => Outcome::snooze(next.at, priority(next)),
                    None => Outcome::finish(),
                };
                Progress::Done(job.complete(tx, outcome).await?)
            };
            self.commits.send(id.clone()).ok();
            Ok(progress)
        })
        .await
    }

    pub(super) async fn draft(&self, tx: &mut Transaction, id: &PaymentId) -> Result<Draft, Error> {
        let payment = self.lock(tx, id).await?;
        // The time is taken once the lock is won, so a payment's changes are dated in order.
        Ok(Draft::new(payment, tx.now(), self.timing))
    }

    async fn write(&self, tx: &mut Transaction, decision: &Decision) -> Result<(), Error> {
        let Decision {
            before, payment, ..
        } = decision;
        // Every column of this row is in the payment's JSON, which the version follows.
        if payment.version != before.version {
            rows::write_payment(tx, payment).await?;
        }
        if let Some(last) = before.attempts.last()
            && payment.attempts.iter().all(|attempt| attempt.id != last.id)
        {
            rows::delete_attempt(tx, &payment.id, last).await?;
        }
        // An attempt that stops being live or paying goes first, to make room under the constraint.
        let mut attempts = changed(&before.attempts, &payment.attempts);
        attempts.sort_by_key(|(_, attempt)| (attempt.standing.pays(), attempt.live));
        for (position, attempt) in attempts {
            rows::write_attempt(tx, &payment.id, position, attempt).await?;
        }
        for (position, operation) in changed(&before.operations, &payment.operations) {
            rows::write_operation(tx, &payment.id, position, operation).await?;
        }
        for (position, review) in changed(&before.reviews, &payment.reviews) {
            rows::write_review(tx, &payment.id, position, review).await?;
        }
        for entry in &decision.history {
            rows::write_entry(tx, &payment.id, entry).await?;
        }
        for event in &decision.events {
            let event = NewEvent::new(&event.id, event.kind.as_str(), &event.payment)?;
            self.outbox
                .publish(tx, event.subject(payment.id.as_str()))
                .await?;
        }
        totals::add(tx, decision).await
    }

    /// A new hint wakes the job. Any other change at most brings its timer forward.
    async fn call_the_job(&self, tx: &mut Transaction, decision: &Decision) -> Result<(), Error> {
        let Decision {
            before, payment, ..
        } = decision;
        let hints = |payment: &Payment| {
            payment
                .attempts
                .iter()
                .map(|it| it.watch.hints)
                .sum::<u64>()
        };
        let appointment = |payment| schedule::next_appointment(payment, &self.timing);
        if hints(payment) > hints(before) {
            tx.wake(JOB_KIND, payment.id.as_str()).await?;
        } else if let Some(next) =
            appointment(payment).filter(|next| Some(*next) != appointment(before))
        {
            tx.schedule(JOB_KIND, payment.id.as_str(), next.at, priority(next))
                .await?;
        }
        Ok(())
    }
}

fn priority(appointment: Appointment) -> Priority {
    if appointment.routine {
        Priority::Low
    } else {
        Priority::Normal
    }
}

/// The parts that are new or differ, with their positions.
fn changed<'a, T: PartialEq>(before: &[T], after: &'a [T]) -> Vec<(i64, &'a T)> {
    let parts = after
        .iter()
        .enumerate()
        .filter(|(position, part)| before.get(*position) != Some(*part));
    parts
        .map(|(position, part)| (position as i64, part))
        .collect()
}
