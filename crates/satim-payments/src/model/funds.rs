use satim::Balance;
use serde::{Deserialize, Serialize};

/// The money on one order, as far as believed readings have shown it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub(crate) enum Funds {
    None,
    Held,
    Taken {
        captured: Balance,
        remaining: Balance,
    },
    /// Held or taken, then reversed.
    Released,
}

impl Funds {
    /// For a copy that is read from an event, which never reaches the rules.
    pub(super) fn not_told() -> Self {
        Self::None
    }

    /// Money only moves forward: held, taken, then refunded or reversed (P7).
    pub(crate) fn can_become(self, next: Self) -> bool {
        match (self, next) {
            (Self::None, _) => true,
            (Self::Held, next) => next != Self::None,
            (
                Self::Taken {
                    captured,
                    remaining,
                },
                Self::Taken {
                    captured: still_captured,
                    remaining: left,
                },
            ) => still_captured == captured && left <= remaining,
            (
                Self::Taken {
                    captured,
                    remaining,
                },
                Self::Released,
            ) => remaining == captured,
            (Self::Released, Self::Released) => true,
            (Self::Taken { .. } | Self::Released, _) => false,
        }
    }

    /// Whether `next` gives another figure for what was taken.
    pub(crate) fn is_restated_by(self, next: Self) -> bool {
        matches!((self, next), (Self::Taken { captured, .. }, Self::Taken { captured: restated, .. }) if captured != restated)
    }

    /// What a refund could still give back.
    pub(crate) fn remaining(self) -> Balance {
        match self {
            Self::Taken { remaining, .. } => remaining,
            Self::None | Self::Held | Self::Released => Balance::ZERO,
        }
    }

    /// Whether any of the customer's money is still held or taken.
    pub(crate) fn is_outstanding(self) -> bool {
        self == Self::Held || self.remaining() > Balance::ZERO
    }

    /// What was refunded between `earlier` and this.
    pub(crate) fn refunded_since(self, earlier: Self) -> Balance {
        self.refunded().saturating_sub(earlier.refunded())
    }

    pub(crate) fn refunded(self) -> Balance {
        match self {
            Self::Taken {
                captured,
                remaining,
            } => captured.saturating_sub(remaining),
            Self::None | Self::Held | Self::Released => Balance::ZERO,
        }
    }
}
