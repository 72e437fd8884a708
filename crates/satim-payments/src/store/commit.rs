//! Committing what the rules decided: write what changed, then touch each payment's job (J5, J9).

use jiff::Timestamp;
use satim_inbox::{Job, NewEvent, Outbox, Outcome, Priority, Transaction};

use super::rows::{self, Part};
use super::{Store, followers, movements, totals};
use crate::Error;
use crate::model::Payment;
use crate::rules::schedule::{self, Appointment};
use crate::rules::{Decision, Draft};

/// The kind of each payment's one job, whose key is the payment's id.
pub(crate) const JOB_KIND: &str = "payment";

/// A decision about one payment, and who asked for it.
pub(super) struct Ruling {
    pub decision: Decision,
    /// The payment's job, if it asked, with its outcome if its run ends here.
    pub run: Option<(Job, Option<Outcome>)>,
}

impl Ruling {
    pub(super) fn on_request(draft: Draft) -> Self {
        Self {
            decision: draft.finish(),
            run: None,
        }
    }
}

/// Each ruling is about another payment, and comes with the store that asked for it. It all fails
/// if one's job has lost its lease (J3).
pub(super) async fn commit(
    mut tx: Transaction,
    rulings: &[(&Store, &Ruling)],
) -> Result<(), Error> {
    stage(&mut tx, rulings).await?;
    let runs = rulings.iter().filter_map(|(_, it)| it.run.as_ref());
    let runs: Vec<_> = runs.map(|(job, outcome)| (job, outcome.as_ref())).collect();
    Job::commit_together(tx, &runs).await?;
    for (store, ruling) in rulings {
        store.log_new_reviews(&ruling.decision);
        store
            .commons
            .watchers
            .tell(store.app(), &ruling.decision.payment);
    }
    Ok(())
}

impl Store {
    pub(super) fn log_new_reviews(&self, decision: &Decision) {
        let (before, payment) = (&decision.before, &decision.payment);
        let added = payment.reviews.iter().skip(before.reviews.len());
        for review in added.filter(|it| it.is_open()) {
            tracing::warn!(
                app = self.app(),
                payment = %payment.id,
                review = %review.id,
                reason = %review.reason,
                "a review was opened, and waits for a person"
            );
        }
    }
}

/// All of a commit but its end, which a caller with a transaction of its own makes itself.
pub(super) async fn stage(
    tx: &mut Transaction,
    rulings: &[(&Store, &Ruling)],
) -> Result<(), Error> {
    let decisions: Vec<_> = rulings
        .iter()
        .map(|(store, it)| (store.app(), &it.decision))
        .collect();
    write(tx, &decisions).await?;
    followers::tell(tx, rulings).await?;
    publish(tx, rulings).await?;
    totals::add(tx, &decisions).await?;
    let moved =
        (decisions.iter()).flat_map(|&(app, it)| it.movements.iter().map(move |it| (app, it)));
    movements::write(tx, &Vec::from_iter(moved)).await?;
    call_the_jobs(tx, rulings).await
}

/// One statement a table, however many payments and apps there are.
async fn write(tx: &mut Transaction, decisions: &[(&str, &Decision)]) -> Result<(), Error> {
    let (mut payments, mut history) = (Vec::new(), Vec::new());
    for &(app, decision) in decisions {
        let (before, payment) = (&decision.before, &decision.payment);
        let key = (app, &payment.id);
        // Every column of this row is in the payment's JSON, which the version follows.
        if payment.version != before.version {
            payments.push((app, payment));
        }
        if let Some(last) = before.attempts.last()
            && payment.attempts.iter().all(|attempt| attempt.id != last.id)
        {
            rows::delete_attempt(tx, key, last).await?;
        }
        history.extend(decision.history.iter().map(|entry| (key, entry)));
    }
    rows::write_payments(tx, &payments).await?;
    // An attempt that stops being live or paying goes first, to make room under the constraint.
    let mut attempts = changed(decisions, |it| &it.attempts);
    attempts.sort_by_key(|(.., attempt)| (attempt.standing.pays(), attempt.live));
    rows::write_attempts(tx, &attempts).await?;
    rows::write_operations(tx, &changed(decisions, |it| &it.operations)).await?;
    rows::write_reviews(tx, &changed(decisions, |it| &it.reviews)).await?;
    rows::write_entries(tx, &history).await
}

async fn publish(tx: &mut Transaction, rulings: &[(&Store, &Ruling)]) -> Result<(), Error> {
    let mut events = Vec::new();
    for (store, Ruling { decision, .. }) in rulings {
        for event in &decision.events {
            let event = NewEvent::new(&event.id, event.kind.as_str(), &event.data())?;
            events.push((&store.outbox, event.subject(decision.payment.id.as_str())));
        }
    }
    Outbox::publish_together(tx, events).await?;
    // B4: these hold no details, but the shop's answers to them might, and are then not kept.
    for (store, Ruling { decision, .. }) in rulings {
        if decision.payment.erased_at.is_some() && !decision.events.is_empty() {
            let former = tx.act_for(store.database.clone());
            (tx.erase_from_events(&[decision.payment.id.as_str()], |_| ())).await?;
            tx.act_for(former);
        }
    }
    Ok(())
}

/// A request's new hint wakes the job. Any other change at most brings its timer forward.
async fn call_the_jobs(tx: &mut Transaction, rulings: &[(&Store, &Ruling)]) -> Result<(), Error> {
    let hints = |it: &Payment| it.attempts.iter().map(|it| it.watch.hints).sum::<u64>();
    let (mut woken, mut timers) = (Vec::new(), Vec::<(_, Timestamp, _)>::new());
    for (store, ruling) in rulings.iter().filter(|(_, it)| it.run.is_none()) {
        let (before, payment) = (&ruling.decision.before, &ruling.decision.payment);
        let appointment = |payment| schedule::next_appointment(payment, &store.timing);
        let job = (store.app(), payment.id.as_str());
        if hints(payment) > hints(before) {
            woken.push(job);
        } else if let Some(next) =
            appointment(payment).filter(|next| Some(*next) != appointment(before))
        {
            timers.push((job, next.at, priority(next)));
        }
    }
    tx.wake_all(JOB_KIND, &woken).await?;
    Ok(tx.schedule_all(JOB_KIND, &timers).await?)
}

pub(super) fn priority(appointment: Appointment) -> Priority {
    if appointment.routine {
        Priority::Low
    } else {
        Priority::Normal
    }
}

/// The parts that are new or differ.
fn changed<'a, T: PartialEq>(
    decisions: &[(&'a str, &'a Decision)],
    parts_of: fn(&Payment) -> &Vec<T>,
) -> Vec<Part<'a, T>> {
    let mut changed = Vec::new();
    for &(app, decision) in decisions {
        let (before, payment) = (&decision.before, &decision.payment);
        for (position, part) in parts_of(payment).iter().enumerate() {
            if parts_of(before).get(position) != Some(part) {
                changed.push(((app, &payment.id), position as i64, part));
            }
        }
    }
    changed
}
