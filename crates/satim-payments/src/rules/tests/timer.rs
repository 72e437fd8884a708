use super::*;
use crate::rules::schedule::next_appointment;

/// Answers every read that the timer asks for, and gives the minutes at which it asked.
fn follow_the_timer(desk: &mut Desk, status: i64, remaining: u64, reads: usize) -> Vec<i64> {
    let start = desk.now;
    let mut minutes = Vec::new();
    while let Some(next) =
        next_appointment(&desk.payment, &TIMING).filter(|_| minutes.len() < reads)
    {
        desk.now = next.at;
        desk.read(status, Some(remaining));
        minutes.push(desk.now.duration_since(start).as_mins());
    }
    minutes
}

#[test]
fn p3_a_refused_attempt_is_read_past_its_deadline_and_then_hours_apart() {
    let mut desk = Desk::new(Capture::Automatic);
    let minutes = follow_the_timer(&mut desk, 6, 0, 1000);
    assert_eq!(minutes.len(), 23 * 4 + 3);
    assert_eq!(
        minutes[minutes.len() - 4..],
        [23, 23 + 120, 23 + 480, 23 + 1440]
    );
    assert_eq!(
        desk.event_types(),
        [EventType::AttemptFailed, EventType::Expired]
    );
}

#[test]
fn p3_only_a_read_begun_after_the_deadline_lets_a_payment_expire() {
    let mut desk = Desk::new(Capture::Automatic);
    let began_at = desk.now;
    desk.wait_minutes(60);
    desk.observe(Observation::Time);
    desk.answer(Answer::None);
    let timed_out = Reading {
        state: OrderState::Expired,
        ..desk.reading(6, Some(0))
    };
    let answer = Answer::Order(Box::new(timed_out.clone()));
    desk.observe(Observation::Read {
        attempt: 0,
        began_at,
        hints: 0,
        answer,
        declined: None,
    });
    assert_eq!(desk.payment.status, Status::Open);
    desk.show(timed_out);
    assert_eq!(desk.payment.status, Status::Expired);
}

#[test]
fn p12_a_page_is_read_for_its_whole_life_whichever_way_the_clock_jumps() {
    for jump in [-500_000, -30, -2, 2, 30, 500_000] {
        let mut desk = Desk::new(Capture::Automatic);
        follow_the_timer(&mut desk, 6, 0, 10 * 4);
        desk.wait_minutes(jump);
        desk.observe(Observation::Time);
        let minutes = follow_the_timer(&mut desk, 6, 0, 1000);
        let first_gap = minutes.windows(2).find(|it| it[1] - it[0] > 1).unwrap();
        assert!((12..=13).contains(&first_gap[0]), "{jump}: {minutes:?}");
    }
}

#[test]
fn p12_a_worker_that_is_always_late_still_ends_a_page() {
    let mut desk = Desk::new(Capture::Automatic);
    for _ in 0..23 * 4 {
        desk.wait_minutes(5);
        desk.read(6, Some(0));
    }
    assert_eq!(desk.payment.status, Status::Expired);
}

#[test]
fn p3_an_attempt_still_with_the_bank_at_its_deadline_is_a_review() {
    for status in [5, 7] {
        let mut desk = Desk::new(Capture::Automatic);
        follow_the_timer(&mut desk, status, 0, 23 * 4 - 1);
        assert_eq!(desk.review_reason(), None);
        follow_the_timer(&mut desk, status, 0, 1);
        assert_eq!(desk.review_reason(), Some(ReviewReason::StuckPending));
    }
}

#[test]
fn p7_a_paid_order_is_read_at_growing_intervals_for_a_month() {
    let mut desk = Desk::new(Capture::Automatic);
    desk.read(2, Some(1000));
    assert!(next_appointment(&desk.payment, &TIMING).unwrap().routine);
    let minutes = follow_the_timer(&mut desk, 2, 1000, 1000);
    assert_eq!(minutes[..5], [1, 2, 4, 8, 16]);
    assert_eq!((minutes.len(), minutes[minutes.len() - 1] / 1440), (42, 31));
}

#[test]
fn p7_a_hold_is_read_until_a_month_after_it_ends() {
    let mut desk = Desk::new(Capture::Manual);
    assert_eq!(follow_the_timer(&mut desk, 1, 0, 200).len(), 200);
    assert_eq!(follow_the_timer(&mut desk, 3, 0, 200).len(), 1 + 42);
}
