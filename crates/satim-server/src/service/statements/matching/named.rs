//! Rows that name their order: by its number, its id or its approval code.

use jiff::civil::Date;

use super::{Board, Entry, Index, SEARCH_DAYS, days_of};
use crate::service::statements::row::{Days, Key, Kind, Outcome, Reason, Row};

const ANY_DAY: Days = Date::MIN..=Date::MAX;

/// Finds the entries of an order.
pub(super) struct Orders<'a> {
    entries: &'a [Entry],
    by_number: Index<Key>,
    by_id: Index<Key>,
}

impl<'a> Orders<'a> {
    pub(super) fn new(entries: &'a [Entry]) -> Self {
        Self {
            entries,
            by_number: Index::new(entries.iter().enumerate(), |it| Some(it.order)),
            by_id: Index::new(entries.iter().enumerate(), |it| it.order_id),
        }
    }

    /// The order that the row names, if the journal has it. A label that names two names none.
    pub(super) fn named_by(&self, row: &Row) -> Option<Key> {
        let known = |key| {
            let mut found = self
                .by_id
                .find(key, &ANY_DAY)
                .chain(self.by_number.find(key, &ANY_DAY));
            found.next().map(|it| self.entries[it].order)
        };
        let mut columns = [&row.order_id, &row.order_number].into_iter().flatten();
        columns.find_map(|it| known(Key::of(it))).or_else(|| {
            let mut orders = row.clues.iter().copied().filter_map(known);
            orders.next().filter(|first| orders.all(|it| it == *first))
        })
    }

    /// In the order of their time.
    pub(super) fn entries_of(&self, order: Key) -> impl Iterator<Item = usize> {
        self.by_number.find(order, &ANY_DAY)
    }
}

/// Gives the rows that are left for their amount and date to match.
pub(super) fn match_rows(board: &mut Board) -> Vec<usize> {
    let (rows, entries) = (board.case.rows, board.case.entries);
    let orders = Orders::new(entries);
    let (mut named, mut others) = (Vec::new(), Vec::new());
    for (place, row) in rows
        .iter()
        .enumerate()
        .filter(|it| it.1.kind != Kind::Commission)
    {
        match orders.named_by(row) {
            Some(order) => named.push((place, order)),
            None => others.push(place),
        }
    }
    match_within_orders(board, &orders, &named, Reason::ByOrder);

    let free = Index::new(board.free(), |it| Some((it.code?, it.amount)));
    let any = Index::new(entries.iter().enumerate(), |it| Some((it.code?, it.amount)));
    let of_any_amount = Index::new(entries.iter().enumerate(), |it| it.code);
    let (mut by_code, mut nameless) = (Vec::new(), Vec::new());
    for place in others {
        let (row, days) = (&rows[place], days_of(&rows[place], SEARCH_DAYS));
        let code = row.approval_code.as_deref().map(Key::of);
        let keys = || {
            code.iter()
                .chain(&row.clues)
                .flat_map(|code| row.amounts().map(|it| (*code, it)))
        };
        // Two issuers may give the same code.
        let order_among = |index: &Index<_>, days: &Days| {
            let mut orders = keys()
                .flat_map(|key| index.find(key, days))
                .map(|it| entries[it].order);
            let first = orders.next()?;
            Some(orders.all(|it| it == first).then_some(first))
        };
        let found = order_among(&free, &(row.day..=row.day)).or_else(|| order_among(&free, &days));
        match found.or_else(|| order_among(&any, &days)) {
            Some(Some(order)) => by_code.push((place, order)),
            Some(None) => board.leave(place, Reason::Ambiguous),
            None if row.names_an_order() || row.kind != Kind::Money => {
                board.leave(place, Reason::NotInBooks)
            }
            None => {
                let mut with_code = code.iter().flat_map(|it| of_any_amount.find(*it, &days));
                match with_code.next().map(|it| &entries[it]) {
                    Some(entry) if (entry.amount > 0) == (row.amount > 0) => {
                        board.leave(place, entry.as_outcome(Reason::OtherAmount))
                    }
                    // A refund may have a code of its own, which we never see.
                    None if code.is_none() || row.amount < 0 => nameless.push(place),
                    _ => board.leave(place, Reason::NotInBooks),
                }
            }
        }
    }
    match_within_orders(board, &orders, &by_code, Reason::ByCode);
    nameless
}

/// Within one order, movements of one amount are alike, and so are the rows. Those of the same day
/// go together, and then the earliest.
fn match_within_orders(board: &mut Board, orders: &Orders, named: &[(usize, Key)], reason: Reason) {
    let (rows, entries) = (board.case.rows, board.case.entries);
    for needs_same_day in [true, false] {
        for &(place, order) in named {
            let row = &rows[place];
            if !board.is_open(place) {
                continue;
            } else if row.kind == Kind::RefundedSoFar {
                match_refunds(board, place, orders.entries_of(order));
                continue;
            }
            let fits = |it: &usize| row.amounts().any(|amount| amount == entries[*it].amount);
            let fitting = || orders.entries_of(order).filter(fits);
            let free = fitting().find(|it| {
                !board.is_taken[*it] && (!needs_same_day || entries[*it].day == row.day)
            });
            let same_way = orders
                .entries_of(order)
                .filter(|it| (entries[*it].amount > 0) == (row.amount > 0));
            match (
                free,
                fitting().next(),
                same_way.min_by_key(|it| board.is_taken[*it]),
            ) {
                (Some(entry), ..) => board.take_one(place, reason, entry),
                (_, Some(entry), _) => {
                    board.leave(place, entries[entry].as_outcome(Reason::AlreadyMatched))
                }
                (_, _, Some(entry)) => {
                    board.leave(place, entries[entry].as_outcome(Reason::OtherAmount))
                }
                _ => board.leave(place, Reason::NotInBooks),
            }
        }
    }
}

/// The row must be the sum of the order's first refunds. An earlier export may have some of them.
fn match_refunds(board: &mut Board, place: usize, of_order: impl Iterator<Item = usize>) {
    let (row, entries) = (&board.case.rows[place], board.case.entries);
    let (mut sum, mut free) = (0, Vec::new());
    for entry in of_order.filter(|it| entries[*it].amount < 0) {
        sum += entries[entry].amount;
        free.extend((!board.is_taken[entry]).then_some(entry));
        if sum == row.amount {
            return board.take(
                place,
                Outcome {
                    expected: Some(sum),
                    ..Reason::ByOrder.into()
                },
                free,
            );
        }
    }
    board.leave(
        place,
        Outcome {
            expected: Some(sum),
            ..Reason::OtherAmount.into()
        },
    );
}
