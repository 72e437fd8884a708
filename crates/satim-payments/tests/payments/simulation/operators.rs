//! What the shop's operators do, in our console and in SATIM's.

use rand::RngExt;
use rand::seq::IndexedRandom;
use satim_payments::{NewOperation, Operation, OperationStatus, Payment, Resolution};
use satim_simulator::{Endpoint, cards};

use super::judge::Alike;
use super::story::Story;
use crate::shop::dinars;

/// Asked for nowhere else, so that the ledger shows whether it was sent.
pub(super) const STALE_DINARS: u64 = 23;

impl Story {
    pub(super) fn in_the_console(&mut self, order: &str) -> String {
        let amount = self.pick(&[3_700, 3_700, 11_000]);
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
            self.memory.console.push((order.into(), endpoint, amount));
        }
        format!(
            "console {endpoint:?} {amount:?} on {order}: {}",
            result.is_ok()
        )
    }

    /// P14: a colleague refunds in SATIM's console while the confirmation is on the screen.
    pub(super) async fn stale_refund(&mut self, cart: usize) -> String {
        self.clear_the_way().await;
        let seen = self.payment_of(cart).await;
        let order = seen
            .paying_attempt()
            .and_then(|it| it.order_id.as_ref())
            .map(ToString::to_string);
        let Some(order) = order.filter(|it| self.shop.gateway.refund(it, 3_700).is_ok()) else {
            return "nothing to refund".into();
        };
        self.memory
            .console
            .push((order.clone(), Endpoint::Refund, Some(3_700)));
        if self.pick(&[true, false]) {
            self.shop.sync(&seen.id).await;
        }
        let key = format!("console-{}", self.log.len());
        let request = NewOperation::new(key)
            .amount(dinars(STALE_DINARS))
            .expected_balance(seen.balance());
        let answer = self.shop.payments.refund(&seen.id, request).await;
        self.work().await;

        let ledger = self.shop.gateway.order(&order).unwrap();
        let was_sent = ledger
            .calls
            .iter()
            .any(|it| it.amount == Some(STALE_DINARS * 100));
        let was_misled =
            self.memory.misreported.contains(&order) || self.memory.undone.contains(&order);
        assert!(
            !was_sent || was_misled,
            "P14: a refund was sent on a balance that nobody saw"
        );
        let answer = answer.map(|it| it.status).map_err(|error| error.code());
        self.reach(
            "stale confirmation refused",
            answer == Err("payment_changed"),
        );
        format!("a refund is confirmed after another in the console: {answer:?}")
    }

    /// P14: the customer pays while "cancel the payment" is on the screen.
    pub(super) async fn stale_cancel(&mut self, cart: usize, order: &str) -> String {
        let seen = self.payment_of(cart).await;
        self.card(order, cards::ACCEPTED);
        let before = self.shop.sync(&seen.id).await;
        let answer = self
            .shop
            .payments
            .cancel_if(&seen.id, seen.status, None)
            .await;
        if before.status != seen.status {
            let after = self.shop.get(&seen.id).await;
            assert_eq!(
                after.operations, before.operations,
                "P14: a hold that nobody saw was released"
            );
        }
        let answer = answer.map(|it| it.status).map_err(|error| error.code());
        self.reach(
            "stale cancellation refused",
            answer == Err("payment_changed"),
        );
        format!("{order} is paid, and a cancellation is confirmed: {answer:?}")
    }

    pub(super) async fn refund_set_aside(&mut self, cart: usize) -> String {
        let payment = self.payment_of(cart).await;
        let Some(charge) = payment
            .set_aside()
            .into_iter()
            .find(|it| it.remaining.centimes() > 0)
        else {
            return "nothing is set aside".into();
        };
        let request =
            NewOperation::new(format!("aside-{}", self.log.len())).attempt(charge.attempt_id);
        let answer = self.shop.payments.refund(&payment.id, request).await;
        let answer = answer.map(|it| it.status).map_err(|error| error.code());
        assert_ne!(
            answer,
            Err("payment_not_paid"),
            "P6: money that is set aside can be refunded"
        );
        self.reach("money set aside refunded", answer.is_ok());
        format!("what was set aside is refunded: {answer:?}")
    }

    pub(super) async fn person(&mut self, cart: usize) -> String {
        self.clear_the_way().await;
        let payment = self.payment_of(cart).await;
        let Some((order, resolution)) = self.honest_resolution(&payment) else {
            return "nothing to review".into();
        };
        let closed = self
            .shop
            .close(&payment.id, resolution)
            .await
            .map(drop)
            .map_err(|error| error.code());
        let in_another_currency =
            self.memory.in_euros.contains(&order) && payment.currency.as_str() == "DZD";
        assert!(
            !(closed.is_ok() && resolution == Resolution::Accept && in_another_currency),
            "P5: euros were counted as dinars"
        );
        self.reach("late money refused a place", closed == Err("link_full"));
        format!(
            "{:?} is closed as {resolution}: {closed:?}",
            payment.review().map(|review| review.reason)
        )
    }

    /// The person looks in SATIM's console before saying what became of an operation.
    fn honest_resolution(&mut self, payment: &Payment) -> Option<(String, Resolution)> {
        let review = payment.review()?;
        let attempt = payment
            .attempts
            .iter()
            .find(|attempt| attempt.id == review.attempt_id)?;
        let Some(order_id) = &attempt.order_id else {
            return Some((String::new(), Resolution::Dismiss));
        };
        let ledger = self.shop.gateway.order(order_id.as_str())?;
        let possible = payment.resolutions(review);
        let mut resolution = *possible.choose(&mut self.dice)?;
        if possible.contains(&Resolution::Succeeded) {
            let operation = payment
                .operations
                .iter()
                .find(|it| Some(&it.id) == review.operation_id.as_ref())?;
            let group = Alike::to(operation, payment, &ledger);
            let counts =
                |it: &&&Operation| it.id != operation.id && it.status == OperationStatus::Succeeded;
            let applied = group.applied() > group.operations.iter().filter(counts).count();
            resolution = if applied {
                Resolution::Succeeded
            } else {
                Resolution::Failed
            };
        }
        Some((ledger.id, resolution))
    }
}
