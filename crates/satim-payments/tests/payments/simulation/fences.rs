//! What must hold between merchants, between a merchant's logins, and for its endpoints.

use std::collections::{BTreeSet, HashMap};

use satim_payments::{ErrorKind, Payment, app_of_checkout_token};
use satim_simulator::{Endpoint, Order};

use super::merchants::app_of_login;
use super::story::Story;

/// What the books should know of endpoints. A backup has its own copy.
#[derive(Clone, Default)]
pub(super) struct Deliveries {
    /// By app and name.
    pub endpoints: BTreeSet<(&'static str, &'static str)>,
    /// The events that were published before the last change of the endpoints.
    judged: BTreeSet<String>,
}

impl Story {
    /// M5: each event since the last call has one job for each endpoint of its app, and no other.
    /// Call it before the endpoints change.
    pub(super) async fn judge_deliveries(&mut self) {
        if !self.troubles.changes {
            return;
        }
        let rows = self.database.query(
            "SELECT events.app, events.id, jobs.app AS job_app, jobs.kind
             FROM inbox_events AS events LEFT JOIN inbox_jobs AS jobs ON jobs.event = events.seq",
        );
        let mut found = HashMap::<(String, String), Vec<String>>::new();
        for row in rows.all().await.unwrap() {
            let text = |column| row.get::<Option<String>>(column).unwrap();
            let jobs = found
                .entry((text("app").unwrap(), text("id").unwrap()))
                .or_default();
            jobs.extend(
                text("job_app")
                    .zip(text("kind"))
                    .map(|(app, kind)| format!("{app} {kind}")),
            );
        }
        let mut has_deliveries = false;
        for ((app, event), mut jobs) in found {
            if self.deliveries.judged.insert(event) {
                let endpoints = self.deliveries.endpoints.iter().filter(|it| it.0 == app);
                let expected = endpoints.map(|(app, name)| format!("{app} webhook:{name}"));
                jobs.sort();
                assert_eq!(jobs, Vec::from_iter(expected), "M5: an event's deliveries");
                has_deliveries |= !jobs.is_empty();
            }
        }
        self.reach("event for a stored endpoint", has_deliveries);
    }

    pub(super) fn registrations(&self) -> usize {
        let calls = self.shop.gateway.calls().into_iter();
        calls
            .filter(|it| matches!(it.endpoint, Endpoint::Register | Endpoint::RegisterPreAuth))
            .count()
    }

    /// M4: no call names an order under another login than its own. Only a person who adopts an
    /// order has each login of that merchant asked.
    pub(super) fn judge_logins(&self) {
        let gateway = &self.shop.gateway;
        for call in gateway.calls() {
            let named = call.field("orderId").or_else(|| call.field("mdOrder"));
            let Some(order) = named.and_then(|id| gateway.order(&id)) else {
                continue;
            };
            let login = call.field("userName").unwrap();
            let is_adoption = self.memory.adopted.contains(&order.id)
                && matches!(
                    call.endpoint,
                    Endpoint::StatusExtended | Endpoint::Acknowledge
                )
                && app_of_login(&login) == app_of_login(&order.login);
            assert!(
                login == order.login || is_adoption,
                "M4: {login} was used for an order of {}: {call:?}",
                order.login
            );
        }
    }

    /// M2: the payment of the merchant whose turn it is exists for no other.
    pub(super) async fn judge_fences(&self, payment: &Payment) {
        if self.merchants.len() == 1 {
            return;
        }
        let (app, token) = (self.view().app, &payment.checkout_token);
        let owner = app_of_checkout_token(&self.database, token).await.unwrap();
        assert_eq!(owner.as_deref(), Some(app), "a link leads to its merchant");
        for other in self.merchants.iter().filter(|it| it.settings.app != app) {
            let mut finds = vec![
                other.payments.get(&payment.id).await,
                other.payments.get_by_checkout_token(token).await,
            ];
            for order in payment.attempts.iter().flat_map(|it| &it.order_id) {
                finds.push(other.payments.get_by_order_id(order).await);
            }
            for found in finds {
                assert_eq!(found.unwrap_err().kind(), ErrorKind::NotFound, "M2");
            }
            let events = other.outbox.timeline(payment.id.as_str()).await.unwrap();
            assert!(events.is_empty(), "M2: an event went to another merchant");
        }
    }

    pub(super) fn note_merchant_turns(&mut self, ledger: &Order) {
        let settings = self.view().clone();
        let is_of_a_former = ledger.login != settings.login.username;
        let refunds = ledger.calls_to(Endpoint::Refund);
        let was_locked_out = (ledger.calls_to(Endpoint::Acknowledge).iter())
            .any(|it| it.fault.is_none() && it.error_code == Some(5));
        let is_paid = ledger.acknowledged;
        self.reach("paid at another merchant", is_paid && self.turn > 0);
        self.reach(
            "paid under a later login",
            is_paid && !ledger.login.ends_with("-1"),
        );
        self.reach("paid despite a wrong password", is_paid && was_locked_out);
        self.reach(
            "paid at a suspended merchant",
            is_paid && settings.is_suspended,
        );
        self.reach(
            "refunded under a former login",
            is_of_a_former && refunds.iter().any(|it| it.applied),
        );
    }
}
