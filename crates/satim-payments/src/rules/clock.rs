//! Keeping an attempt's waits whole when the clock jumps (P12).
//!
//! Each attempt knows when it last changed and when it should next be read. A time before the
//! first, or well after the second, is a jump. A jump forward cannot be told from an outage, so
//! neither counts towards a wait that protects money.

use jiff::{SignedDuration, Timestamp};

use super::{Draft, schedule};

/// Instances that follow one database's clock differ by far less.
const JITTER: SignedDuration = SignedDuration::from_secs(1);
/// How late a read may be before we stop trusting the clock.
const LATENESS: SignedDuration = SignedDuration::from_secs(30);

/// Runs before any other rule.
pub(super) fn absorb_jumps(draft: &mut Draft) {
    for position in 0..draft.payment.attempts.len() {
        let watch = &draft.attempt(position).watch;
        let Some((changed_at, due_at)) = watch.changed_at.zip(watch.next_read_at) else {
            continue;
        };
        let passed = draft.now.duration_since(changed_at);
        let planned = due_at.duration_since(changed_at).max(SignedDuration::ZERO);
        if passed < -JITTER {
            went_back(draft, position, passed);
        } else if passed > planned + LATENESS {
            // A little is counted, or a worker that is always late would never end a wait.
            went_forward(draft, position, changed_at, passed - planned.min(LATENESS));
        }
    }
}

/// Runs after every other rule.
pub(super) fn date_changes(draft: &mut Draft) {
    for position in 0..draft.payment.attempts.len() {
        if draft.before.attempts.get(position) != Some(draft.attempt(position)) {
            draft.attempt_mut(position).watch.changed_at = Some(draft.now);
        }
    }
}

fn went_back(draft: &mut Draft, position: usize, jump: SignedDuration) {
    let now = draft.now;
    let attempt = &mut draft.payment.attempts[position];
    attempt.watch.watched_until = schedule::watched_until(attempt).map(|at| moved(at, jump));
    let watch = &mut attempt.watch;
    watch.page_deadline = watch.page_deadline.map(|at| moved(at, jump));
    watch.next_read_at = Some(now);

    let operations = draft.payment.operations.iter_mut();
    let sendings = operations
        .filter(|operation| operation.attempt_id == attempt.id)
        .map(|operation| &mut operation.sent_at);
    let starts = [
        &mut watch.closed_at,
        &mut watch.doubted_since,
        &mut watch.moved_at,
        &mut attempt.failing_since,
        &mut attempt.restored_at,
    ];
    for start in sendings.chain(starts).flatten() {
        *start = now.min(*start);
    }
}

fn went_forward(draft: &mut Draft, position: usize, since: Timestamp, jump: SignedDuration) {
    let (now, timing) = (draft.now, draft.timing);
    let attempt = &mut draft.payment.attempts[position];
    if attempt.may_be_paid() {
        attempt.watch.watched_until = schedule::watched_until(attempt).map(|at| moved(at, jump));
    }
    attempt.watch.next_read_at = Some(now);

    let operations = draft.payment.operations.iter_mut();
    let sendings = operations
        .filter(|operation| operation.attempt_id == attempt.id && !operation.step.is_final())
        .map(|operation| &mut operation.sent_at);
    for start in sendings.chain([&mut attempt.restored_at]).flatten() {
        if !timing.has_settled(*start, since) {
            *start = now.min(moved(*start, jump));
        }
    }
}

fn moved(time: Timestamp, by: SignedDuration) -> Timestamp {
    time.checked_add(by).unwrap_or(time)
}
