use jiff::civil::date;

use super::*;
use crate::service::statements::row::Reason::*;

fn entry(day: i8, dinars: i64, order: &str) -> Entry {
    Entry {
        id: order.into(),
        day: date(2030, 1, day),
        amount: dinars * 100,
        order: Key::of(order),
        order_id: Some(Key::of(&format!("id-{order}"))),
        code: Some(Key::of(&format!("code-{order}"))),
        is_reversal: false,
        is_taken: false,
    }
}

fn row(day: i8, dinars: i64) -> Row {
    Row {
        day: date(2030, 1, day),
        amount: dinars * 100,
        ..Row::default()
    }
}

fn of_order(day: i8, dinars: i64, order: &str) -> Row {
    Row {
        order_number: Some(order.into()),
        ..row(day, dinars)
    }
}

fn with_code(day: i8, dinars: i64, order: &str) -> Row {
    Row {
        approval_code: Some(format!("code-{order}")),
        ..row(day, dinars)
    }
}

/// It also checks that no movement is given twice, and that a second run changes nothing.
fn verdicts(rows: &[Row], entries: &[Entry]) -> Vec<Verdict> {
    let run = |rows: &[Row], entries: &[Entry], paid_days: &[Outcome]| {
        decide(&Case {
            rows,
            entries,
            paid_days,
            days: Date::MIN..=Date::MAX,
        })
    };
    let (mut after, mut left) = (rows.to_vec(), entries.to_vec());
    let mut verdicts = vec![Verdict::default(); rows.len()];
    for (row, verdict) in run(rows, entries, &[]) {
        for &entry in &verdict.entries {
            assert!(!std::mem::replace(&mut left[entry].is_taken, true));
        }
        after[row].outcome = verdict.outcome;
        verdicts[row] = verdict;
    }
    let paid_days = Vec::from_iter(after.iter().map(|it| it.outcome));
    after.retain(|it| it.outcome.reason.state() == State::Open);
    assert_eq!(run(&after, &left, &paid_days), []);
    verdicts
}

fn reasons(rows: &[Row], entries: &[Entry]) -> Vec<Reason> {
    verdicts(rows, entries)
        .iter()
        .map(|it| it.outcome.reason)
        .collect()
}

#[test]
fn the_order_comes_first_then_the_code_and_then_the_amount() {
    let entries = ["A", "B", "C", "D"].map(|it| entry(5, 1500, it));
    let in_label = Row {
        clues: vec![Key::of("id-a")],
        ..row(6, 1500)
    };
    let rows = [
        row(6, 1500),
        with_code(6, 1500, "C"),
        of_order(20, 1500, "B"),
        in_label,
    ];
    assert_eq!(
        reasons(&rows, &entries),
        [ByAmount, ByCode, ByOrder, ByOrder]
    );
    assert_eq!(verdicts(&rows, &entries)[0].entries, [3]);
}

#[test]
fn a_row_that_names_an_order_never_takes_another_ones_movement() {
    let entries = [entry(5, 1500, "A"), entry(5, 1400, "B"), entry(5, 900, "C")];
    let rows = [
        of_order(5, 1400, "A"),
        of_order(5, 1400, "Z"),
        with_code(5, 1400, "Z"),
        with_code(5, 1400, "A"),
        of_order(5, 900, "C"),
        of_order(5, 900, "C"),
    ];
    assert_eq!(
        reasons(&rows, &entries),
        [
            OtherAmount,
            NotInBooks,
            NotInBooks,
            OtherAmount,
            ByOrder,
            AlreadyMatched
        ]
    );
    assert_eq!(verdicts(&rows, &entries)[0].outcome.expected, Some(150_000));
}

#[test]
fn a_refund_with_the_code_of_one_order_is_not_that_of_another() {
    let entries = [entry(5, 1500, "A"), entry(6, -200, "B")];
    assert_eq!(reasons(&[with_code(6, -200, "A")], &entries), [NotInBooks]);
    assert_eq!(
        reasons(&[with_code(6, -200, "its own")], &entries),
        [ByAmount]
    );
}

#[test]
fn two_candidates_on_either_side_are_left_to_a_person() {
    let (one, two) = (
        [entry(5, 1500, "A")],
        [entry(5, 1500, "A"), entry(5, 1500, "B")],
    );
    assert_eq!(reasons(&[row(6, 1500)], &two), [Ambiguous]);
    assert_eq!(reasons(&[row(6, 1500), row(7, 1500)], &one), [Ambiguous; 2]);
    assert_eq!(reasons(&[row(13, 1500)], &one), [NotInBooks]);
    let same_code = [
        two[0].clone(),
        Entry {
            code: two[0].code,
            ..two[1].clone()
        },
    ];
    assert_eq!(reasons(&[with_code(5, 1500, "A")], &same_code), [Ambiguous]);
    let similar_days = [entry(5, 10_000, "A"), entry(6, 10_050, "B")];
    assert_eq!(reasons(&[row(8, 9800)], &similar_days), [Ambiguous]);
    let named = Row {
        takings_day: Some(date(2030, 1, 6)),
        ..row(8, 9800)
    };
    assert_eq!(verdicts(&[named], &similar_days)[0].entries, [1]);
}

#[test]
fn a_row_that_a_person_undid_still_competes() {
    let undone = Row {
        outcome: Undone.into(),
        ..row(6, 1500)
    };
    assert_eq!(
        reasons(&[undone, row(7, 1500)], &[entry(5, 1500, "A")]),
        [Waiting, Ambiguous]
    );
}

#[test]
fn a_day_is_paid_net_or_gross_within_the_bound() {
    let reversal = Entry {
        is_reversal: true,
        ..entry(6, -700, "C")
    };
    let entries = [
        entry(5, 6000, "A"),
        entry(5, 5000, "B"),
        entry(5, -1000, "A"),
        entry(5, 700, "C"),
        reversal,
    ];
    let paid = |rows: &[Row]| {
        let verdicts = verdicts(rows, &entries);
        let commission = verdicts
            .iter()
            .map(|it| it.outcome.commission / 100)
            .sum::<i64>();
        (
            commission,
            verdicts.iter().map(|it| it.entries.len()).sum::<usize>(),
        )
    };
    assert_eq!(paid(&[row(8, 9780)]), (220, 3));
    assert_eq!(paid(&[row(8, 10_780), row(8, -1000)]), (220, 3));
    assert_eq!(
        paid(&[
            row(8, 10_000),
            Row {
                kind: Kind::Commission,
                ..row(8, -220)
            }
        ]),
        (220, 3)
    );
    assert_eq!(
        paid(&[Row {
            stated_commission: 22_000,
            ..row(8, 9780)
        }]),
        (220, 3)
    );
    for unpaid in [
        row(8, 9500),
        row(4, 9780),
        row(13, 9780),
        Row {
            kind: Kind::Commission,
            ..row(8, -900)
        },
    ] {
        assert_eq!(paid(&[unpaid]), (0, 0));
    }
}

#[test]
fn the_usual_rate_tells_similar_days_apart_and_finds_a_short_line() {
    let totals = [100_000, 100_700, 99_850, 101_150, 100_300, 99_400];
    let entries = Vec::from_iter(
        (1..)
            .zip(totals)
            .map(|(day, it)| entry(day, it, &day.to_string())),
    );
    let mut rows = Vec::from_iter((3..).zip(totals).map(|(day, it)| row(day, it / 50 * 49)));
    rows[4].amount -= 50_000;
    assert_eq!(
        reasons(&rows, &entries),
        [ByDay, ByDay, ByDay, ByDay, OtherCommission, ByDay]
    );
    assert_eq!(verdicts(&rows, &entries)[3].entries, [3]);
}

#[test]
fn a_fixed_fee_beside_the_rate_is_usual_too() {
    let days: [&[i64]; 7] = [
        &[50_000, 50_000],
        &[100_700],
        &[30_000, 30_000, 39_800],
        &[20_000, 7000],
        &[51_000, 50_100],
        &[400],
        &[250_000, 1000, 2000],
    ];
    for (for_a_line, for_a_payment) in [(5000, 0), (0, 1190)] {
        let (mut entries, mut rows) = (Vec::new(), Vec::new());
        for (day, payments) in (1..).zip(days) {
            entries.extend(
                payments
                    .iter()
                    .map(|it| entry(day, *it, &format!("{day}-{it}"))),
            );
            let mut line = row(day + 2, payments.iter().sum());
            line.amount -=
                line.amount * 15 / 1000 + for_a_line + for_a_payment * payments.len() as i64;
            rows.push(line);
        }
        rows[4].amount -= 30_000;
        let mut expected = [ByDay; 7];
        expected[4] = OtherCommission;
        assert_eq!(reasons(&rows, &entries), expected);
    }
}

#[test]
fn a_day_with_more_refunds_than_payments_is_a_debit() {
    let entries = [entry(6, 1000, "A"), entry(6, -3000, "B")];
    let verdict = &verdicts(&[row(7, -2020)], &entries)[0];
    assert_eq!(
        (verdict.entries.len(), verdict.outcome.commission),
        (2, 2000)
    );
}

#[test]
fn a_days_line_does_not_take_a_payment_that_happens_to_have_its_amount() {
    let entries = [(5, 3000), (5, 4000), (6, 1000), (6, 2000)];
    let entries = entries.map(|(day, it)| entry(day, it, &it.to_string()));
    assert_eq!(reasons(&[row(7, 3000)], &entries), [Ambiguous]);
    assert_eq!(reasons(&[row(6, 7000), row(7, 3000)], &entries), [ByDay; 2]);

    let entries = [(4, 20_000), (5, 4900), (5, 5100), (6, 5000)];
    let entries = entries.map(|(day, it)| entry(day, it, &it.to_string()));
    let net = [row(5, 19_600), row(6, 9800), row(7, 4900)];
    assert_eq!(reasons(&net, &entries), [ByDay; 3]);
}

#[test]
fn a_line_goes_to_the_day_that_its_label_names() {
    let of_day = |day, row| Row {
        takings_day: Some(date(2030, 1, day)),
        ..row
    };
    let entries = [
        entry(5, 3000, "A"),
        entry(6, 3000, "B"),
        entry(7, 9000, "C"),
    ];
    let rows = [of_day(5, row(5, 2940)), of_day(6, row(6, 2940))];
    assert_eq!(reasons(&rows, &entries), [ByDay; 2]);
    assert_eq!(
        reasons(&[of_day(7, row(8, 2940))], &entries[1..]),
        [OtherCommission]
    );
}

#[test]
fn a_missing_payment_is_not_the_takings_of_its_day() {
    let entries = [entry(5, 900, "A"), entry(5, 1500, "B")];
    assert_eq!(
        reasons(&[of_order(6, 900, "A"), row(6, 1480)], &entries),
        [ByOrder, NotInBooks]
    );
}

#[test]
fn a_growing_total_of_refunds_counts_each_once() {
    let entries = [
        entry(5, 1500, "A"),
        entry(6, -200, "A"),
        entry(20, -300, "A"),
    ];
    let so_far = |dinars| Row {
        kind: Kind::RefundedSoFar,
        ..of_order(5, dinars, "A")
    };
    let verdicts = verdicts(&[so_far(-200), so_far(-500), so_far(-600)], &entries);
    assert_eq!([&verdicts[0].entries, &verdicts[1].entries], [&[1], &[2]]);
    assert_eq!(verdicts[2].outcome.reason, OtherAmount);
}
