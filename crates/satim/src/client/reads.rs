//! The calls that give an [`Order`].

use futures_util::{StreamExt, stream};

use super::Client;
use crate::{Endpoint, Error, Expected, Order, OrderId, OrderNumber};

impl Client {
    /// Acknowledges an order and, if it is paid, checks it against the shop's records. Call this
    /// when the customer comes back, and deliver only if [`Order::is_successful`].
    ///
    /// # Errors
    ///
    /// Fails as [`acknowledge`](Self::acknowledge) does, and with
    /// [`Mismatch`](crate::ErrorKind::Mismatch) if a paid order is not the one expected. It also
    /// fails if a paid order comes with an error code: call it again, or the gateway may cancel it.
    pub async fn confirm(
        &self,
        id: &OrderId,
        expected: impl Into<Expected>,
    ) -> Result<Order, Error> {
        let expected = expected.into();
        let order = self.acknowledge(id).await?;
        order.acknowledged_if_paid()?.verified_if_paid(expected)
    }

    /// Tells the gateway that the shop has seen an order, and reads it, with no check of its amount.
    /// The gateway cancels a payment that is never acknowledged, so see
    /// [`Order::call_succeeded`]. This call is never retried.
    ///
    /// # Errors
    ///
    /// Fails if the gateway cannot be read or has no such order. A refused card is not an error.
    pub async fn acknowledge(&self, id: &OrderId) -> Result<Order, Error> {
        self.read(Endpoint::Acknowledge, ("mdOrder", id.as_str()))
            .await
    }

    /// Reads an order without acknowledging it. It is retried, and overlapping reads share a request.
    ///
    /// # Errors
    ///
    /// Fails if the gateway cannot be read or has no such order, or if the terminal lacks this call.
    pub async fn status(&self, id: &OrderId) -> Result<Order, Error> {
        self.read(Endpoint::Status, ("orderId", id.as_str())).await
    }

    /// Reads an order in more detail.
    ///
    /// # Errors
    ///
    /// Fails as [`status`](Self::status) does.
    pub async fn status_extended(&self, id: &OrderId) -> Result<Order, Error> {
        self.read(Endpoint::StatusExtended, ("orderId", id.as_str()))
            .await
    }

    /// Finds an order by the shop's number, such as one whose registration got no reply.
    /// [`Order::order_id`] then gives its id.
    ///
    /// # Errors
    ///
    /// Fails as [`status`](Self::status) does.
    pub async fn status_by_number(&self, number: &OrderNumber) -> Result<Order, Error> {
        self.read(Endpoint::StatusExtended, ("orderNumber", number.as_str()))
            .await
    }

    /// Reads many orders, at most `concurrency` at a time (0 counts as 1). There is a result for
    /// each id, in the order given.
    pub async fn status_many(
        &self,
        ids: &[OrderId],
        concurrency: usize,
    ) -> Vec<Result<Order, Error>> {
        // Unordered, so that one slow order does not hold up those behind it.
        let mut results: Vec<_> = stream::iter(0..ids.len())
            .map(|place| async move { (place, self.status(&ids[place]).await) })
            .buffer_unordered(concurrency.max(1))
            .collect()
            .await;
        results.sort_by_key(|(place, _)| *place);
        results.into_iter().map(|(_, result)| result).collect()
    }

    /// Opens a connection ahead of the first payment, by asking once for an order that does not
    /// exist. Any error is ignored.
    pub async fn warm_up(&self) {
        let _ = self.without_retries().status(&OrderId::sentinel()).await;
    }

    async fn read(&self, endpoint: Endpoint, field: (&str, &str)) -> Result<Order, Error> {
        Order::from_reply(self.call(endpoint, self.language, &[field]).await?)
    }
}
