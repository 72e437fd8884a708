use std::fmt;
use std::time::Duration;

use serde::{Serialize, Serializer};

use crate::Endpoint;

/// Something that goes wrong with a call. The call is not applied, unless the variant says so.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// This HTTP status, with a proxy's error page. A number that is no status gives 500.
    Http(u16),
    /// HTTP 200 with a maintenance page.
    Html,
    /// HTTP 200 with no body.
    Empty,
    /// HTTP 200 with 2 MiB of JSON, whose length is not announced.
    Oversized,
    /// No answer, for as long as the caller waits. With no socket, the reply breaks at once.
    Hang,
    /// The call is **applied**, and the connection breaks.
    LoseReply,
    /// The connection breaks, and the call is **applied** after this much of the simulator's time.
    ApplyLate(Duration),
    /// A refusal with this gateway error code.
    ErrorCode(u32),
    /// The call waits for [`release`](crate::Simulator::release), which **applies** it even if the
    /// caller has gone.
    HoldBefore,
    /// The call is **applied**, and its reply waits for [`release`](crate::Simulator::release).
    HoldAfter,
    /// The call is **applied**, and answered with this gateway error code.
    ApplyThenError(u32),
    /// This gateway error code, and the call is **applied** after this much of the simulator's time.
    ErrorThenApply(u32, Duration),
    /// This gateway error code, beside the order as it stands. An acknowledgement does not count.
    ErrorWithOrder(u32),
}

/// Its name in the control routes and in the ledger.
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Http(status) => write!(f, "http_{status}"),
            Self::ErrorCode(code) => write!(f, "error_{code}"),
            Self::ApplyThenError(code) => write!(f, "apply_then_error_{code}"),
            Self::ErrorThenApply(code, _) => write!(f, "apply_late_error_{code}"),
            Self::ErrorWithOrder(code) => write!(f, "order_with_error_{code}"),
            Self::Html => f.write_str("html"),
            Self::Empty => f.write_str("empty"),
            Self::Oversized => f.write_str("oversized"),
            Self::Hang => f.write_str("hang"),
            Self::LoseReply => f.write_str("lose_reply"),
            Self::ApplyLate(_) => f.write_str("apply_late"),
            Self::HoldBefore => f.write_str("hold_before"),
            Self::HoldAfter => f.write_str("hold_after"),
        }
    }
}

impl Serialize for Fault {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(self)
    }
}

/// The calls that a fault meets. An [`Endpoint`] converts into one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Every endpoint: the gateway is down.
    Any,
    /// One endpoint.
    Only(Endpoint),
}

impl From<Endpoint> for Target {
    fn from(endpoint: Endpoint) -> Self {
        Self::Only(endpoint)
    }
}
