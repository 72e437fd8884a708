//! What customers, the shop and its operators do.

use rand::RngExt;
use rand::seq::IndexedRandom;
use satim_payments::{NewOperation, OperationKind, Payment, PaymentId, Resolution};
use satim_simulator::{Endpoint, cards};

use super::story::Story;
use crate::shop::dinars;

impl Story {
    pub(super) async fn click(&mut self, id: &PaymentId) -> String {
        self.clear_the_way().await;
        let page = self.shop.click(id).await.map_err(|error| error.code());
        self.forms
            .extend(page.clone().map(|order| (id.clone(), order)));
        format!("click: {page:?}")
    }

    pub(super) fn customer(&mut self, order: &str) -> String {
        let gateway = &self.shop.gateway;
        let result = match self.dice.random_range(0..10) {
            0 => gateway.cancel(order),
            1 => gateway.stall_authentication(order),
            2 | 3 => gateway.pay(order, cards::INSUFFICIENT_FUNDS),
            _ => gateway.pay(order, cards::ACCEPTED),
        };
        format!(
            "customer on {order}: {:?}",
            result.ok().map(|order| order.status)
        )
    }

    /// Callbacks that are dropped are simply never drawn.
    pub(super) async fn callbacks(&mut self, id: &PaymentId, order: &str) -> String {
        let repeats = self.dice.random_range(1..=3);
        for _ in 0..repeats {
            self.shop
                .payments
                .wake(id, &order.parse().unwrap())
                .await
                .unwrap();
        }
        format!("{repeats} callbacks for {order}")
    }

    pub(super) async fn operate(&mut self, id: &PaymentId) -> String {
        let amount = self.pick(&[None, Some(100), Some(100), Some(200), Some(300)]);
        let key = format!("{amount:?}-{}", self.dice.random_range(0..3));
        let request = NewOperation::new(&key).amount(amount.map(dinars));
        let payments = &self.shop.payments;
        let authorized = self.shop.get(id).await.status.as_str() == "authorized";
        let (asked, answer) = match self.dice.random_range(0..12) {
            0 => ("cancel", payments.cancel(id, None).await.map(drop)),
            1..9 if authorized => ("capture", payments.capture(id, request).await.map(drop)),
            _ => ("refund", payments.refund(id, request).await.map(drop)),
        };
        format!("{asked} {key}: {:?}", answer.map_err(|error| error.code()))
    }

    pub(super) fn in_the_console(&mut self, order: &str) -> String {
        let amount = self.pick(&[3_700, 3_700, 10_000]);
        let gateway = &self.shop.gateway;
        let (endpoint, amount, result) = match self.dice.random_range(0..6) {
            0 => (Endpoint::Reverse, None, gateway.reverse(order)),
            1 => (
                Endpoint::Deposit,
                Some(amount),
                gateway.deposit(order, amount),
            ),
            _ => (
                Endpoint::Refund,
                Some(amount),
                gateway.refund(order, amount),
            ),
        };
        if result.is_ok() {
            self.console.push((order.into(), endpoint, amount));
        }
        format!(
            "console {endpoint:?} {amount:?} on {order}: {}",
            result.is_ok()
        )
    }

    pub(super) async fn person(&mut self, id: &PaymentId) -> String {
        self.clear_the_way().await;
        let payment = self.shop.get(id).await;
        let Some(resolution) = self.honest_resolution(&payment) else {
            return "nothing to review".into();
        };
        let closed = self
            .shop
            .close(id, resolution)
            .await
            .map(drop)
            .map_err(|error| error.code());
        format!(
            "{:?} is closed as {resolution}: {closed:?}",
            payment.review().map(|review| review.reason)
        )
    }

    /// The person looks in SATIM's console, and never dismisses money that the books do not count.
    fn honest_resolution(&mut self, payment: &Payment) -> Option<Resolution> {
        let review = payment.review()?;
        let attempt = payment
            .attempts
            .iter()
            .find(|attempt| attempt.id == review.attempt_id)?;
        let ledger = self
            .shop
            .gateway
            .order(attempt.order_id.as_ref()?.as_str())?;
        let mut possible = payment.resolutions(review);
        if possible.contains(&Resolution::Succeeded) {
            let operation = payment
                .operations
                .iter()
                .find(|it| Some(&it.id) == review.operation_id.as_ref())?;
            let endpoint = match operation.kind {
                OperationKind::Refund => Endpoint::Refund,
                OperationKind::Capture => Endpoint::Deposit,
                _ => Endpoint::Reverse,
            };
            let is_ours = |call: &&&satim_simulator::Call| {
                call.at >= operation.created_at
                    && call
                        .amount
                        .is_none_or(|it| it == operation.amount.centimes())
            };
            let applied = ledger
                .calls_to(endpoint)
                .iter()
                .rfind(is_ours)
                .is_some_and(|call| call.applied);
            return Some(if applied {
                Resolution::Succeeded
            } else {
                Resolution::Failed
            });
        }
        if payment.paying_attempt() != Some(attempt) && ledger.paid_at.is_some() {
            possible.retain(|resolution| *resolution != Resolution::Dismiss);
        }
        possible.choose(&mut self.dice).copied()
    }
}
