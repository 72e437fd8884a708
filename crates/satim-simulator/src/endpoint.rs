use std::fmt;

use serde::{Serialize, Serializer};

/// A call of the gateway's API.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Endpoint {
    /// `register.do`
    Register,
    /// `registerPreAuth.do`
    RegisterPreAuth,
    /// `public/acknowledgeTransaction.do`
    Acknowledge,
    /// `confirmOrder.do`, the acknowledgement of the older platform.
    ConfirmOrder,
    /// `getOrderStatus.do`
    Status,
    /// `getOrderStatusExtended.do`
    StatusExtended,
    /// `deposit.do`
    Deposit,
    /// `refund.do`
    Refund,
    /// `reverse.do`
    Reverse,
    /// `decline.do`
    Decline,
}

impl Endpoint {
    /// Every endpoint.
    pub const ALL: &[Self] = &[
        Self::Register,
        Self::RegisterPreAuth,
        Self::Acknowledge,
        Self::ConfirmOrder,
        Self::Status,
        Self::StatusExtended,
        Self::Deposit,
        Self::Refund,
        Self::Reverse,
        Self::Decline,
    ];

    /// Its path below the base URL, such as `refund.do`.
    pub fn path(self) -> &'static str {
        match self {
            Self::Register => "register.do",
            Self::RegisterPreAuth => "registerPreAuth.do",
            Self::Acknowledge => "public/acknowledgeTransaction.do",
            Self::ConfirmOrder => "confirmOrder.do",
            Self::Status => "getOrderStatus.do",
            Self::StatusExtended => "getOrderStatusExtended.do",
            Self::Deposit => "deposit.do",
            Self::Refund => "refund.do",
            Self::Reverse => "reverse.do",
            Self::Decline => "decline.do",
        }
    }

    /// SATIM documents these three; a terminal may have no other.
    pub(crate) fn is_documented(self) -> bool {
        matches!(self, Self::Register | Self::Acknowledge | Self::Refund)
    }
}

impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.path())
    }
}

impl Serialize for Endpoint {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}
