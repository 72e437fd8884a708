//! The ways in which a bank may put a day's movements on one line.

use std::collections::{BTreeMap, HashSet};

use jiff::civil::Date;

use super::Entry;
use super::tariff::Sample;
use crate::service::statements::row::{Outcome, Reason};

const MILLION: i128 = 1_000_000;

/// Movements of one day that a bank may put on one line.
#[derive(Clone)]
pub(super) struct Takings {
    pub day: Date,
    pub entries: Vec<usize>,
    pub total: i64,
    /// The payments alone.
    pub paid: i64,
    pub payments: usize,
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
            let payments = amounts.clone().filter(|it| *it > 0);
            let (total, paid, payments) = (amounts.sum(), payments.clone().sum(), payments.count());
            if total != 0 && ways.iter().all(|it| it.total != total) {
                ways.push(Takings {
                    day,
                    entries: selected,
                    total,
                    paid,
                    payments,
                });
            }
        }
        (day, ways)
    };
    by_day.into_iter().map(ways).collect()
}

impl Takings {
    pub(super) fn as_outcome(&self, reason: Reason) -> Outcome {
        Outcome {
            expected: Some(self.total),
            movement_day: Some(self.day),
            ..reason.into()
        }
    }

    /// In millionths of the payments.
    pub(super) fn rate(&self, commission: i64) -> Option<i64> {
        let rate = (i128::from(commission) * MILLION).checked_div(self.paid.into())?;
        rate.try_into().ok()
    }

    pub(super) fn sample(&self, commission: i64) -> Sample {
        Sample {
            commission,
            paid: self.paid,
            total: self.total,
            payments: self.payments,
        }
    }
}
