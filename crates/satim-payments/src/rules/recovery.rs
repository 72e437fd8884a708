//! Finding the orders that a restored backup lacks, and bringing them into the books.
//!
//! The search goes on until a long run of numbers is unknown (V2), and until then no attempt starts
//! (V4). Money that is found for a payment which the books lack goes to a review (V3).

use std::ops::RangeInclusive;

use jiff::Timestamp;

use super::numbering::{self, LONGEST_GAP};
use super::{Draft, Timing, requests, reviews, schedule};
use crate::Error;
use crate::model::{
    Account, Accounts, Attempt, EntryKind, Found, Payment, Recovery, RecoveryObstacle, Search,
    Status,
};

const NUMBERS_AT_ONCE: u64 = 64;

/// Starts a search, or takes the present one back. `earliest` is a place that may hold a lost
/// order although a later one is confirmed.
pub(crate) fn begin(
    account: &mut Account,
    now: Timestamp,
    earliest: Option<u64>,
    has_the_key: bool,
) {
    let has_the_key = !std::mem::take(&mut account.outlived_books) && has_the_key;
    let search = account.search.get_or_insert(Search {
        recovery: Recovery {
            since: now,
            orders_found: 0,
            obstacle: None,
        },
        next: u64::MAX,
        has_the_key,
        has_unplaced_orders: false,
        has_replaced_books: false,
        stalled_since: None,
    });
    search.next = search
        .next
        .min(account.confirmed + 1)
        .min(earliest.unwrap_or(u64::MAX));
    search.has_replaced_books = false;
    search.recovery.obstacle = (!search.has_the_key).then_some(RecoveryObstacle::OldBackup);
}

/// V4: any reference may have been paid since the backup, so every payment waits.
pub(crate) fn ensure_over(accounts: &Accounts) -> Result<(), Error> {
    match accounts.are_searched() {
        true => Err(Error::recovering()),
        false => Ok(()),
    }
}

/// Counts orders towards the recovery, if there is one.
pub(crate) fn count_found(accounts: &mut Accounts, orders: u64) {
    if let Some(search) = accounts.searches().next() {
        search.recovery.orders_found += orders;
    }
}

/// Ends every search, on a person's word (V5).
pub(crate) fn end(accounts: &mut Accounts) -> Option<Recovery> {
    let ended = accounts.recovery();
    for account in accounts.0.values_mut() {
        account.search = None;
    }
    ended
}

/// The places that the gateway should be asked about next.
pub(crate) fn next_places(account: &Account) -> Option<RangeInclusive<u64>> {
    let search = account.search.as_ref()?;
    let last = (account.confirmed + LONGEST_GAP).min(search.next + NUMBERS_AT_ONCE - 1);
    Some(search.next..=last).filter(|places| !places.is_empty())
}

/// What the gateway said of some places in a row.
#[derive(Debug, Default)]
pub(crate) struct Stretch {
    pub first: u64,
    /// How many it answered about.
    pub answered: u64,
    pub furthest_order: Option<u64>,
    pub orders_found: u64,
    pub has_unplaced_orders: bool,
    /// It refused the call for the place after those.
    pub was_refused: bool,
}

/// What a search that ends has found stays in the count of those that go on.
pub(crate) fn advance(
    accounts: &mut Accounts,
    id: &str,
    stretch: &Stretch,
    now: Timestamp,
    timing: &Timing,
) {
    if let Some(ended) = advance_one(accounts.of(id), stretch, now, timing) {
        count_found(accounts, ended.recovery.orders_found);
    }
}

/// Gives the search if it has ended.
fn advance_one(
    account: &mut Account,
    stretch: &Stretch,
    now: Timestamp,
    timing: &Timing,
) -> Option<Search> {
    if let Some(place) = stretch.furthest_order {
        numbering::confirm(account, place);
    }
    // Meanwhile the search may have been ended, or taken back.
    let search = (account.search.as_mut()).filter(|it| it.next == stretch.first)?;
    search.next += stretch.answered;
    search.recovery.orders_found += stretch.orders_found;
    search.has_unplaced_orders |= stretch.has_unplaced_orders;

    let has_ended = search.next > account.confirmed + LONGEST_GAP;
    search.stalled_since =
        (stretch.answered == 0).then(|| now.min(search.stalled_since.unwrap_or(now)));
    let is_stuck = stretch.was_refused
        || search
            .stalled_since
            .is_some_and(|since| timing.has_settled(since, now));
    let obstacle = if is_stuck {
        Some(RecoveryObstacle::NoSearch)
    } else if !search.has_the_key {
        Some(RecoveryObstacle::OldBackup)
    } else {
        (has_ended && search.has_unplaced_orders).then_some(RecoveryObstacle::UnplacedOrder)
    };
    let is_complete = match obstacle {
        None => has_ended,
        Some(RecoveryObstacle::UnplacedOrder) => false,
        Some(_) => search.has_replaced_books && (has_ended || is_stuck),
    };
    search.recovery.obstacle =
        obstacle.filter(|it| *it != RecoveryObstacle::OldBackup || !search.has_replaced_books);
    account.search.take_if(|_| is_complete)
}

/// The replaced database has been read whole. If it is the one that served until the restore, it
/// knew every order, and stands in for a search that cannot be made.
pub(crate) fn read_replaced_books(
    accounts: &mut Accounts,
    orders_found: u64,
    theirs: Option<&Accounts>,
) {
    let served_last = theirs.is_some_and(|theirs| {
        let issued = |id| theirs.0.get(id).map_or(0, |it: &Account| it.issued);
        !theirs.are_searched() && accounts.0.iter().all(|(id, it)| issued(id) >= it.issued)
    });
    count_found(accounts, orders_found);
    for search in accounts.searches().filter(|_| served_last) {
        search.has_replaced_books = true;
        search.recovery.obstacle = None;
    }
}

/// A reference passes to a later payment only when the earlier one has ended, so the backup is
/// out of date about a holder that is older than a lost payment and still open.
pub(crate) fn has_given_way(holder: &Payment, found: &Found) -> bool {
    holder.status == Status::Open && holder.id < found.payment.id
}

pub(crate) fn give_way(draft: &mut Draft, found: &Found) -> Result<(), Error> {
    if has_given_way(&draft.payment, found) {
        requests::cancel(draft)?;
    }
    Ok(())
}

/// Makes the order an attempt of the payment, and has it read. An orphan's money goes to review.
/// Gives false if it was one already.
pub(crate) fn join(draft: &mut Draft, found: &Found, is_orphan: bool) -> bool {
    let (now, payment) = (draft.now, &mut draft.payment);
    if payment
        .attempts
        .iter()
        .any(|it| it.order_id.as_ref() == Some(&found.order_id))
    {
        return false;
    }
    let was_rebuilt =
        !payment.attempts.is_empty() && payment.attempts.iter().all(|it| it.watch.orphan);
    let mut attempt = Attempt::new(&payment.id, found.order_number.clone(), now);
    attempt.account = Some(found.account.clone());
    attempt.order_id = Some(found.order_id.clone());
    attempt.restored_at = Some(now);
    attempt.watch.names_its_events = found.names_its_events;
    attempt.watch.orphan = is_orphan || was_rebuilt || found.was_set_aside;
    let subject = attempt.id.to_string();

    // The backup may have caught its registration under way.
    let position = payment.attempts.iter().position(|it| it.id == attempt.id);
    let position = position.unwrap_or(payment.attempts.len());
    match payment.attempts.get_mut(position) {
        Some(unregistered) => *unregistered = attempt,
        None => payment.attempts.push(attempt),
    }
    draft.record(
        EntryKind::Attempt,
        subject,
        "found",
        Some(found.order_id.to_string()),
    );
    reviews::close_for_lost_order(draft, position);
    schedule::after_finding(draft, position);
    if (found.payment.status, draft.payment.status) == (Status::Cancelled, Status::Open)
        && !is_orphan
    {
        // The replaced database saw the shop cancel it. An open payment cannot refuse that.
        requests::cancel(draft).ok();
    }
    true
}

/// B2, B3: its place was sold or its bill was closed meanwhile, so any money on it is late.
pub(crate) fn rebuild_as_unwanted(lost: &mut Payment) {
    if lost.status == Status::Open {
        lost.status = Status::Cancelled;
    }
}
