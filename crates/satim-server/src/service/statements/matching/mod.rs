//! Says which movements each row stands for. It is pure, with no clock and no I/O.
//!
//! A match that is wrong hides a difference, and one that is missing only asks a person. So a row
//! that names no order is matched only if it has one candidate, which no other row could have.

mod amounts;
mod candidates;
mod days;
mod named;
mod takings;
mod tariff;
#[cfg(test)]
mod tests;

use jiff::civil::Date;

pub(super) use self::candidates::{Candidate, candidates};
use super::row::{Days, Key, Kind, Outcome, Reason, Row, State, around};

/// A larger difference from a day's takings is not taken for a commission.
pub(crate) const MAX_COMMISSION_PERCENT: i64 = 4;
/// A bank pays within this many days, weekends and holidays included.
pub(super) const PAYOUT_DAYS: i16 = 7;
/// How far back an approval code, or an order number in a label, is sought.
pub(super) const SEARCH_DAYS: i16 = 35;

/// A movement, as far as matching needs it.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub id: Box<str>,
    pub day: Date,
    pub amount: i64,
    pub order: Key,
    pub order_id: Option<Key>,
    pub code: Option<Key>,
    pub is_reversal: bool,
    /// A row of this source already has it.
    pub is_taken: bool,
}

/// What is known before matching begins.
pub(super) struct Case<'a> {
    /// The open rows of one source.
    pub rows: &'a [Row],
    /// In the order of their time.
    pub entries: &'a [Entry],
    /// Those of the rows that have paid other days.
    pub paid_days: &'a [Outcome],
    /// A row of another day only keeps others from taking what may be its own.
    pub days: Days,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Verdict {
    pub outcome: Outcome,
    /// Their places among the entries.
    pub entries: Vec<usize>,
}

/// The matching so far.
struct Board<'a> {
    case: &'a Case<'a>,
    verdicts: Vec<Verdict>,
    is_taken: Vec<bool>,
    /// The rows that are matched, in that order.
    matched: Vec<usize>,
}

/// The rows whose outcome changes, each with its place. Storing only the first few of them is safe,
/// because no match depends on a later one.
pub(super) fn decide(case: &Case) -> Vec<(usize, Verdict)> {
    let mut board = Board {
        case,
        verdicts: vec![Verdict::default(); case.rows.len()],
        is_taken: case.entries.iter().map(|it| it.is_taken).collect(),
        matched: Vec::new(),
    };
    board.match_commissions();
    let mut nameless = named::match_rows(&mut board);
    // One match can leave another row with a single candidate.
    loop {
        let before = board.matched.len();
        let without_candidates = amounts::match_rows(&mut board, &nameless);
        if board.matched.len() == before {
            days::match_rows(&mut board, &without_candidates);
        }
        if board.matched.len() == before {
            break;
        }
        nameless.retain(|row| board.is_open(*row));
    }
    let left = (0..case.rows.len()).filter(|row| board.is_open(*row) && board.may_decide(*row));
    let order = Vec::from_iter(board.matched.iter().copied().chain(left));
    let verdicts = order
        .into_iter()
        .map(|row| (row, std::mem::take(&mut board.verdicts[row])));
    verdicts
        .filter(|(row, it)| it.outcome != case.rows[*row].outcome)
        .collect()
}

impl Board<'_> {
    fn is_open(&self, row: usize) -> bool {
        self.verdicts[row].outcome.reason.state() == State::Open
    }

    fn may_decide(&self, row: usize) -> bool {
        let row = &self.case.rows[row];
        row.outcome.reason != Reason::Undone && self.case.days.contains(&row.day)
    }

    /// Does nothing to a row that is not ours to decide.
    fn take(&mut self, row: usize, outcome: Outcome, entries: Vec<usize>) {
        if self.may_decide(row) {
            entries.iter().for_each(|it| self.is_taken[*it] = true);
            self.verdicts[row] = Verdict { outcome, entries };
            self.matched.push(row);
        }
    }

    fn take_one(&mut self, row: usize, reason: Reason, entry: usize) {
        let outcome = Outcome {
            commission: self.case.rows[row].stated_commission,
            ..self.case.entries[entry].as_outcome(reason)
        };
        self.take(row, outcome, vec![entry]);
    }

    fn leave(&mut self, row: usize, outcome: impl Into<Outcome>) {
        self.verdicts[row].outcome = outcome.into();
    }

    fn free(&self) -> impl Iterator<Item = (usize, &Entry)> {
        let entries = self.case.entries.iter().enumerate();
        entries.filter(|(place, _)| !self.is_taken[*place])
    }

    /// A line of commission has no movement. It must be plausible for the payments before it.
    fn match_commissions(&mut self) {
        let mut paid = std::collections::BTreeMap::<Date, i64>::new();
        for entry in self.case.entries.iter().filter(|it| it.amount > 0) {
            *paid.entry(entry.day).or_default() += entry.amount;
        }
        let rows = self.case.rows.iter().enumerate();
        for (place, row) in rows.filter(|it| it.1.kind == Kind::Commission) {
            let paid = paid
                .range(around(row.day, SEARCH_DAYS, 0))
                .map(|it| it.1)
                .sum();
            if is_plausible(row.amount.abs(), paid) {
                let outcome = Outcome {
                    commission: -row.amount,
                    ..Reason::Commission.into()
                };
                self.take(place, outcome, Vec::new());
            } else {
                self.leave(place, Reason::NotInBooks);
            }
        }
    }
}

impl Entry {
    fn as_outcome(&self, reason: Reason) -> Outcome {
        Outcome {
            expected: Some(self.amount),
            movement_day: Some(self.day),
            ..reason.into()
        }
    }
}

fn is_plausible(commission: i64, paid: i64) -> bool {
    commission >= 0
        && i128::from(commission) * 100 <= i128::from(paid) * i128::from(MAX_COMMISSION_PERCENT)
}

/// The days on which we may have seen the row's movement. We see a payment within minutes, and a
/// refund that was made in SATIM's console may take days.
fn days_of(row: &Row, before: i16) -> Days {
    around(
        row.day,
        before,
        if row.amount < 0 { PAYOUT_DAYS } else { 1 },
    )
}

/// Entries sorted by a key and then by day, so that a search costs the same however many fit.
struct Index<K>(Vec<(K, Date, usize)>);

impl<K: Ord + Copy> Index<K> {
    fn new<'a>(
        entries: impl Iterator<Item = (usize, &'a Entry)>,
        key: impl Fn(&Entry) -> Option<K>,
    ) -> Self {
        let mut sorted =
            Vec::from_iter(entries.filter_map(|(place, it)| Some((key(it)?, it.day, place))));
        sorted.sort_unstable();
        Self(sorted)
    }

    fn range(&self, key: K, days: &Days) -> std::ops::Range<usize> {
        self.0
            .partition_point(|it| (it.0, it.1) < (key, *days.start()))
            ..self
                .0
                .partition_point(|it| (it.0, it.1) <= (key, *days.end()))
    }

    /// Their places among the entries.
    fn find(&self, key: K, days: &Days) -> impl Iterator<Item = usize> + use<'_, K> {
        self.0[self.range(key, days)].iter().map(|it| it.2)
    }
}
