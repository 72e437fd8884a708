//! Rows that pay a whole day's takings, with or without the commission taken from them.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::Date;

use super::{Board, Entry, PAYOUT_DAYS, is_plausible};
use crate::service::statements::row::{Outcome, Reason, Row, around};

const MILLION: i128 = 1_000_000;
/// In millionths. A bank rounds the commission of each payment, or of each line.
const RATE_TOLERANCE: i64 = 50;
/// Fewer lines could agree on a rate by chance.
const LINES_FOR_A_RATE: usize = 3;

/// Movements of one day that a bank may put on one line.
#[derive(Clone)]
pub(super) struct Takings {
    pub day: Date,
    pub entries: Vec<usize>,
    pub total: i64,
    /// The payments alone.
    pub paid: i64,
}

/// A row could be these takings, less this commission.
#[derive(Clone, Copy)]
struct Fit<'a> {
    takings: &'a Takings,
    commission: i64,
    is_inferred: bool,
}

/// For each day, the likeliest first: all its free movements, its payments, or its refunds. A
/// payment and its reversal may both be missing from the bank's line.
pub(super) fn takings_by_day(
    entries: &[Entry],
    is_taken: impl Fn(usize) -> bool,
) -> BTreeMap<Date, Vec<Takings>> {
    let free = || (0..entries.len()).filter(|it| !is_taken(*it));
    let key = |it: usize| (entries[it].order, entries[it].amount.abs());
    let reversals = HashSet::<_>::from_iter(free().filter(|it| entries[*it].is_reversal).map(key));
    let undone = free().filter(|it| entries[*it].amount > 0).map(key);
    let undone = HashSet::<_>::from_iter(undone.filter(|it| reversals.contains(it)));
    let stands = |it: usize| !undone.contains(&key(it));
    let selections: [&dyn Fn(usize) -> bool; 4] = [
        &stands,
        &|it| stands(it) && entries[it].amount > 0,
        &|it| stands(it) && entries[it].amount < 0,
        &|_| true,
    ];
    let mut by_day = BTreeMap::<Date, Vec<usize>>::new();
    free().for_each(|it| by_day.entry(entries[it].day).or_default().push(it));
    let ways = |(day, all): (Date, Vec<usize>)| {
        let mut ways = Vec::<Takings>::new();
        for is_selected in selections {
            let selected = Vec::from_iter(all.iter().copied().filter(|it| is_selected(*it)));
            let amounts = selected.iter().map(|it| entries[*it].amount);
            let (total, paid) = (amounts.clone().sum(), amounts.filter(|it| *it > 0).sum());
            if total != 0 && ways.iter().all(|it| it.total != total) {
                ways.push(Takings {
                    day,
                    entries: selected,
                    total,
                    paid,
                });
            }
        }
        (day, ways)
    };
    by_day.into_iter().map(ways).collect()
}

pub(super) fn match_rows(board: &mut Board, rows: &[usize]) {
    let (all, entries) = (board.case.rows, board.case.entries);
    let mut by_day = takings_by_day(entries, |it| board.is_taken[it]);
    // One payment that is missing from a detailed statement is not a day's takings.
    let taken = entries
        .iter()
        .zip(&board.is_taken)
        .filter(|(it, is_taken)| **is_taken && it.amount > 0);
    for day in HashSet::<Date>::from_iter(taken.map(|it| it.0.day)) {
        by_day
            .entry(day)
            .or_default()
            .retain(|it| it.entries.len() > 1);
    }
    let mut fits = Vec::from_iter(rows.iter().map(|row| fits_of(&all[*row], &by_day)));
    let known = board.verdicts.iter().filter_map(|it| it.outcome.rate);
    let usual = usual_rate(known.chain(board.case.rates.iter().copied()), &fits);

    let mut claims = HashMap::<_, usize>::new();
    let claim = |fit: &Fit| (fit.takings.day, fit.takings.total > 0, fit.is_inferred);
    for (&row, fits) in rows.iter().zip(&mut fits) {
        let first = fits.first().copied();
        fits.retain(|it| !it.is_inferred || usual.is_none_or(|rate| it.has_rate(rate)));
        fits.dedup_by_key(|it| it.takings.day);
        fits.iter()
            .for_each(|it| *claims.entry(claim(it)).or_default() += 1);
        match (fits.first(), first) {
            (Some(fit), _) => board.leave(
                row,
                Outcome {
                    expected: None,
                    ..fit.takings.as_outcome(Reason::Ambiguous)
                },
            ),
            (None, Some(fit)) => board.leave(row, fit.takings.as_outcome(Reason::OtherCommission)),
            (None, None) => board.leave(row, Reason::NotInBooks),
        }
    }
    for (&row, fits) in rows.iter().zip(&fits) {
        let [fit] = &fits[..] else { continue };
        let (day, is_incoming, _) = claim(fit);
        let yields = fit.is_inferred && claims.contains_key(&(day, is_incoming, false));
        if claims[&claim(fit)] == 1
            && !yields
            && fit.takings.entries.iter().all(|it| !board.is_taken[*it])
        {
            let rate = fit
                .rates()
                .find(|it| usual.is_some_and(|usual| is_near(*it, usual)));
            let outcome = Outcome {
                commission: fit.commission,
                rate: rate.or(fit.rates().next()),
                ..fit.takings.as_outcome(Reason::ByDay)
            };
            board.take(row, outcome, fit.takings.entries.clone());
        }
    }
}

/// An exact fit hides those that are not, and the day that the label names hides the others.
fn fits_of<'a>(row: &Row, by_day: &'a BTreeMap<Date, Vec<Takings>>) -> Vec<Fit<'a>> {
    let fit = |takings: &'a Takings| {
        let is_inferred = !row.amounts().any(|it| it == takings.total);
        let commission = if is_inferred {
            takings.total - row.amount
        } else {
            row.stated_commission
        };
        let may_be_net =
            row.stated_commission == 0 && row.amount > 0 && is_plausible(commission, takings.paid);
        (!is_inferred || may_be_net).then_some(Fit {
            takings,
            commission,
            is_inferred,
        })
    };
    let days = by_day.range(around(row.day, PAYOUT_DAYS, 0));
    let mut fits = Vec::from_iter(days.flat_map(|it| it.1).filter_map(fit));
    let is_named = |it: &Fit| Some(it.takings.day) == row.takings_day.filter(|it| *it != row.day);
    let preferences: [&dyn Fn(&Fit) -> bool; 2] = [&is_named, &|it| !it.is_inferred];
    for is_preferred in preferences {
        if fits.iter().any(is_preferred) {
            fits.retain(is_preferred);
        }
    }
    fits
}

/// The one rate that explains most of the bank's lines, if there is one. It tells days with similar
/// takings apart, and it keeps a line that lacks a payment from passing for a higher commission.
fn usual_rate(known: impl Iterator<Item = i64>, fits: &[Vec<Fit>]) -> Option<i64> {
    let mut votes = Vec::from_iter(known);
    let lines = votes.len() + fits.iter().filter(|it| !it.is_empty()).count();
    for of_a_row in fits {
        let mut rates = Vec::from_iter(of_a_row.iter().flat_map(Fit::rates));
        rates.sort_unstable();
        rates.dedup_by(|a, b| is_near(*a, *b));
        votes.extend(rates);
    }
    votes.sort_unstable();
    let support = |rate: i64| {
        votes.partition_point(|it| *it <= rate + RATE_TOLERANCE)
            - votes.partition_point(|it| *it < rate - RATE_TOLERANCE)
    };
    let best = votes.iter().copied().max_by_key(|it| support(*it))?;
    let mut rivals = votes
        .iter()
        .filter(|it| (**it - best).abs() > 2 * RATE_TOLERANCE);
    let most = support(best);
    (most >= LINES_FOR_A_RATE && most * 2 > lines && rivals.all(|it| support(*it) < most))
        .then_some(best)
}

fn is_near(rate: i64, other: i64) -> bool {
    (rate - other).abs() <= RATE_TOLERANCE
}

impl Takings {
    pub(super) fn as_outcome(&self, reason: Reason) -> Outcome {
        Outcome {
            expected: Some(self.total),
            movement_day: Some(self.day),
            ..reason.into()
        }
    }

    /// On the payments, and on what the refunds leave of them: a bank may charge on either.
    pub(super) fn rates(&self, commission: i64) -> impl Iterator<Item = i64> + use<> {
        let bases = [self.paid, self.total].into_iter().filter(|it| *it > 0);
        bases.filter_map(move |it| {
            (i128::from(commission) * MILLION / i128::from(it))
                .try_into()
                .ok()
        })
    }
}

impl Fit<'_> {
    fn rates(&self) -> impl Iterator<Item = i64> + use<> {
        self.takings.rates(self.commission)
    }

    fn has_rate(&self, rate: i64) -> bool {
        self.rates().any(|it| is_near(it, rate))
    }
}
