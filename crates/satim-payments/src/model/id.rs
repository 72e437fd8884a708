use std::{fmt, str::FromStr};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::Error;

const ID_DIGITS: usize = 32;

macro_rules! id_type {
    ($(#[$meta:meta])* $name:ident, $prefix:literal, $noun:literal) => {
        $(#[$meta])*
        #[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(try_from = "String")]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        pub struct $name(String);

        impl $name {
            /// The id as text.
            pub fn as_str(&self) -> &str {
                &self.0
            }

            fn from_digits(digits: &str) -> Self {
                Self([$prefix, digits].concat())
            }
        }

        impl FromStr for $name {
            type Err = Error;

            /// Text of another shape fails as "not found", since nothing can have that id.
            fn from_str(text: &str) -> Result<Self, Error> {
                text.trim()
                    .strip_prefix($prefix)
                    .filter(|digits| digits.len() == ID_DIGITS)
                    .filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
                    .map(Self::from_digits)
                    .ok_or_else(|| Error::not_found($noun))
            }
        }

        impl TryFrom<String> for $name {
            type Error = Error;

            fn try_from(text: String) -> Result<Self, Error> {
                text.parse()
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(&self.0)
            }
        }
    };
}

id_type!(
    /// Names a payment: `pay_` and 32 hex digits. Ids sort in the order of creation.
    PaymentId, "pay_", "payment"
);
id_type!(
    /// Names an attempt: `att_` and 32 hex digits.
    AttemptId, "att_", "attempt"
);
id_type!(
    /// Names an operation: `op_` and 32 hex digits.
    OperationId, "op_", "operation"
);
id_type!(
    /// Names a review: `rev_` and 32 hex digits.
    ReviewId, "rev_", "review"
);
id_type!(
    /// Names a movement: `mov_` and 32 hex digits. Ids sort in the order of the journal.
    MovementId, "mov_", "movement"
);

id_type!(
    /// Names a customer: `cus_` and 32 hex digits.
    CustomerId, "cus_", "customer"
);
id_type!(
    /// Names a permanent link: `link_` and 32 hex digits.
    LinkId, "link_", "link"
);
id_type!(
    /// Names a bill: `bill_` and 32 hex digits.
    BillId, "bill_", "bill"
);

macro_rules! in_order_of_creation {
    ($($name:ident),+) => {
        $(impl $name {
            /// A new id, which sorts after those of earlier times.
            #[doc(hidden)]
            pub fn new(created_at: Timestamp) -> Self {
                Self::from_digits(&(time_digits(created_at) + &random_hex::<8>()))
            }
        })+
    };
}

in_order_of_creation!(CustomerId, LinkId, BillId);

impl PaymentId {
    pub(crate) fn new(created_at: Timestamp) -> Self {
        Self::from_digits(&(time_digits(created_at) + &random_hex::<8>()))
    }

    /// The id's 32 hex digits.
    pub(crate) fn digits(&self) -> &str {
        &self.0[self.0.len() - ID_DIGITS..]
    }

    pub(crate) fn created_at(&self) -> Option<Timestamp> {
        let microseconds = i64::from_str_radix(&self.digits()[..ID_DIGITS / 2], 16);
        Timestamp::from_microsecond(microseconds.ok()?).ok()
    }

    /// Sorts before every payment created at `time` or later, so a period is a range of ids.
    pub(crate) fn first_at(time: Timestamp) -> Self {
        Self::from_digits(&format!("{:0<ID_DIGITS$}", time_digits(time)))
    }
}

impl AttemptId {
    pub(crate) fn of(payment: &PaymentId, order_number: &str) -> Self {
        Self::from_digits(&digest(&[payment.as_str(), order_number]))
    }
}

impl OperationId {
    /// The same key always names the same operation, also after a restore (P8).
    pub(crate) fn for_key(payment: &PaymentId, idempotency_key: &str) -> Self {
        Self::from_digits(&digest(&[payment.as_str(), "key", idempotency_key]))
    }

    /// For an operation that no caller's key names: a cancellation's, or a review's.
    pub(crate) fn at_position(payment: &PaymentId, position: usize) -> Self {
        Self::from_digits(&digest(&[
            payment.as_str(),
            "position",
            &position.to_string(),
        ]))
    }
}

impl MovementId {
    /// `rank` orders the movements that one attempt has at one instant.
    pub(crate) fn of(at: Timestamp, attempt: &AttemptId, rank: u16) -> Self {
        let attempt = &attempt.0[attempt.0.len() - 12..];
        Self::from_digits(&format!("{}{attempt}{rank:04x}", time_digits(at)))
    }

    /// Sorts before every movement of `time` or later, so a period is a range of ids.
    #[doc(hidden)]
    pub fn first_at(time: Timestamp) -> Self {
        Self::from_digits(&format!("{:0<ID_DIGITS$}", time_digits(time)))
    }
}

impl ReviewId {
    /// A review is unique per subject, reason and evidence (P6).
    pub(crate) fn of(subject: &str, reason: &str, evidence: &str) -> Self {
        Self::from_digits(&digest(&[subject, reason, evidence]))
    }
}

fn time_digits(time: Timestamp) -> String {
    format!("{:016x}", time.as_microsecond().max(0))
}

pub(crate) fn random_hex<const BYTES: usize>() -> String {
    hex::encode(rand::random::<[u8; BYTES]>())
}

/// 32 hex digits that depend on `parts` alone, derived as an event's id is.
fn digest(parts: &[&str]) -> String {
    satim_inbox::event_id(parts).replace("evt_", "")
}
