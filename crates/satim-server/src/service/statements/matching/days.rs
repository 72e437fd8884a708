//! Rows that pay a whole day's takings, with or without the commission taken from them.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::civil::Date;

use super::takings::{Takings, takings_by_day};
use super::tariff::{Sample, Tariff};
use super::{Board, PAYOUT_DAYS, is_plausible};
use crate::service::statements::row::{Outcome, Reason, Row, around};

/// A row could be these takings, less this commission.
#[derive(Clone, Copy)]
struct Fit<'a> {
    takings: &'a Takings,
    commission: i64,
    is_inferred: bool,
}

/// The takings that no row has yet, and what the bank usually takes from them.
pub(super) struct Calendar {
    by_day: BTreeMap<Date, Vec<Takings>>,
    tariff: Option<Tariff>,
}

pub(super) fn match_rows(board: &mut Board, rows: &[usize]) {
    let (all, calendar) = (board.case.rows, Calendar::new(board, rows));
    let fits = Vec::from_iter(rows.iter().map(|row| calendar.fits(&all[*row])));
    let mut claims = HashMap::<_, usize>::new();
    let claim = |fit: &Fit| (fit.takings.day, fit.takings.total > 0, fit.is_inferred);
    for (&row, fits) in rows.iter().zip(&fits) {
        fits.iter()
            .for_each(|it| *claims.entry(claim(it)).or_default() += 1);
        let plausible = calendar.plausible(&all[row]);
        let likeliest = plausible.iter().find(|it| it.is_named_by(&all[row]));
        match (fits.first(), likeliest.or(plausible.first())) {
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
            let outcome = Outcome {
                commission: fit.commission,
                rate: fit.takings.rate(fit.commission),
                ..fit.takings.as_outcome(Reason::ByDay)
            };
            board.take(row, outcome, fit.takings.entries.clone());
        }
    }
}

impl Calendar {
    pub(super) fn new(board: &Board, rows: &[usize]) -> Self {
        let entries = board.case.entries;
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
        let mut calendar = Self {
            by_day,
            tariff: None,
        };
        let open = rows.iter().map(|row| {
            let fits = calendar.plausible(&board.case.rows[*row]);
            Vec::from_iter(fits.iter().map(Fit::sample).filter(|it| it.payments > 0))
        });
        let paid = paid_days(board).into_iter().map(|it| vec![it]);
        calendar.tariff = Tariff::usual(paid.chain(open));
        calendar
    }

    /// Whether the row is just what the bank would pay for a day, and not only one movement's amount.
    pub(super) fn has_a_day_for(&self, row: &Row) -> bool {
        self.differences(row).any(|it| match it.is_inferred {
            true => self.is_usual(&it),
            false => it.takings.entries.len() > 1,
        })
    }

    /// The days that the row can be, each once.
    fn fits(&self, row: &Row) -> Vec<Fit<'_>> {
        let mut fits = Vec::from_iter(self.differences(row).filter(|it| {
            !it.is_inferred
                || match self.tariff {
                    Some(_) => self.is_usual(it),
                    None => it.is_plausible() && !self.contradicts_the_label(it, row),
                }
        }));
        // The row's own day in a label may only be that of the operation, so it counts last.
        prefer(&mut fits, |it| {
            it.is_named_by(row) && it.takings.day != row.day
        });
        prefer(&mut fits, |it| !it.is_inferred);
        prefer(&mut fits, |it| it.is_named_by(row));
        fits.dedup_by_key(|it| it.takings.day);
        fits
    }

    /// What the row could be at any tariff.
    fn plausible(&self, row: &Row) -> Vec<Fit<'_>> {
        let fits = self.differences(row);
        let mut fits = Vec::from_iter(fits.filter(|it| !it.is_inferred || it.is_plausible()));
        prefer(&mut fits, |it| !it.is_inferred);
        fits
    }

    /// A row that states its commission has no other.
    fn differences<'a>(&'a self, row: &Row) -> impl Iterator<Item = Fit<'a>> {
        let days = self.by_day.range(around(row.day, PAYOUT_DAYS, 0));
        days.flat_map(|it| it.1).filter_map(move |takings| {
            let is_inferred = !row.amounts().any(|it| it == takings.total);
            let commission = match is_inferred {
                true => takings.total - row.amount,
                false => row.stated_commission,
            };
            (!is_inferred || row.stated_commission == 0).then_some(Fit {
                takings,
                commission,
                is_inferred,
            })
        })
    }

    fn is_usual(&self, fit: &Fit) -> bool {
        fit.commission >= 0 && self.tariff.is_some_and(|it| it.explains(&fit.sample()))
    }

    /// The label names another day, which is still unpaid.
    fn contradicts_the_label(&self, fit: &Fit, row: &Row) -> bool {
        let named = row
            .takings_day
            .filter(|it| *it < row.day && *it != fit.takings.day);
        named
            .and_then(|it| self.by_day.get(&it))
            .is_some_and(|it| !it.is_empty())
    }
}

/// What the bank took from the days that are matched.
fn paid_days(board: &Board) -> Vec<Sample> {
    let now = board.verdicts.iter().map(|it| &it.outcome);
    let outcomes = Vec::from_iter(
        board
            .case
            .paid_days
            .iter()
            .chain(now)
            .filter(|it| it.rate.is_some()),
    );
    if outcomes.is_empty() {
        return Vec::new();
    }
    let by_day = takings_by_day(board.case.entries, |it| !board.is_taken[it]);
    let sample = |outcome: &Outcome| {
        let mut ways = by_day.get(&outcome.movement_day?)?.iter();
        let takings = ways.find(|it| Some(it.total) == outcome.expected)?;
        Some(takings.sample(outcome.commission))
    };
    outcomes.into_iter().filter_map(sample).collect()
}

/// Those that are preferred hide the others, if there are any.
fn prefer(fits: &mut Vec<Fit>, is_preferred: impl Fn(&Fit) -> bool) {
    if fits.iter().any(&is_preferred) {
        fits.retain(is_preferred);
    }
}

impl Fit<'_> {
    fn sample(&self) -> Sample {
        self.takings.sample(self.commission)
    }

    fn is_plausible(&self) -> bool {
        is_plausible(self.commission, self.takings.paid)
    }

    fn is_named_by(&self, row: &Row) -> bool {
        Some(self.takings.day) == row.takings_day
    }
}
