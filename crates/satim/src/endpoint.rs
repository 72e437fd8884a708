use strum::{Display, VariantArray, VariantNames};

use crate::text::stable_names;

/// A call of the gateway's API. As text it is the path under the base URL, such as `refund.do`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
pub enum Endpoint {
    /// Creates an order.
    #[strum(serialize = "register.do")]
    Register,
    /// Creates an order that only holds the money.
    #[strum(serialize = "registerPreAuth.do")]
    RegisterPreAuth,
    /// Reads an order, and tells the gateway that the merchant has seen it.
    #[strum(serialize = "public/acknowledgeTransaction.do")]
    Acknowledge,
    /// Reads an order.
    #[strum(serialize = "getOrderStatus.do")]
    Status,
    /// Reads an order in more detail.
    #[strum(serialize = "getOrderStatusExtended.do")]
    StatusExtended,
    /// Captures held money.
    #[strum(serialize = "deposit.do")]
    Deposit,
    /// Gives captured money back.
    #[strum(serialize = "refund.do")]
    Refund,
    /// Voids a payment or a hold.
    #[strum(serialize = "reverse.do")]
    Reverse,
    /// Closes an unpaid order.
    #[strum(serialize = "decline.do")]
    Decline,
}

stable_names!(Endpoint, "endpoint");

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
