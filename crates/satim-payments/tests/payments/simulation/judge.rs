//! What must be true once the faults have stopped, by the simulator's own ledger.

use satim_payments::{Attempt, Operation, OperationKind, OperationStatus, Payment, ReviewReason};
use satim_simulator::{Call, Endpoint, Order, Status};

use super::story::Story;

pub(super) async fn judge(story: &mut Story) {
    judge_runs(story).await;
    let mut known_orders = 0;
    for id in story.payments.clone() {
        let payment = story.shop.get(&id).await;
        let events = story.shop.events(&id).await;
        story.log.push(format!(
            "ends {} {} {}: {events:?}",
            payment.status, payment.amount_captured, payment.amount_refunded
        ));
        story.reached.extend(endings(&payment));
        let paid_events = events.iter().filter(|event| *event == "paid").count();
        assert_eq!(
            paid_events,
            usize::from(payment.paid_at.is_some()),
            "one paid event for a paid payment"
        );
        assert_eq!(
            events
                .iter()
                .filter(|event| *event == "needs_review")
                .count(),
            payment.reviews.len()
        );

        for attempt in &payment.attempts {
            let Some(order_id) = &attempt.order_id else {
                continue;
            };
            let ledger = story.shop.gateway.order(order_id.as_str()).unwrap();
            known_orders += usize::from(ledger.paid_at.is_some());
            judge_money(&payment, attempt, &ledger);
            for operation in payment
                .operations
                .iter()
                .filter(|it| it.attempt_id == attempt.id)
            {
                judge_operation(story, &payment, operation, &ledger);
            }
        }
    }
    let paid_orders = story
        .shop
        .gateway
        .orders()
        .into_iter()
        .filter(|order| order.paid_at.is_some());
    assert_eq!(
        paid_orders.count(),
        known_orders,
        "every paid order belongs to a payment"
    );
}

/// A run that fails is retried, which would hide a broken constraint or a panic.
async fn judge_runs(story: &Story) {
    let failed = story.shop.outbox.database().scoped(
        "SELECT error FROM inbox_attempts WHERE app = $1 AND environment = $2 AND error IS NOT NULL",
    );
    let error = failed
        .optional()
        .await
        .unwrap()
        .map(|row| row.get::<String>("error").unwrap());
    assert_eq!(error, None, "a run failed");
}

fn endings(payment: &Payment) -> impl Iterator<Item = String> {
    let operations = payment
        .operations
        .iter()
        .map(|it| format!("{} {}", it.kind, it.status.as_str()));
    let reviews = payment
        .reviews
        .iter()
        .map(|it| format!("review {}", it.reason));
    let closures = payment.reviews.iter().filter_map(|it| it.closure.as_ref());
    let closures = closures.map(|it| format!("review closed as {}", it.resolution));
    operations
        .chain(reviews)
        .chain(closures)
        .chain([format!("payment {}", payment.status)])
}

fn judge_money(payment: &Payment, attempt: &Attempt, ledger: &Order) {
    let reviews = || {
        payment
            .reviews
            .iter()
            .filter(|review| review.attempt_id == attempt.id)
    };
    if payment.paying_attempt() != Some(attempt) {
        let has_money = ledger.remaining > 0 || ledger.status == Status::Held;
        assert!(
            !has_money || reviews().any(|it| it.is_open()),
            "money that is not counted is in review: {payment:#?}"
        );
    } else if !reviews().any(|review| review.reason == ReviewReason::CapturedAmountUnknown) {
        let totals = (
            payment.amount_captured.centimes(),
            payment.amount_refunded.centimes(),
        );
        assert_eq!(
            totals,
            (ledger.captured, ledger.refunded),
            "our totals are the gateway's: {payment:#?}"
        );
        assert_eq!(
            payment.status.as_str() == "authorized",
            ledger.status == Status::Held
        );
    } else {
        let agrees = payment.balance().centimes() == ledger.remaining;
        assert!(
            agrees || reviews().any(|it| it.is_open()),
            "our balance is the gateway's: {payment:#?}"
        );
    }
}

/// Requests carry no id, so operations that look alike on the wire are judged together.
pub(super) struct Alike<'a> {
    pub operations: Vec<&'a Operation>,
    calls: Vec<&'a Call>,
    request: (String, Endpoint, Option<u64>),
}

impl<'a> Alike<'a> {
    pub(super) fn to(operation: &Operation, payment: &'a Payment, ledger: &'a Order) -> Self {
        let (endpoint, amount) = match operation.kind {
            OperationKind::Refund => (Endpoint::Refund, Some(operation.amount.centimes())),
            OperationKind::Capture => (Endpoint::Deposit, Some(operation.amount.centimes())),
            _ => (Endpoint::Reverse, None),
        };
        let terms = |it: &Operation| (it.attempt_id.clone(), it.kind, it.amount);
        let operations = payment
            .operations
            .iter()
            .filter(|it| terms(it) == terms(operation));
        let calls = ledger
            .calls_to(endpoint)
            .into_iter()
            .filter(|call| call.amount == amount);
        Self {
            operations: operations.collect(),
            calls: calls.collect(),
            request: (ledger.id.clone(), endpoint, amount),
        }
    }

    pub(super) fn applied(&self) -> usize {
        self.calls.iter().filter(|call| call.applied).count()
    }

    fn that_are(&self, status: OperationStatus) -> usize {
        self.operations
            .iter()
            .filter(|it| it.status == status)
            .count()
    }
}

fn judge_operation(story: &Story, payment: &Payment, operation: &Operation, ledger: &Order) {
    let group = Alike::to(operation, payment, ledger);
    let by_hand = story
        .console
        .iter()
        .filter(|it| **it == group.request)
        .count();
    assert!(
        group.calls.len() <= group.operations.len(),
        "an operation was sent twice: {:#?}",
        group.calls
    );
    assert!(
        group.that_are(OperationStatus::Succeeded) <= group.applied() + by_hand,
        "succeeded, yet no money moved: {payment:#?}"
    );

    let reviewed = |reason| {
        payment
            .reviews
            .iter()
            .any(|it| it.attempt_id == operation.attempt_id && it.reason == reason)
    };
    // A late capture leaves no trace of its own if it is reversed or refunded before the next read.
    let covered_up = operation.kind == OperationKind::Capture
        && (ledger.status == Status::Reversed || reviewed(ReviewReason::CapturedAmountUnknown));
    let not_failed = group.operations.len() - group.that_are(OperationStatus::Failed);
    assert!(
        group.applied() <= not_failed || reviewed(ReviewReason::PossibleDuplicate) || covered_up,
        "failed, yet money moved: {payment:#?}"
    );

    let in_review = payment
        .reviews
        .iter()
        .any(|it| it.is_open() && it.operation_id.as_ref() == Some(&operation.id));
    match operation.status {
        OperationStatus::Pending => {
            assert!(payment.review().is_some(), "pending for ever: {payment:#?}")
        }
        OperationStatus::Unknown => {
            assert!(in_review, "unknown, and nobody was asked: {payment:#?}")
        }
        _ => {}
    }
}
