//! Rows that have only an amount and a date, each of which may be one movement.

use super::days::Calendar;
use super::{Board, Index, PAYOUT_DAYS, days_of};
use crate::service::statements::row::{Days, Outcome, Reason, Row};

/// Gives the rows whose amount no movement has.
pub(super) fn match_rows(board: &mut Board, rows: &[usize]) -> Vec<usize> {
    let calendar = Calendar::new(board, rows);
    pair(board, &calendar, rows, |row| row.day..=row.day);
    let rows = Vec::from_iter(rows.iter().copied().filter(|it| board.is_open(*it)));
    pair(board, &calendar, &rows, |row| days_of(row, PAYOUT_DAYS))
}

fn pair(
    board: &mut Board,
    calendar: &Calendar,
    rows: &[usize],
    days: fn(&Row) -> Days,
) -> Vec<usize> {
    let (all, index) = (
        board.case.rows,
        Index::new(board.free(), |it| Some(it.amount)),
    );
    let ranges = |row: usize| {
        let (index, days) = (&index, days(&all[row]));
        all[row]
            .amounts()
            .map(move |amount| index.range(amount, &days))
    };
    // How many rows could have each entry: first its changes along the index, and then their sums.
    let mut claims = vec![0_i32; index.0.len() + 1];
    for range in rows.iter().flat_map(|row| ranges(*row)) {
        claims[range.start] += 1;
        claims[range.end] -= 1;
    }
    for place in 1..claims.len() {
        claims[place] += claims[place - 1];
    }
    let mut without_candidates = Vec::new();
    for &row in rows {
        let mut found = ranges(row).flatten();
        match (found.next(), found.next()) {
            (None, _) => without_candidates.push(row),
            (Some(only), None) if claims[only] == 1 && !calendar.has_a_day_for(&all[row]) => {
                board.take_one(row, Reason::ByAmount, index.0[only].2)
            }
            (Some(first), _) => {
                let movement_day = Some(index.0[first].1);
                board.leave(
                    row,
                    Outcome {
                        movement_day,
                        ..Reason::Ambiguous.into()
                    },
                );
            }
        }
    }
    without_candidates
}
