//! The simulator's ledger as the judge of a shop's books.

use satim_simulator::{Endpoint, Fault, Order, cards};
use serde_json::{Value, json};
use testkit::eventually;

use super::{Reply, Shop, text};

/// Settings under which the gateway is read only on a hint, so that a fault meets the call meant.
pub(crate) const NO_TIMER: &str = "gateway.poll_interval = '1h'\n";
/// Settings under which the jobs of a killed instance are soon taken over.
pub(crate) const SHORT_LEASE: &str = "jobs.lease = '2s'\n";

impl Shop {
    pub(crate) fn order(&self, order: &str) -> Order {
        self.gateway.order(order).expect("an order")
    }

    /// How many requests about the order have reached this endpoint.
    pub(crate) fn calls(&self, order: &str, endpoint: Endpoint) -> usize {
        self.order(order).calls_to(endpoint).len()
    }

    /// As on a terminal without decline.do: a replaced or cancelled page can still be paid.
    pub(crate) fn keep_old_pages_open(&self) {
        self.gateway
            .fault_until_cleared(Endpoint::Decline, Fault::ErrorCode(5));
    }

    pub(crate) async fn until_held(&self, order: &str) {
        eventually("a held call", || async {
            self.order(order).calls.iter().any(|call| call.held)
        })
        .await;
    }

    pub(crate) async fn sync(&self, id: &str) -> Value {
        self.server
            .post(&format!("/v1/payments/{id}/sync"), json!({}))
            .await
            .json(200)
    }

    /// As [`paid`](Self::paid), with no need for the timer.
    pub(crate) async fn paid_and_synced(&self, reference: &str) -> (String, String) {
        let id = self.create(reference).await;
        let order = self.pay(&id, cards::ACCEPTED).await;
        self.sync(&id).await;
        self.until_status(&id, "paid").await;
        (id, order)
    }

    /// Waits until the payment's newest operation has this status.
    pub(crate) async fn until_operation(&self, id: &str, status: &str) {
        let newest =
            |payment: &Value| Some(payment["operations"].as_array()?.last()?["status"].clone());
        self.until(id, &format!("an operation that is {status}"), |payment| {
            newest(payment) == Some(status.into())
        })
        .await;
    }

    /// Waits for a review with this reason, and gives its id.
    pub(crate) async fn until_review(&self, id: &str, reason: &str) -> String {
        let payment = self
            .until(id, reason, |payment| payment["review"]["reason"] == reason)
            .await;
        text(&payment["review"], "id").into()
    }

    pub(crate) async fn close_review(&self, review: &str, resolution: &str) -> Reply {
        let closure = json!({ "resolution": resolution, "note": "checked with the bank" });
        self.server
            .post(&format!("/v1/reviews/{review}/close"), closure)
            .await
    }

    /// Waits until the payment shows these dinars captured and refunded, as the ledger must too.
    pub(crate) async fn assert_books(&self, id: &str, order: &str, captured: u64, refunded: u64) {
        self.until(
            id,
            &format!("{captured} captured and {refunded} refunded"),
            |payment| {
                payment["amount_captured"] == format!("{captured}.00")
                    && payment["amount_refunded"] == format!("{refunded}.00")
            },
        )
        .await;
        let order = self.order(order);
        assert_eq!(
            (order.captured, order.refunded),
            (captured * 100, refunded * 100)
        );
    }
}
