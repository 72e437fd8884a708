use jiff::Timestamp;
use serde::{Serialize, Serializer};

use crate::{Call, Endpoint};

/// The truth about an order at one moment, whatever the gateway's replies say. Amounts are in
/// centimes.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Order {
    /// The gateway's id.
    pub id: String,
    /// The name of the login that registered it.
    pub login: String,
    /// The merchant's number.
    pub order_number: String,
    /// Where it stands.
    pub status: Status,
    /// The `actionCode` of the customer's last try.
    pub action_code: i32,
    /// What was asked for.
    pub amount: u64,
    /// The numeric currency code, such as `012`.
    pub currency: String,
    /// Whether it was registered as a hold.
    pub pre_auth: bool,
    /// What was taken from the customer, refunds aside. A reversal sets it back to 0.
    pub captured: u64,
    /// What has been given back by refunds.
    pub refunded: u64,
    /// What the merchant still has.
    pub remaining: u64,
    /// Whether an acknowledgement has counted.
    pub acknowledged: bool,
    /// When a card was accepted, if ever. A reversal leaves it.
    pub paid_at: Option<Timestamp>,
    /// When its card page closes.
    pub expires_at: Timestamp,
    /// Its card page.
    pub form_url: String,
    /// Every call that named it, oldest first, its registration included.
    pub calls: Vec<Call>,
}

impl Order {
    /// Its calls to one endpoint, applied or not.
    pub fn calls_to(&self, endpoint: Endpoint) -> Vec<&Call> {
        self.calls
            .iter()
            .filter(|call| call.endpoint == endpoint)
            .collect()
    }
}

/// Where an order stands. In JSON it is the gateway's number.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Status {
    /// 0: nobody has tried to pay.
    Registered = 0,
    /// 1: the amount is held on the card.
    Held = 1,
    /// 2: the money is captured.
    Paid = 2,
    /// 3: the payment or the hold was undone.
    Reversed = 3,
    /// 4: some or all of the money was given back.
    Refunded = 4,
    /// 5: 3-D Secure has begun.
    Authenticating = 5,
    /// 6: refused, cancelled or timed out.
    Declined = 6,
}

impl Status {
    /// The gateway's `OrderStatus`.
    pub fn code(self) -> i32 {
        self as i32
    }
}

impl Serialize for Status {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_i32(self.code())
    }
}
