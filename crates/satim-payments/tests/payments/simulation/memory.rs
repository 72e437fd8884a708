//! What the world outside remembers, whatever a restore takes out of the books.

use std::collections::{HashMap, HashSet};

use satim_payments::{Filter, Operation, OperationId, OperationKind, Payment, ReviewReason};
use satim_simulator::Endpoint;

use super::carts::name_of;
use crate::shop::Shop;

/// A request as the gateway sees it: the order, the call and the amount.
pub(super) type Request = (String, Endpoint, Option<u64>);

#[derive(Default)]
pub(super) struct Memory {
    /// What people did in SATIM's console.
    pub console: Vec<Request>,
    /// The orders that the gateway has ever lied about.
    pub misreported: HashSet<String>,
    /// Those that it now shows in euros.
    pub in_euros: HashSet<String>,
    /// Those of which the bank has undone a refund.
    pub undone: HashSet<String>,
    /// Those that got a request from a worker that had been frozen for over the settling period.
    pub held_up: HashSet<String>,
    /// Every operation that the books have ever had.
    pub operations: HashSet<(OperationId, Request)>,
    /// The orders of which a person was told that an operation may have been made twice.
    pub suspected: HashSet<String>,
    /// Those that a person asked to adopt.
    pub adopted: HashSet<String>,
    /// The order behind each `payment.paid` that the shop was sent, by the event's id.
    charges: HashMap<String, String>,
}

pub(super) fn order_of(operation: &Operation, payment: &Payment) -> String {
    let attempt = payment
        .attempts
        .iter()
        .find(|it| it.id == operation.attempt_id);
    attempt.unwrap().order_id.as_ref().unwrap().to_string()
}

pub(super) fn request_of(operation: &Operation, payment: &Payment) -> Request {
    let (order, amount) = (
        order_of(operation, payment),
        Some(operation.amount.centimes()),
    );
    match operation.kind {
        OperationKind::Refund => (order, Endpoint::Refund, amount),
        OperationKind::Capture => (order, Endpoint::Deposit, amount),
        _ => (order, Endpoint::Reverse, None),
    }
}

impl Memory {
    /// Notes all that the shop has been told so far, and gives the payments, oldest first.
    pub(super) async fn take_in(&mut self, shop: &Shop) -> Vec<Payment> {
        let all = shop.payments.list(&Filter::default(), None, 100).await;
        let mut payments = all.unwrap().payments;
        payments.sort_by_key(|it| (name_of(it).to_owned(), it.created_at));
        for payment in &payments {
            for operation in &payment.operations {
                self.operations
                    .insert((operation.id.clone(), request_of(operation, payment)));
                let is_suspected = payment.reviews.iter().any(|it| {
                    it.reason == ReviewReason::PossibleDuplicate
                        && it.attempt_id == operation.attempt_id
                });
                self.suspected
                    .extend(is_suspected.then(|| order_of(operation, payment)));
            }
            self.take_in_events(shop, payment).await;
        }
        payments
    }

    async fn take_in_events(&mut self, shop: &Shop, payment: &Payment) {
        let histories = shop.outbox.timeline(payment.id.as_str()).await.unwrap();
        let ids_of = |kind| {
            let events = histories.iter().map(|it| &it.event);
            events
                .filter(|it| it.event_type() == kind)
                .map(|it| it.id())
                .collect::<Vec<_>>()
        };
        let paid = ids_of("payment.paid");
        assert_eq!(
            paid.len(),
            usize::from(payment.paid_at.is_some()),
            "one paid event for a paid payment"
        );
        assert_eq!(ids_of("payment.needs_review").len(), payment.reviews.len());
        for id in paid {
            let order = payment
                .paying_attempt()
                .unwrap()
                .order_id
                .as_ref()
                .unwrap()
                .to_string();
            for (known_id, known_order) in &self.charges {
                assert_eq!(
                    known_id == id,
                    *known_order == order,
                    "V6: a charge has one event id, and shares it with no other"
                );
            }
            self.charges.insert(id.into(), order);
        }
    }
}
