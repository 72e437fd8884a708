//! What must be true once the faults have stopped, by the simulator's own ledger.

use std::time::Duration;

use satim_payments::{Attempt, Operation, OperationKind, OperationStatus, Payment, ReviewReason};
use satim_simulator::{Call, Endpoint, Fault, Order, Status};

use super::carts::name_of;
use super::endings;
use super::memory::{Memory, Request, request_of};
use super::story::Story;
use crate::shop::minutes;

pub(super) const SETTLING_PERIOD: Duration = minutes(15);

pub(super) async fn judge(story: &mut Story) {
    judge_runs(story).await;
    story.judge_deliveries().await;
    story.judge_logins();
    story.judge_origins().await;
    story.judge_charges_of_bills().await;
    story.judge_charges_of_links().await;
    let mut attempts = 0;
    for merchant in 0..story.merchants.len() {
        story.turn_to(merchant);
        attempts += judge_merchant(story).await;
    }
    assert!(
        attempts <= story.registrations(),
        "a try that never left was counted"
    );
}

/// Gives the number of its attempts.
async fn judge_merchant(story: &mut Story) -> usize {
    let payments = story.memory.take_in(&story.shop).await;
    let mut orders = story.own_orders();
    for ledger in &orders {
        judge_requests(story, ledger);
    }
    for payment in &payments {
        story
            .log
            .push(format!("{} ends {}", name_of(payment), summary(payment)));
        story.reached.extend(endings::of(payment));
        judge_expiry(story, payment).await;
        story.judge_fences(payment).await;
        for attempt in &payment.attempts {
            let Some(order_id) = &attempt.order_id else {
                continue;
            };
            let ledger = orders
                .extract_if(.., |it| it.id == order_id.as_str())
                .next()
                .expect("M1: a merchant's books hold only its own orders");
            judge_money(&story.memory, payment, attempt, &ledger);
            for operation in payment
                .operations
                .iter()
                .filter(|it| it.attempt_id == attempt.id)
            {
                judge_operation(story, payment, operation, &ledger);
            }
            note_turns(story, payment, &ledger);
            story.note_merchant_turns(&ledger);
        }
    }
    story.judge_journal(&payments).await;
    orders.retain(|order| order.paid_at.is_some());
    assert_eq!(orders, [], "every paid order belongs to a payment");
    payments.iter().map(|it| it.attempts.len()).sum()
}

fn summary(payment: &Payment) -> String {
    let operations = payment
        .operations
        .iter()
        .map(|it| format!("{} {} {} {:?}", it.kind, it.amount, it.status, it.message));
    let reviews = payment.reviews.iter().map(|it| {
        format!(
            "{} {:?}",
            it.reason,
            it.closure.as_ref().map(|it| it.resolution)
        )
    });
    let parts: Vec<_> = operations.chain(reviews).collect();
    format!(
        "{} {} {}: {parts:?}",
        payment.status, payment.amount_captured, payment.amount_refunded
    )
}

/// However its expiry was moved, an open payment still has a job that will end it.
async fn judge_expiry(story: &Story, payment: &Payment) {
    let is_overdue = payment.status == satim_payments::Status::Open
        && payment.expires_at + minutes(120) < story.database.now();
    let may_wait = payment.may_be_paid()
        || !payment.reviews.is_empty()
        || story.shop.payments.recovery().await.unwrap().is_some();
    assert!(!is_overdue || may_wait, "a payment outlived its expiry");
}

/// A run that fails is retried, which would hide a broken constraint or a panic.
pub(super) async fn judge_runs(story: &Story) {
    let failed = story
        .database
        .query("SELECT error FROM inbox_attempts WHERE error IS NOT NULL LIMIT 1");
    let error = failed
        .optional()
        .await
        .unwrap()
        .map(|row| row.get::<String>("error").unwrap());
    assert_eq!(error, None, "a run failed");
}

fn judge_money(memory: &Memory, payment: &Payment, attempt: &Attempt, ledger: &Order) {
    let reviews = || {
        payment
            .reviews
            .iter()
            .filter(|it| it.attempt_id == attempt.id)
    };
    let reviewed = |reason| reviews().any(|it| it.reason == reason);
    let was_counted = attempt.approved_at.is_some() && !memory.misreported.contains(&ledger.id);
    let was_refunded =
        (ledger.refunded > 0 && ledger.remaining == 0) || memory.undone.contains(&ledger.id);
    assert!(
        !was_counted || ledger.acknowledged || was_refunded,
        "P4: money was counted, and never acknowledged"
    );
    if memory.undone.contains(&ledger.id) && reviewed(ReviewReason::InconsistentReading) {
        return;
    }
    if payment.paying_attempt() != Some(attempt) {
        let at_the_gateway = if ledger.status == Status::Held {
            ledger.amount
        } else {
            ledger.remaining
        };
        let listed = payment
            .set_aside()
            .into_iter()
            .find(|it| it.attempt_id == attempt.id);
        assert!(
            at_the_gateway == 0 || reviews().count() > 0,
            "money that is not counted went to a person"
        );
        assert!(
            listed.map_or(0, |it| it.remaining.centimes()) == at_the_gateway
                || reviews().any(|it| it.is_open()),
            "money that is not counted is listed as set aside"
        );
    } else if !reviewed(ReviewReason::CapturedAmountUnknown) {
        let totals = (
            payment.amount_captured.centimes(),
            payment.amount_refunded.centimes(),
        );
        assert_eq!(
            totals,
            (ledger.captured, ledger.refunded),
            "our totals are the gateway's"
        );
        assert_eq!(
            payment.status.as_str() == "authorized",
            ledger.status == Status::Held
        );
    } else {
        let agrees = payment.balance().centimes() == ledger.remaining;
        assert!(
            agrees || reviews().any(|it| it.is_open()),
            "our balance is the gateway's"
        );
    }
}

fn calls_like<'a>(ledger: &'a Order, (_, endpoint, amount): &Request) -> Vec<&'a Call> {
    let calls = ledger.calls_to(*endpoint).into_iter();
    calls.filter(|call| call.amount == *amount).collect()
}

/// Whether the world broke what the rules assume of it, so that they can only notice afterwards.
fn was_unfair(memory: &Memory, ledger: &Order) -> bool {
    let lands_very_late = |call: &Call| matches!(call.fault, Some(Fault::ApplyLate(delay) | Fault::ErrorThenApply(_, delay)) if delay > SETTLING_PERIOD);
    memory.misreported.contains(&ledger.id)
        || memory.held_up.contains(&ledger.id)
        || ledger.calls.iter().any(lands_very_late)
}

pub(super) fn requests_to_move_money(ledger: &Order) -> impl Iterator<Item = &Call> {
    ledger.calls.iter().filter(|it| {
        matches!(
            it.endpoint,
            Endpoint::Refund | Endpoint::Deposit | Endpoint::Reverse
        )
    })
}

/// Requests carry no id, so they are counted against all the operations that look like them.
fn judge_requests(story: &Story, ledger: &Order) {
    let memory = &story.memory;
    for call in requests_to_move_money(ledger) {
        let request = (ledger.id.clone(), call.endpoint, call.amount);
        let calls = calls_like(ledger, &request);
        let asked = memory
            .operations
            .iter()
            .filter(|(_, it)| *it == request)
            .count();
        assert!(
            calls.len() <= asked || story.restores > 0,
            "an operation was sent twice: {calls:#?}"
        );
        // After a restore, a request that left no trace at the gateway may rightly be made again.
        let was_noticed = was_unfair(memory, ledger) && memory.suspected.contains(&ledger.id);
        assert!(
            calls.iter().filter(|it| it.applied).count() <= asked
                || was_noticed
                || memory.undone.contains(&ledger.id),
            "P11: an operation that a restore lost was made twice: {calls:#?}"
        );
    }
}

/// The operations of a payment that look alike on the wire.
pub(super) struct Alike<'a> {
    pub operations: Vec<&'a Operation>,
    calls: Vec<&'a Call>,
    request: Request,
}

impl<'a> Alike<'a> {
    pub(super) fn to(operation: &Operation, payment: &'a Payment, ledger: &'a Order) -> Self {
        let request = request_of(operation, payment);
        let operations = payment.operations.iter();
        Self {
            operations: operations
                .filter(|it| request_of(it, payment) == request)
                .collect(),
            calls: calls_like(ledger, &request),
            request,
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
    let (memory, group) = (&story.memory, Alike::to(operation, payment, ledger));
    let by_hand = memory
        .console
        .iter()
        .filter(|it| **it == group.request)
        .count();
    let succeeded = group.that_are(OperationStatus::Succeeded);
    // The gateway itself releases a hold that nobody could acknowledge in time.
    let is_released = operation.kind == OperationKind::Reverse && ledger.status == Status::Reversed;
    assert!(
        succeeded <= (group.applied() + by_hand).max(is_released.into()),
        "succeeded, yet no money moved"
    );

    let reviews = || {
        payment
            .reviews
            .iter()
            .filter(|it| it.operation_id.as_ref() == Some(&operation.id))
    };
    let amount_was_unknown = payment
        .reviews
        .iter()
        .any(|it| it.reason == ReviewReason::CapturedAmountUnknown);
    // A late request leaves no trace of its own if more happens to the money before the next read.
    let covered_up = memory.undone.contains(&ledger.id)
        || operation.kind == OperationKind::Capture
            && (ledger.status == Status::Reversed || amount_was_unknown);
    let was_noticed = was_unfair(memory, ledger) && memory.suspected.contains(&ledger.id);
    let not_failed = group.operations.len() - group.that_are(OperationStatus::Failed);
    assert!(
        group.applied() <= not_failed || was_noticed || covered_up || story.restores > 0,
        "failed, yet money moved"
    );
    if operation.kind != OperationKind::Refund
        && reviews().any(|it| it.reason == ReviewReason::PossibleDuplicate)
    {
        assert_eq!(succeeded, 0, "a hold ends once, so this is no duplicate");
    }
    if (operation.message.as_ref()).is_some_and(|it| it.contains("no second reversal")) {
        let so_far = group
            .operations
            .iter()
            .take_while(|it| it.id != operation.id);
        assert!(
            group.calls.len() <= so_far.count() + 1 || story.restores > 0,
            "a reversal was sent after the gateway had failed one"
        );
    }
    match operation.status {
        OperationStatus::Pending => assert!(payment.review().is_some(), "pending for ever"),
        OperationStatus::Unknown => assert!(
            reviews().any(|it| it.is_open()),
            "unknown, and nobody was asked"
        ),
        _ => {}
    }
}

/// The rare turns that an order has been through.
fn note_turns(story: &mut Story, payment: &Payment, ledger: &Order) {
    let met = |endpoint, fault| {
        ledger
            .calls_to(endpoint)
            .iter()
            .any(|it| it.fault == Some(fault))
    };
    let failed_alone = |operation: &Operation| {
        let mut reviewed = payment.reviews.iter().map(|it| it.operation_id.as_ref());
        operation.status == OperationStatus::Failed
            && (operation.message.as_ref()).is_some_and(|it| it.contains("code 7"))
            && !reviewed.any(|it| it == Some(&operation.id))
    };
    let turns = [
        (
            "order found by its number",
            ledger
                .calls_to(Endpoint::StatusExtended)
                .iter()
                .any(|it| it.applied),
        ),
        (
            "page declined",
            ledger
                .calls_to(Endpoint::Decline)
                .iter()
                .any(|it| it.applied),
        ),
        (
            "paid on a terminal with three calls",
            story.troubles.three_calls && payment.paid_at.is_some(),
        ),
        (
            "acknowledgement met an error",
            ledger.acknowledged && met(Endpoint::Acknowledge, Fault::ErrorWithOrder(7)),
        ),
        (
            "error code, then succeeded",
            met(Endpoint::Refund, Fault::ApplyThenError(7))
                && payment
                    .operations
                    .iter()
                    .any(|it| it.status == OperationStatus::Succeeded),
        ),
        (
            "error code, then failed without a person",
            payment.operations.iter().any(failed_alone),
        ),
    ];
    story.reached.extend(
        turns
            .into_iter()
            .filter(|(_, it)| *it)
            .map(|(name, _)| name.into()),
    );
}
