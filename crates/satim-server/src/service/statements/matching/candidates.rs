//! What a person may choose for a row that was left over.

use super::named::Orders;
use super::takings::{Takings, takings_by_day};
use super::{Entry, PAYOUT_DAYS, SEARCH_DAYS, days_of, is_plausible};
use crate::service::statements::row::{Key, Kind, Outcome, Reason, Row, around};

const MAX_SINGLE_CANDIDATES: usize = 30;

pub(in crate::service::statements) struct Candidate {
    /// Their places among the entries.
    pub entries: Vec<usize>,
    pub is_a_day: bool,
    /// What the row becomes if this is chosen.
    pub outcome: Outcome,
}

/// The free movements of its order, those with its code or its amount, and the days before it.
pub(in crate::service::statements) fn candidates(row: &Row, entries: &[Entry]) -> Vec<Candidate> {
    let order = Orders::new(entries).named_by(row);
    let (code, days) = (
        row.approval_code.as_deref().map(Key::of),
        days_of(row, SEARCH_DAYS),
    );
    let is_named = |it: &Entry| Some(it.order) == order || (code.is_some() && it.code == code);
    let could_be = |it: &Entry| {
        let has_amount = order.is_none()
            && days.contains(&it.day)
            && row.amounts().any(|amount| amount == it.amount);
        !it.is_taken && (it.amount > 0) == (row.amount > 0) && (is_named(it) || has_amount)
    };
    let mut singles = Vec::from_iter(entries.iter().enumerate().filter(|it| could_be(it.1)));
    singles.sort_by_key(|(_, it)| (!is_named(it), it.day.duration_since(row.day).abs()));
    let singles = singles
        .into_iter()
        .take(MAX_SINGLE_CANDIDATES)
        .map(|(place, it)| Takings {
            day: it.day,
            entries: vec![place],
            total: it.amount,
            paid: it.amount.max(0),
            payments: usize::from(it.amount > 0),
        });
    let mut found = Vec::from_iter(singles.map(|it| candidate(row, it, false)));

    if order.is_none() && !row.names_an_order() && row.kind == Kind::Money {
        let by_day = takings_by_day(entries, |it| entries[it].is_taken);
        let days = by_day
            .range(around(row.day, 2 * PAYOUT_DAYS, 0))
            .flat_map(|it| it.1);
        let mut days = Vec::from_iter(days.filter(|it| (it.total > 0) == (row.amount > 0)));
        days.retain(|it| found.iter().all(|single| single.entries != it.entries));
        days.sort_by_key(|it| (it.total - row.amount).abs());
        found.extend(days.into_iter().map(|it| candidate(row, it.clone(), true)));
    }
    found
}

/// A difference is a commission only if it is plausible as one.
fn candidate(row: &Row, takings: Takings, is_a_day: bool) -> Candidate {
    let difference = takings.total - row.amount;
    let commission = match row.stated_commission {
        0 if is_plausible(difference, takings.paid) => difference,
        stated => stated,
    };
    let outcome = Outcome {
        commission,
        rate: takings
            .rate(commission)
            .filter(|_| is_a_day && commission == difference),
        ..takings.as_outcome(Reason::ByHand)
    };
    Candidate {
        entries: takings.entries,
        is_a_day,
        outcome,
    }
}
