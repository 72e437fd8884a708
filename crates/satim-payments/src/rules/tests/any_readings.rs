//! Whatever the gateway says and whatever is asked, in any order, the books stay lawful.

use std::collections::HashSet;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::model::{OperationKind, Step};
use crate::rules::{journal::Outcome, requests, schedule};

#[derive(Clone, Debug)]
enum Happening {
    Read {
        status: i64,
        remaining: Option<u64>,
        amount: u64,
        reply: u8,
    },
    Forgotten,
    Wait(i64),
    Ask(OperationKind, Option<u64>, u8),
    Cancel,
    Close(Resolution),
}

fn happening() -> impl Strategy<Value = Happening> {
    let money = || {
        prop::option::weighted(
            0.9,
            prop::sample::select(&[0, 300, 400, 700, 1000, 1000, 1200][..]),
        )
    };
    let status = prop::sample::select(&[0, 1, 1, 2, 2, 2, 3, 4, 4, 4, 5, 6, 8, 9][..]);
    let amount = prop_oneof![9 => Just(1000), 1 => Just(500)];
    let kind = prop::sample::select(&[OperationKind::Refund, OperationKind::Capture][..]);
    prop_oneof![
        8 => (status, money(), amount, 0..5u8).prop_map(|(status, remaining, amount, reply)| {
            Happening::Read { status, remaining, amount, reply }
        }),
        1 => Just(Happening::Forgotten),
        2 => (1..40i64).prop_map(Happening::Wait),
        4 => (kind, money(), 0..4u8).prop_map(|(kind, amount, key)| Happening::Ask(kind, amount, key)),
        1 => Just(Happening::Cancel),
        3 => prop::sample::select(Resolution::ALL).prop_map(Happening::Close),
    ]
}

fn play(desk: &mut Desk, happening: Happening, sent: &mut HashSet<String>) {
    match happening {
        Happening::Read {
            status,
            remaining,
            amount,
            reply,
        } => {
            let reading = Reading {
                amount: Some(dinars(amount)),
                ..desk.reading(status, remaining)
            };
            let Some(operation) = desk.show(reading) else {
                return;
            };
            let outcomes = [
                Outcome::NotSent,
                Outcome::Accepted,
                Outcome::Refused("no".into()),
                Outcome::Unknown("?".into()),
                Outcome::Error("7".into()),
            ];
            assert!(
                reply == 0 || sent.insert(operation.id.to_string()),
                "P8: sent twice"
            );
            desk.observe(Observation::Sent(outcomes[usize::from(reply)].clone()));
        }
        Happening::Forgotten => drop(desk.answer(Answer::NotFound)),
        Happening::Wait(minutes) => desk.wait_minutes(minutes),
        Happening::Ask(kind, amount, key) => {
            let amount = amount.and_then(|amount| dinars(amount).to_amount());
            desk.ask(kind, amount, &key.to_string()).ok();
        }
        Happening::Cancel => drop(desk.apply(requests::cancel)),
        Happening::Close(resolution) => drop(desk.close(resolution)),
    }
}

proptest! {
    #![proptest_config(Config { cases: 600, rng_seed: RngSeed::Fixed(2027), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_books_stay_lawful(manual in any::<bool>(), story in prop::collection::vec(happening(), 1..30)) {
        let mut desk = Desk::new(if manual { Capture::Manual } else { Capture::Automatic });
        let mut sent = HashSet::new();
        for happening in story {
            let before = desk.payment.clone();
            play(&mut desk, happening, &mut sent);
            let payment = &desk.payment;

            let paid_events = desk.event_types().into_iter().filter(|kind| *kind == EventType::Paid).count();
            prop_assert_eq!(paid_events, usize::from(payment.paid_at.is_some()));
            prop_assert!(before.amount_refunded <= payment.amount_refunded);
            prop_assert!(payment.amount_refunded <= payment.amount_captured);
            prop_assert!(payment.operations.iter().filter(|it| it.step.is_open()).count() <= 1);
            prop_assert!(payment.operations.iter().filter(|it| it.step == Step::Accepted).count() <= 1);
            let json_now = |payment: &crate::Payment| {
                let mut payment = payment.clone();
                payment.note_whether_payable(desk.now);
                serde_json::to_string(&payment).unwrap()
            };
            let unchanged = json_now(&before) == json_now(payment);
            prop_assert_eq!(payment.version == before.version, unchanged);

            // P6: money that the payment does not count is before a person, or has been.
            let attempt = &payment.attempts[0];
            if attempt.funds.remaining() > Balance::ZERO && !attempt.standing.pays() {
                prop_assert!(!payment.reviews.is_empty());
            }
            // Nothing unfinished is left without a next look.
            if payment.status == Status::Open || payment.operations.iter().any(|it| !it.step.is_final()) {
                let looked_after = schedule::next_task(payment, desk.now).is_some()
                    || schedule::next_appointment(payment, &TIMING).is_some();
                prop_assert!(looked_after);
            }
        }
        let ids: HashSet<_> = desk.events.iter().map(|(id, _)| id).collect();
        prop_assert_eq!(ids.len(), desk.events.len(), "an event was announced twice");
    }
}
