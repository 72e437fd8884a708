//! When each attempt is read, and so what the payment's job does next.
//!
//! An unpaid order is read until its page has ended, and three more times (P3). One with money is
//! read for a month after that money last moved (P7).

use jiff::{SignedDuration, Timestamp};

use super::{Draft, books};
use crate::model::{Attempt, Funds, Payment, Standing, Status, Step};

/// How long the gateway's page takes cards. Sent with each registration, so that we know it.
pub(crate) const PAGE_LIFE: SignedDuration = SignedDuration::from_secs(1200);
/// A card typed in the page's last second still has its 3-D Secure step to finish.
const PAGE_MARGIN: SignedDuration = SignedDuration::from_mins(3);
/// When an unpaid order is read again, counted from the read that found its page over.
const LATE_READS: [SignedDuration; 3] = [
    SignedDuration::from_hours(2),
    SignedDuration::from_hours(8),
    SignedDuration::from_hours(24),
];
pub(super) const PAID_WATCH: SignedDuration = SignedDuration::from_hours(31 * 24);
const LONGEST_WAIT: SignedDuration = SignedDuration::from_hours(24);
/// While an operation is unsettled or the gateway is in doubt, reads are never further apart.
const LONGEST_WAIT_UNSETTLED: SignedDuration = SignedDuration::from_hours(1);
/// Time to store a registration that the gateway answered at the last moment.
const REGISTRATION_MARGIN: SignedDuration = SignedDuration::from_secs(1);

/// The durations that the application chose. Each is at most a day.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timing {
    pub poll_interval: SignedDuration,
    pub gateway_timeout: SignedDuration,
    /// How long a late request may still land, and how long an oddity may be a glitch.
    pub settling_period: SignedDuration,
}

impl Timing {
    pub(super) fn settled_at(&self, since: Timestamp) -> Timestamp {
        after(since, self.settling_period)
    }

    pub(super) fn has_settled(&self, since: Timestamp, now: Timestamp) -> bool {
        now >= self.settled_at(since)
    }

    pub(crate) fn registration_deadline(&self, attempt: &Attempt) -> Timestamp {
        after(
            attempt.created_at,
            self.gateway_timeout + REGISTRATION_MARGIN,
        )
    }
}

fn after(time: Timestamp, wait: SignedDuration) -> Timestamp {
    time.checked_add(wait).unwrap_or(Timestamp::MAX)
}

/// The clock alone is believed only when the gateway agrees that the page has timed out (P12).
pub(super) fn page_is_over(attempt: &Attempt, at: Timestamp, timed_out: bool) -> bool {
    let by_the_clock = attempt.watch.page_deadline.map(|it| after(it, PAGE_MARGIN));
    let mut ends = watched_until(attempt)
        .into_iter()
        .chain(by_the_clock.filter(|_| timed_out));
    ends.any(|end| at >= end)
}

pub(super) fn watched_until(attempt: &Attempt) -> Option<Timestamp> {
    let watch = &attempt.watch;
    (watch.watched_until).or(watch.page_deadline.map(|it| after(it, PAGE_MARGIN)))
}

pub(super) fn doubt_has_lasted(draft: &Draft, position: usize) -> bool {
    let since = draft.attempt(position).watch.doubted_since;
    since.is_some_and(|since| draft.timing.has_settled(since, draft.now))
}

/// Asks for a read of the attempt, begun after this change is committed.
pub(crate) fn hint(draft: &mut Draft, position: usize) {
    let attempt = draft.attempt_mut(position);
    if attempt.order_id.is_some() {
        attempt.watch.hints += 1;
    }
}

pub(crate) fn hint_all(draft: &mut Draft) {
    for position in 0..draft.payment.attempts.len() {
        hint(draft, position);
    }
}

pub(super) fn after_registration(draft: &mut Draft, position: usize) {
    let (now, poll_interval) = (draft.now, draft.timing.poll_interval);
    let watch = &mut draft.attempt_mut(position).watch;
    watch.page_deadline = Some(after(now, PAGE_LIFE));
    watch.next_read_at = Some(after(now, poll_interval));
}

/// Nobody knows how old a found order is, so its page may have all its life before it.
pub(super) fn after_finding(draft: &mut Draft, position: usize) {
    after_registration(draft, position);
    hint(draft, position);
}

/// An outage only delays a read. The wait stays short: a payment must be acknowledged in time.
pub(super) fn after_failed_read(draft: &mut Draft, position: usize) {
    let (now, poll_interval) = (draft.now, draft.timing.poll_interval);
    let attempt = draft.attempt_mut(position);
    let failing_for = now.duration_since(*attempt.failing_since.get_or_insert(now));
    let wait = (failing_for / 4).clamp(poll_interval, poll_interval * 4);
    attempt.watch.next_read_at = Some(after(now, wait));
}

pub(super) fn after_read(draft: &mut Draft, position: usize) {
    let (now, attempt) = (draft.now, draft.attempt(position));
    let waits = [routine_wait(draft, attempt), unsettled_wait(draft, attempt)];
    let wait = waits.into_iter().flatten().min();
    draft.attempt_mut(position).watch.next_read_at = wait.map(|wait| after(now, wait));
}

fn routine_wait(draft: &Draft, attempt: &Attempt) -> Option<SignedDuration> {
    let poll_interval = draft.timing.poll_interval;
    let Some(approved_at) = attempt.approved_at else {
        let Some(closed_at) = attempt.watch.closed_at else {
            // Past its end, a page is kept open only by money that no acknowledgement has counted.
            let overdue = draft
                .now
                .duration_since(watched_until(attempt).unwrap_or(draft.now));
            return Some(
                (overdue / 16)
                    .min(LONGEST_WAIT_UNSETTLED)
                    .max(poll_interval),
            );
        };
        let closed_for = draft.now.duration_since(closed_at);
        return LATE_READS
            .into_iter()
            .find(|at| *at > closed_for)
            .map(|at| at - closed_for);
    };
    // Any movement starts the month again, since a bank can undo even a full refund. So does a
    // request that may still land (P9).
    let paid_at = draft.payment.paid_at.filter(|_| attempt.standing.pays());
    let operations = draft.payment.operations.iter();
    let may_land = operations.filter(|it| it.attempt_id == attempt.id && it.may_land);
    let moved_at = attempt.watch.moved_at.or(paid_at);
    let since = may_land.filter_map(|it| it.sent_at).chain(moved_at).max();
    let age = draft.now.duration_since(since.unwrap_or(approved_at));
    let watched = attempt.funds == Funds::Held
        || age < PAID_WATCH
        || (draft.payment.status == Status::Open && attempt.watch.closed_at.is_none());
    // Waiting for as long as has passed already doubles the interval each time.
    watched.then(|| age.max(poll_interval * 4).min(LONGEST_WAIT))
}

fn unsettled_wait(draft: &Draft, attempt: &Attempt) -> Option<SignedDuration> {
    let operations = draft.payment.operations.iter();
    let operation = operations
        .filter(|operation| operation.attempt_id == attempt.id && !operation.step.is_final())
        .map(|operation| operation.sent_at.unwrap_or(operation.created_at));
    // A doubt is followed closely until it goes to review, and by routine from then on.
    let stray_hold = attempt.approved_at.filter(|_| is_stray_hold(attempt));
    let doubt = attempt.watch.doubted_since.into_iter().chain(stray_hold);
    let since = operation
        .chain(doubt.filter(|since| !draft.timing.has_settled(*since, draft.now)))
        .max()?;
    let wait = draft.now.duration_since(since) / 4;
    Some(
        wait.min(LONGEST_WAIT_UNSETTLED)
            .max(draft.timing.poll_interval),
    )
}

fn is_stray_hold(attempt: &Attempt) -> bool {
    attempt.funds == Funds::Held && attempt.standing == Standing::Unclaimed
}

/// What the payment's job can do at once.
#[derive(Debug, PartialEq)]
pub(crate) enum Task {
    /// An earlier run committed "sending" and never came back.
    GiveUpOnSending,
    Read(usize),
}

pub(crate) fn next_task(payment: &Payment, now: Timestamp) -> Option<Task> {
    if payment
        .operations
        .iter()
        .any(|operation| operation.step == Step::Sending)
    {
        return Some(Task::GiveUpOnSending);
    }
    let attempts = &payment.attempts;
    // Newest first: that is the page the customer is on.
    let hinted = attempts
        .iter()
        .rposition(|it| it.watch.hints > it.watch.hints_served);
    let due = || {
        attempts
            .iter()
            .rposition(|it| it.watch.next_read_at.is_some_and(|at| at <= now))
    };
    hinted.or_else(due).map(Task::Read)
}

/// When the job is next needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Appointment {
    pub at: Timestamp,
    /// Whether it can wait behind open attempts and operations when reads are scarce.
    pub routine: bool,
}

pub(crate) fn next_appointment(payment: &Payment, timing: &Timing) -> Option<Appointment> {
    let reads = payment
        .attempts
        .iter()
        .filter_map(|it| it.watch.next_read_at);
    let registering = payment
        .attempts
        .iter()
        .filter(|attempt| attempt.is_registering());
    let expiry = books::only_awaits_expiry(payment).then_some(payment.expires_at);
    let at = reads
        .chain(registering.map(|it| timing.registration_deadline(it)))
        .chain(expiry)
        .min()?;

    let pressing = payment.may_be_paid()
        || payment
            .operations
            .iter()
            .any(|operation| !operation.step.is_final());
    Some(Appointment {
        at,
        routine: !pressing,
    })
}
