use super::*;
use crate::model::OperationKind;
use crate::rules::{journal::Outcome, requests};

#[test]
fn p4_nothing_is_paid_or_authorized_before_an_acknowledgement() {
    for (capture, status) in [(Capture::Automatic, 2), (Capture::Manual, 1)] {
        let mut desk = Desk::new(capture);
        desk.show(Reading {
            acknowledged: false,
            ..desk.reading(status, Some(1000))
        });
        assert_eq!((desk.payment.status, desk.events.len()), (Status::Open, 0));
        desk.read(status, Some(1000));
        assert_eq!(desk.events.len(), 1);
    }
}

#[test]
fn p4_a_missing_total_is_not_a_full_refund() {
    let mut desk = Desk::new(Capture::Automatic);
    desk.read(2, None);
    assert_eq!(desk.payment.amount_captured, dinars(1000));
    desk.read(4, None);
    assert_eq!(
        (desk.payment.status, desk.payment.amount_refunded),
        (Status::Paid, Balance::ZERO)
    );
    desk.wait_minutes(15);
    desk.read(4, None);
    assert_eq!(
        desk.review_reason(),
        Some(ReviewReason::InconsistentReading)
    );
}

#[test]
fn p5_a_term_that_is_wrong_or_missing_pays_nothing() {
    type Spoil = fn(&mut Reading);
    let spoilers: [(Spoil, _); 8] = [
        (
            |it| it.amount = Some(dinars(999)),
            ReviewReason::AmountMismatch,
        ),
        (|it| it.amount = None, ReviewReason::AmountMismatch),
        (
            |it| it.remaining = Some(dinars(999)),
            ReviewReason::AmountMismatch,
        ),
        (
            |it| it.remaining = Some(dinars(1001)),
            ReviewReason::AmountMismatch,
        ),
        (
            |it| it.currency = Some("643".into()),
            ReviewReason::CurrencyMismatch,
        ),
        (|it| it.currency = None, ReviewReason::CurrencyMismatch),
        (
            |it| it.order_number = Some("other".into()),
            ReviewReason::OrderNumberMismatch,
        ),
        (
            |it| it.order_number = None,
            ReviewReason::OrderNumberMismatch,
        ),
    ];
    for (spoil, reason) in spoilers {
        let mut desk = Desk::new(Capture::Automatic);
        let mut reading = desk.reading(2, Some(1000));
        spoil(&mut reading);
        desk.show(reading);
        assert_eq!(desk.review_reason(), Some(reason));
        // Once a person has been asked, a better reading does not decide behind their back.
        desk.read(2, Some(1000));
        assert_eq!(
            (desk.payment.status, desk.review_reason()),
            (Status::Open, Some(reason))
        );
        assert!(!desk.event_types().contains(&EventType::Paid));
    }
}

#[test]
fn p5_a_reversal_fails_the_attempt_before_money_and_the_payment_after() {
    let mut before = Desk::new(Capture::Automatic);
    before.read(3, Some(0));
    assert_eq!(
        (before.payment.status, before.event_types()),
        (Status::Open, vec![EventType::AttemptFailed])
    );

    let mut after = Desk::new(Capture::Automatic);
    after.read(2, Some(1000));
    after.read(3, Some(0));
    assert_eq!(after.event_types(), [EventType::Paid, EventType::Reversed]);
    assert_eq!(after.payment.amount_captured, Balance::ZERO);
}

#[test]
fn p5_money_first_seen_all_refunded_is_a_review() {
    let mut desk = Desk::new(Capture::Automatic);
    desk.read(4, Some(0));
    assert_eq!(desk.review_reason(), Some(ReviewReason::AlreadyRefunded));
    assert_eq!(
        desk.payment.resolutions(&desk.payment.reviews[0]),
        [Resolution::Dismiss]
    );
}

#[test]
fn p6_a_closed_review_comes_back_only_with_other_evidence() {
    let mut desk = Desk::new(Capture::Automatic);
    desk.read(9, Some(0));
    desk.close(Resolution::Dismiss).unwrap();
    desk.read(9, Some(0));
    assert_eq!(desk.review_reason(), None);
    desk.read(10, Some(0));
    assert_eq!(desk.review_reason(), Some(ReviewReason::UnknownStatus));
}

#[test]
fn p6_a_person_accepts_only_what_the_gateway_now_shows() {
    let mut desk = Desk::new(Capture::Manual);
    desk.read(1, Some(0));
    desk.read(2, None);
    desk.read(0, Some(0));
    assert_eq!(
        desk.close(Resolution::Accept).unwrap_err().code(),
        "resolution_not_possible"
    );
    desk.read(2, Some(400));
    desk.close(Resolution::Accept).unwrap();
    assert_eq!(
        (desk.payment.status, desk.payment.amount_captured),
        (Status::Paid, dinars(400))
    );
}

#[test]
fn p6_dismissed_money_comes_back_if_its_amount_is_restated() {
    let mut desk = Desk::new(Capture::Automatic);
    desk.read(2, Some(50));
    desk.close(Resolution::Dismiss).unwrap();
    desk.read(2, Some(1000));
    assert_eq!(
        (desk.payment.status, desk.review_reason()),
        (Status::Open, Some(ReviewReason::InconsistentReading))
    );
}

#[test]
fn j5_a_second_cancellation_is_another_event() {
    let mut desk = Desk::new(Capture::Manual);
    desk.apply(requests::cancel).unwrap();
    desk.read(1, Some(0));
    desk.close(Resolution::Accept).unwrap();
    desk.read(4, Some(0));
    desk.close(Resolution::Dismiss).unwrap();
    desk.apply(requests::cancel).unwrap();
    let (first, last) = (&desk.events[0], desk.events.last().unwrap());
    assert_eq!(
        (first.1, last.1),
        (EventType::Cancelled, EventType::Cancelled)
    );
    assert_ne!(first.0, last.0);
}

#[test]
fn p7_money_moving_backwards_changes_nothing_and_is_reviewed_if_it_lasts() {
    for (status, remaining) in [(0, 0), (6, 0), (1, 0), (2, 1000), (4, 900), (3, 0)] {
        let mut desk = Desk::new(Capture::Automatic);
        desk.read(4, Some(600));
        let version = desk.payment.version;
        desk.read(status, Some(remaining));
        desk.wait_minutes(14);
        // A good reading in between starts the count again.
        desk.read(4, Some(600));
        desk.read(status, Some(remaining));
        desk.wait_minutes(14);
        desk.read(status, Some(remaining));
        assert_eq!(desk.payment.version, version, "status {status}");
        desk.wait_minutes(1);
        desk.read(status, Some(remaining));
        assert_eq!(
            desk.review_reason(),
            Some(ReviewReason::InconsistentReading)
        );
        assert_eq!(desk.payment.balance(), dinars(600));
    }
}

#[test]
fn p7_an_order_that_the_gateway_has_forgotten_is_reviewed_if_that_lasts() {
    let mut desk = Desk::new(Capture::Automatic);
    desk.read(2, Some(1000));
    desk.answer(Answer::NotFound);
    assert_eq!(desk.review_reason(), None);
    desk.wait_minutes(15);
    desk.answer(Answer::NotFound);
    assert_eq!(
        (desk.payment.status, desk.review_reason()),
        (Status::Paid, Some(ReviewReason::UnknownOrder))
    );
}

#[test]
fn p9_the_next_operation_waits_until_a_read_shows_the_last() {
    let mut desk = Desk::new(Capture::Automatic);
    desk.read(2, Some(1000));
    let refund = |desk: &mut Desk, amount: &str, key: &str| {
        desk.ask(OperationKind::Refund, amount.parse().ok(), key)
    };
    refund(&mut desk, "300", "first").unwrap();
    assert!(desk.read(2, Some(1000)).is_some());
    desk.observe(Observation::Sent(Outcome::Accepted));

    assert_eq!(
        refund(&mut desk, "701", "too much").unwrap_err().code(),
        "amount_over_balance"
    );
    refund(&mut desk, "700", "second").unwrap();
    assert_eq!(desk.read(2, Some(1000)), None);
    while desk.review_reason().is_none() {
        desk.now = desk.payment.attempts[0].watch.next_read_at.unwrap();
        assert_eq!(desk.read(2, Some(1000)), None);
    }
    let review = desk.payment.review().unwrap();
    let waited = review.created_at.duration_since(desk.payment.created_at);
    assert_eq!(
        (review.reason, waited.as_mins() / 5),
        (ReviewReason::OperationNotShown, 3)
    );
    assert_eq!(
        desk.read(4, Some(700)).unwrap().amount.to_string(),
        "700.00"
    );
    assert_eq!(desk.review_reason(), None);
}

#[test]
fn p9_a_refusal_beside_a_changed_total_is_a_review() {
    let mut desk = Desk::new(Capture::Automatic);
    desk.read(2, Some(1000));
    desk.ask(OperationKind::Refund, "300".parse().ok(), "key")
        .unwrap();
    desk.read(2, Some(1000));
    desk.observe(Observation::Sent(Outcome::Refused("code 7".into())));
    desk.read(4, Some(700));
    desk.read(4, Some(700));
    assert_eq!(desk.payment.operations[0].status.as_str(), "unknown");
    assert_eq!(desk.review_reason(), Some(ReviewReason::OperationUnknown));
}

#[test]
fn p10_a_hold_on_an_automatic_payment_is_pending_and_then_a_review() {
    let mut desk = Desk::new(Capture::Automatic);
    desk.read(1, Some(0));
    assert_eq!((desk.payment.status, desk.events.len()), (Status::Open, 0));
    assert_eq!(
        desk.payment.check_payable(desk.now).unwrap_err().code(),
        "payment_in_review"
    );
    desk.wait_minutes(15);
    desk.read(1, Some(0));
    assert_eq!(desk.review_reason(), Some(ReviewReason::UnexpectedHold));

    let mut passing = Desk::new(Capture::Automatic);
    passing.read(1, Some(0));
    passing.read(2, Some(1000));
    assert_eq!(passing.event_types(), [EventType::Paid]);
}

#[test]
fn p10_status_8_is_a_capture_only_after_our_own() {
    let mut desk = Desk::new(Capture::Manual);
    desk.read(1, Some(0));
    desk.read(8, Some(400));
    assert_eq!(
        (desk.payment.status, desk.review_reason()),
        (Status::Authorized, Some(ReviewReason::UnknownStatus))
    );

    let mut ours = Desk::new(Capture::Manual);
    ours.read(1, Some(0));
    ours.ask(OperationKind::Capture, "400".parse().ok(), "key")
        .unwrap();
    ours.read(1, Some(0));
    ours.observe(Observation::Sent(Outcome::Accepted));
    ours.read(8, Some(400));
    assert_eq!(
        (ours.payment.status, ours.payment.amount_captured),
        (Status::Paid, dinars(400))
    );
}

#[test]
fn p10_a_hold_whose_capture_was_never_seen_is_a_review() {
    for (status, remaining) in [(4, Some(250)), (2, None)] {
        let mut desk = Desk::new(Capture::Manual);
        desk.read(1, Some(0));
        desk.read(status, remaining);
        assert_eq!(
            desk.event_types(),
            [EventType::Authorized, EventType::NeedsReview]
        );
        assert_eq!(
            desk.review_reason(),
            Some(ReviewReason::CapturedAmountUnknown)
        );
    }
}

#[test]
fn p10_no_other_reason_hides_a_doubt_about_the_totals() {
    use ReviewReason::*;
    let reasons = |desk: &Desk| Vec::from_iter(desk.payment.reviews.iter().map(|it| it.reason));
    for (capture, status, remaining, doubt) in [
        (Capture::Manual, 2, None, CapturedAmountUnknown),
        (Capture::Manual, 4, Some(250), CapturedAmountUnknown),
        (Capture::Automatic, 2, Some(400), AmountMismatch),
        (Capture::Automatic, 4, Some(0), AlreadyRefunded),
    ] {
        let mut cancelled = Desk::new(capture);
        cancelled.apply(requests::cancel).unwrap();
        cancelled.read(status, remaining);
        assert_eq!(reasons(&cancelled), [doubt]);

        let mut in_euros = Desk::new(capture);
        in_euros.show(Reading {
            currency: Some("EUR".into()),
            ..in_euros.reading(status, remaining)
        });
        assert_eq!(reasons(&in_euros), [CurrencyMismatch, doubt]);
    }
}

#[test]
fn p10_without_totals_a_person_accepts_what_we_captured_and_not_the_whole_hold() {
    let mut desk = Desk::new(Capture::Manual);
    desk.read(1, Some(0));
    desk.ask(OperationKind::Capture, "400".parse().ok(), "key")
        .unwrap();
    desk.read(1, Some(0));
    desk.observe(Observation::Sent(Outcome::Accepted));
    desk.read(2, None);
    desk.close(Resolution::Accept).unwrap();
    assert_eq!(desk.payment.amount_captured, dinars(400));
}

#[test]
fn j5_the_same_fact_has_the_same_id_whenever_it_is_learnt() {
    let mut first = Desk::new(Capture::Automatic);
    let mut restored = Desk {
        payment: first.payment.clone(),
        now: first.now,
        events: Vec::new(),
    };
    first.read(2, Some(1000));
    first.read(4, Some(900));
    first.read(4, Some(500));
    restored.wait_minutes(90);
    restored.read(4, Some(500));
    assert_eq!(
        restored.events,
        [first.events[0].clone(), first.events[2].clone()]
    );
}
