use crate::text::stable_names;

/// A call of the gateway's API. As text it is the path under the base URL, such as `refund.do`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Endpoint {
    /// Creates an order.
    Register,
    /// Creates an order that only holds the money.
    RegisterPreAuth,
    /// Reads an order, and tells the gateway that the merchant has seen it.
    Acknowledge,
    /// Reads an order.
    Status,
    /// Reads an order in more detail.
    StatusExtended,
    /// Captures held money.
    Deposit,
    /// Gives captured money back.
    Refund,
    /// Voids a payment or a hold.
    Reverse,
    /// Closes an unpaid order.
    Decline,
}

stable_names!(Endpoint, "endpoint", {
    Register => "register.do",
    RegisterPreAuth => "registerPreAuth.do",
    Acknowledge => "public/acknowledgeTransaction.do",
    Status => "getOrderStatus.do",
    StatusExtended => "getOrderStatusExtended.do",
    Deposit => "deposit.do",
    Refund => "refund.do",
    Reverse => "reverse.do",
    Decline => "decline.do",
});

impl Endpoint {
    pub(crate) fn is_registration(self) -> bool {
        matches!(self, Self::Register | Self::RegisterPreAuth)
    }

    /// Whether the call changes nothing at the gateway.
    pub(crate) fn is_read(self) -> bool {
        matches!(self, Self::Status | Self::StatusExtended)
    }

    pub(crate) fn returns_order(self) -> bool {
        matches!(
            self,
            Self::Acknowledge | Self::Status | Self::StatusExtended
        )
    }

    /// Whether the call moves money or closes an order.
    pub(crate) fn is_operation(self) -> bool {
        matches!(
            self,
            Self::Deposit | Self::Refund | Self::Reverse | Self::Decline
        )
    }
}
