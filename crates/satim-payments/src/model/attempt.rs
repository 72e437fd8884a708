use jiff::Timestamp;
use satim::{OrderId, OrderNumber, OrderState, RefusalCause};
use serde::{Deserialize, Serialize};

use super::{AttemptId, Evidence, Funds, named_enum};

/// One order at the gateway, made for a payment.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Attempt {
    /// Our name for it.
    pub id: AttemptId,
    /// The gateway's name for it. Missing while it is registered, and for ever if that failed.
    pub order_id: Option<OrderId>,
    /// The random number that we registered it under.
    pub order_number: OrderNumber,
    /// What the last reading that we believed said. A failed registration is `Failed`.
    pub state: OrderState,
    /// Why the card was refused, if it was.
    pub refusal: Option<RefusalCause>,
    /// What to tell the customer, in the payment's language. Fixed by the reading that paid.
    pub message: Option<String>,
    /// The issuer's approval code.
    pub approval_code: Option<String>,
    /// When it was started.
    pub created_at: Timestamp,
    /// When an acknowledgement first saw its money, paid or held.
    pub approved_at: Option<Timestamp>,
    #[serde(skip)]
    pub(crate) form_url: Option<String>,
    /// Whether a click on "pay" may be given this attempt. At most one is live (P2).
    #[serde(skip)]
    pub(crate) live: bool,
    #[serde(skip)]
    pub(crate) standing: Standing,
    #[serde(skip)]
    pub(crate) funds: Funds,
    #[serde(skip)]
    pub(crate) watch: Watch,
    /// Since when every read has failed.
    #[serde(skip)]
    pub(crate) failing_since: Option<Timestamp>,
    /// The database was restored, and this order has not been read since (P11).
    #[serde(skip)]
    pub(crate) restored: bool,
}

named_enum! {
    /// What an attempt's money is to its payment.
    pub(crate) enum Standing in "standing" {
        /// Nothing so far.
        Unclaimed = "unclaimed",
        /// It fits, and the payment counts it.
        Paying = "paying",
        /// It did not fit. Only a person can make it count (P6).
        SetAside = "set_aside",
        /// It did not fit, and a person made it count.
        Accepted = "accepted",
    }
}

impl Standing {
    pub(crate) fn pays(self) -> bool {
        matches!(self, Self::Paying | Self::Accepted)
    }
}

/// How the reading of an attempt is going. Stored as JSON: a new field needs a default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Watch {
    /// When the gateway's page stops taking cards.
    pub page_deadline: Option<Timestamp>,
    /// When a read begun after that deadline and its margin first succeeded (P3).
    pub closed_at: Option<Timestamp>,
    pub next_read_at: Option<Timestamp>,
    /// Hints are counted, so that only a read begun after a hint can serve it (J4).
    pub hints: u64,
    pub hints_served: u64,
    /// What the last reading showed, believed or not.
    pub last_seen: Option<Evidence>,
    /// Since when the readings have made no sense (P7).
    pub doubted_since: Option<Timestamp>,
    pub failure_reported: bool,
    /// Refunds found after a restore, which the journal may have lost (P11).
    pub unjournalled: satim::Balance,
}

impl Attempt {
    /// Whether the registration is still awaited.
    pub(crate) fn is_registering(&self) -> bool {
        self.live && self.order_id.is_none()
    }
}
