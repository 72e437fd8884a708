//! What customers, the shop and its operators do.

use rand::RngExt;
use rand::seq::IndexedRandom;
use satim_payments::{
    NewOperation, Operation, OperationStatus, Payment, PaymentId, Resolution, Status,
};
use satim_simulator::{Endpoint, cards};

use super::judge::Alike;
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
            2 | 3 => return self.card(order, cards::INSUFFICIENT_FUNDS),
            _ => return self.card(order, cards::ACCEPTED),
        };
        format!(
            "customer on {order}: {:?}",
            result.ok().map(|order| order.status)
        )
    }

    pub(super) fn card(&self, order: &str, card: &str) -> String {
        let result = self.shop.gateway.pay(order, card);
        format!(
            "card on {order}: {:?}",
            result.ok().map(|order| order.status)
        )
    }

    pub(super) fn pay_every_page(&self, id: &PaymentId) -> String {
        let forms = self.forms.iter().filter(|(owner, _)| owner == id);
        forms
            .map(|(_, order)| self.card(order, cards::ACCEPTED))
            .collect::<Vec<_>>()
            .join("; ")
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

    /// Keys are few, so that many requests are retries. No amount is a sum of others: nobody
    /// could tell such a refund from its parts.
    pub(super) async fn operate(&mut self, payment: &Payment) -> String {
        let amount = self.pick(&[None, Some(110), Some(110), Some(110), Some(170), Some(290)]);
        let key = format!("{amount:?}-{}", self.dice.random_range(0..3));
        let request = NewOperation::new(&key).amount(amount.map(dinars));
        let (asked, answer) = match payment.status {
            Status::Authorized => (
                "capture",
                self.shop.payments.capture(&payment.id, request).await,
            ),
            _ => (
                "refund",
                self.shop.payments.refund(&payment.id, request).await,
            ),
        };
        let answer = answer
            .map(|operation| operation.status)
            .map_err(|error| error.code());
        format!("{asked} {key}: {answer:?}")
    }

    pub(super) async fn cancel(&self, id: &PaymentId) -> String {
        let answer = self.shop.payments.cancel(id, None).await;
        format!(
            "cancel: {:?}",
            answer
                .map(|payment| payment.status)
                .map_err(|error| error.code())
        )
    }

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
            let group = Alike::to(operation, payment, &ledger);
            let counts =
                |it: &&&Operation| it.id != operation.id && it.status == OperationStatus::Succeeded;
            let applied = group.applied() > group.operations.iter().filter(counts).count();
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
