//! What customers and the shop do.

use std::collections::HashSet;
use std::time::Duration;

use futures_util::future::join_all;
use rand::RngExt;
use satim_payments::limits::MAX_ATTEMPTS;
use satim_payments::{NewOperation, OperationStatus, Status};
use satim_simulator::cards;

use super::operators::STALE_DINARS;
use super::story::Story;
use crate::shop::dinars;

impl Story {
    pub(super) async fn click(&mut self, cart: usize, order: &mut String) -> String {
        let mut payment = self.payment_of(cart).await;
        if matches!(payment.status, Status::Cancelled | Status::Expired)
            && self.pick(&[true, false])
        {
            payment = self.new_payment(cart).await.unwrap_or(payment);
        }
        let registrations = self.view().is_suspended.then(|| self.registrations());
        // During a recovery the click comes first, so that it races the search.
        let page = if self.shop.payments.recovery().await.unwrap().is_some() {
            tokio::time::timeout(
                Duration::from_secs(5),
                self.shop.payments.start_attempt(&payment.id),
            )
            .await
            .expect("V4: a click does not wait for a recovery")
            .map(|page| page.order_id.to_string())
        } else {
            self.clear_the_way().await;
            self.shop.click(&payment.id).await
        };
        let page = page.map_err(|error| error.code());
        if let Some(before) = registrations {
            let took_none = page.is_err() && self.registrations() == before;
            assert!(took_none, "M8: a suspended merchant took an attempt");
        }
        self.reach(
            "click refused for a suspension",
            page == Err("merchant_suspended"),
        );
        self.reach("click held for a recovery", page == Err("recovering"));
        let pages: HashSet<_> = self.carts[cart].orders.iter().collect();
        assert!(
            page != Err("too_many_attempts") || pages.len() >= MAX_ATTEMPTS,
            "an outage used the payment up"
        );
        if let Ok(page) = &page {
            let is_new = !self.carts[cart].orders.contains(page);
            let login = self.shop.gateway.order(page).unwrap().login;
            assert!(
                !is_new || login == self.view().login.username,
                "M4: a former login made an order"
            );
            self.ensure_no_charge_is_lost(cart).await;
            order.clone_from(page);
            self.carts[cart].orders.push(page.clone());
        }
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

    pub(super) fn pay_every_page(&self, cart: usize) -> String {
        let cards = self.carts[cart]
            .orders
            .iter()
            .map(|order| self.card(order, cards::ACCEPTED));
        cards.collect::<Vec<_>>().join("; ")
    }

    pub(super) fn go_back(&self, cart: usize, order: &mut String) -> String {
        if let Some(earlier) = self.carts[cart].orders.iter().rfind(|it| *it != order) {
            order.clone_from(earlier);
        }
        format!("the customer goes back to {order}")
    }

    /// Callbacks that are dropped are simply never drawn.
    pub(super) async fn callbacks(&mut self, order: &str) -> String {
        let (payments, order_id) = (&self.shop.payments, order.parse().unwrap());
        let Ok(payment) = payments.get_by_order_id(&order_id).await else {
            return format!("a callback for {order}, which the books lack");
        };
        let repeats = self.dice.random_range(1..=2);
        for _ in 0..repeats {
            payments.wake(&payment.id, &order_id).await.unwrap();
        }
        if repeats > 1 {
            self.crowd().await;
        }
        format!("{repeats} callbacks for {order}")
    }

    /// Every link is reloaded in three tabs at once, so that the payments share a commit.
    async fn crowd(&mut self) {
        let mut seen = Vec::new();
        for cart in 0..self.carts.len() {
            let payment = self.any_payment_of(cart).await;
            seen.extend(payment.map(|it| (it, self.shop.payments.clone())));
        }
        seen.retain(|(payment, _)| payment.may_be_paid());
        let tabs = seen.iter().cycle().take(3 * seen.len());
        for visit in join_all(tabs.map(|(it, payments)| payments.sync_for_visitor(it))).await {
            visit.unwrap();
        }
    }

    /// Keys are few, so that many requests are retries. No amount is a sum of others: nobody
    /// could tell such a refund from its parts.
    pub(super) async fn operate(&mut self, cart: usize) -> String {
        let amount = self.pick(&[None, Some(110), Some(110), Some(110), Some(170), Some(290)]);
        let key = format!("{amount:?}-{}", self.dice.random_range(0..3));
        let answer = self
            .ask(cart, NewOperation::new(&key).amount(amount.map(dinars)))
            .await;
        format!("{key}: {answer}")
    }

    pub(super) async fn ask(&mut self, cart: usize, request: NewOperation) -> String {
        let payment = self.payment_of(cart).await;
        self.carts[cart].request = Some(request.clone());
        let payments = &self.shop.payments;
        let answer = match payment.status {
            Status::Authorized => payments.capture(&payment.id, request).await,
            _ => payments.refund(&payment.id, request).await,
        };
        let answer = answer
            .map(|it| (it.kind, it.status))
            .map_err(|error| error.code());
        format!("{answer:?}")
    }

    /// The shop repeats its last request under the same key, as it may after any outage.
    pub(super) async fn ask_again(&mut self, cart: usize) -> String {
        let Some(request) = self.carts[cart].request.clone() else {
            return "nothing to ask again".into();
        };
        let answer = self.ask(cart, request).await;
        self.work().await;
        let last = self.payment_of(cart).await.operations.pop();
        let is_held_back = last.is_some_and(|it| {
            it.status == OperationStatus::Unknown
                && it.message.is_some_and(|it| it.starts_with("not sent"))
        });
        self.reach("lost refund asked for again", is_held_back);
        format!("the same request again: {answer}")
    }

    /// The shop reads `failed`, and asks for the same amount under a new key.
    pub(super) async fn ask_anew(&mut self, cart: usize) -> String {
        let last = self.payment_of(cart).await.operations.pop();
        let last = last.filter(|it| it.amount != dinars(STALE_DINARS));
        let Some(failed) = last.filter(|it| it.status == OperationStatus::Failed) else {
            return "nothing has failed".into();
        };
        let request = NewOperation::new(format!("anew-{}", self.log.len())).amount(failed.amount);
        let answer = self.ask(cart, request).await;
        self.reach(&format!("failed {} asked for anew", failed.kind), true);
        format!("the failed {} under a new key: {answer}", failed.kind)
    }

    pub(super) async fn cancel(&mut self, cart: usize) -> String {
        let id = self.payment_of(cart).await.id;
        let answer = self.shop.payments.cancel(&id, None).await;
        format!(
            "cancel: {:?}",
            answer
                .map(|payment| payment.status)
                .map_err(|error| error.code())
        )
    }
}
