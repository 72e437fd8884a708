//! Backups, restores, and the operator who follows the manual after one (V1 to V6, P11).

use satim_payments::ErrorKind;
use satim_simulator::{Endpoint, Fault, Status};

use super::judge::judge_runs;
use super::merchants::{self, Merchant};
use super::story::Story;
use crate::rows::Rows;
use crate::shop::minutes;

impl Story {
    pub(super) async fn back_up(&mut self) -> String {
        self.judge_deliveries().await;
        self.backup = (
            Rows::with_billing(&self.database).await,
            self.deliveries.clone(),
        );
        "a backup is made".into()
    }

    pub(super) async fn restore(&mut self) -> String {
        // Every instance is stopped first.
        self.frozen = None;
        judge_runs(self).await;
        self.judge_deliveries().await;
        for merchant in 0..self.merchants.len() {
            self.turn_to(merchant);
            self.memory.take_in(&self.shop).await;
        }
        let is_kept = self.pick(&[true, false, false]);
        if is_kept {
            Rows::with_billing(&self.database)
                .await
                .put_back(&self.replaced)
                .await;
        }
        self.backup.0.put_back(&self.database).await;
        self.deliveries = self.backup.1.clone();
        self.restores += 1;
        let keys = self.database.query("SELECT account FROM pay_accounts");
        let logins: usize = self.settings.iter().map(|it| 1 + it.former.len()).sum();
        self.lost_a_key |= keys.all().await.unwrap().len() < logins;
        self.reach(
            "restored after a new terminal",
            logins > self.settings.len(),
        );

        self.serve_as_set().await;
        for Merchant {
            payments, outbox, ..
        } in &self.merchants
        {
            payments.after_restore().await.unwrap();
            outbox.database().after_restore().await.unwrap();
        }
        if is_kept {
            let (_, replaced) = merchants::start(&self.wire, &self.replaced, &self.settings).await;
            let mut found = 0;
            for (ours, theirs) in self.merchants.iter().zip(&replaced) {
                found += ours.payments.recover_from(&theirs.payments).await.unwrap();
            }
            self.reach("order found in the replaced database", found > 0);
        }
        format!("the backup is restored; the replaced database is kept: {is_kept}")
    }

    pub(super) async fn recover(&mut self) -> String {
        if self.restores == 0 {
            return "there is nothing to recover from".into();
        }
        self.stop_the_faults().await;
        self.clear_the_way().await;
        let mut lines = Vec::new();
        for merchant in 0..self.merchants.len() {
            self.turn_to(merchant);
            lines.push(self.recover_one().await);
        }
        lines.join("; ")
    }

    /// Where the search cannot end by itself, the operator waits for the pages of lost orders to
    /// end, adopts each order that SATIM's console shows as paid, and ends the recovery.
    async fn recover_one(&mut self) -> &'static str {
        if self.shop.payments.recovery().await.unwrap().is_some() {
            self.shop.pass(minutes(25)).await;
        }
        let Some(recovery) = self.shop.payments.recovery().await.unwrap() else {
            return "the recovery has ended by itself";
        };
        assert!(
            self.troubles.three_calls || self.lost_a_key,
            "V2: the search did not end: {recovery:?}"
        );
        assert!(recovery.obstacle.is_some(), "V5: nobody was asked to help");
        for order in self.own_orders() {
            if order.paid_at.is_some() || order.status == Status::Authenticating {
                self.memory.adopted.insert(order.id.clone());
                let adopted = self
                    .shop
                    .payments
                    .adopt(&order.id.parse().unwrap(), None, None)
                    .await;
                self.reach("order adopted", adopted.unwrap().is_new);
            }
        }
        self.shop.payments.end_recovery().await.unwrap();
        "the operator adopts the paid orders, and ends the recovery"
    }

    /// V4: the search gets no answer until the time to pay has run out.
    pub(super) async fn stall_the_recovery(&mut self, cart: usize) -> String {
        let before = self.payment_of(cart).await;
        (self.shop.gateway).fault_until_cleared(Endpoint::StatusExtended, Fault::Http(502));
        let time_left = before.expires_at.duration_since(self.database.now());
        self.shop.skip(time_left.try_into().unwrap_or_default());
        self.shop.pass(minutes(35)).await;
        let is_stalled = self.shop.payments.recovery().await.unwrap().is_some();
        if is_stalled && before.status == satim_payments::Status::Open {
            assert_ne!(
                self.shop.get(&before.id).await.status,
                satim_payments::Status::Expired,
                "V4: a payment expired while its charge could still be found"
            );
            self.reach("expiry put off by a recovery", true);
        }
        format!("the time to pay runs out; the recovery is still going on: {is_stalled}")
    }

    /// V4: a page was handed out, so the books must know every charge made for this cart.
    pub(super) async fn ensure_no_charge_is_lost(&mut self, cart: usize) {
        for order in self.carts[cart].orders.iter().filter(|_| self.restores > 0) {
            let owner = self
                .shop
                .payments
                .get_by_order_id(&order.parse().unwrap())
                .await;
            let is_lost = owner.is_err_and(|error| error.kind() == ErrorKind::NotFound);
            let is_paid = self.shop.gateway.order(order).unwrap().paid_at.is_some();
            assert!(
                !(is_lost && is_paid),
                "V4: {order} is paid, and its customer is asked again"
            );
        }
    }
}
