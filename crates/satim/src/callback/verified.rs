use crate::{Order, OrderId};

/// An order as the gateway shows it now. It may be unpaid: ask [`should_fulfil`](Self::should_fulfil).
#[derive(Clone, Debug)]
pub struct Verified {
    pub(super) order_id: OrderId,
    pub(super) order: Order,
    pub(super) duplicate: bool,
}

impl Verified {
    /// Whether the order is paid, matches the shop's records, and is handed over for the first time.
    pub fn should_fulfil(&self) -> bool {
        self.order.is_successful() && !self.duplicate
    }

    /// Whether another call has marked the order as finished. It may have changed since, by a refund.
    pub fn is_duplicate(&self) -> bool {
        self.duplicate
    }

    /// The gateway's id for the order.
    pub fn order_id(&self) -> &OrderId {
        &self.order_id
    }

    /// The gateway's reading. Only a paid order has been compared with the shop's records; before
    /// acting on a hold, call [`Order::verify`].
    pub fn order(&self) -> &Order {
        &self.order
    }
}
