//! What a person is told of, and how soon.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

/// Longer than a round, so that an instance that still sees the trouble has its say.
const SHORT_CALM: SignedDuration = SignedDuration::from_secs(10);

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[derive(strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Trouble {
    Credentials,
    Gateway,
    Registrations,
    Recovery,
    Reviews,
    Operations,
    Unreadable,
    Webhooks,
    Dead,
    Backups,
    Secrets,
}

/// What a round saw of one trouble.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Sight {
    Present(Extent),
    Absent,
    /// It did not look, or could not tell.
    Unknown,
}

/// How far a trouble goes. A rise of either part is news.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Extent {
    /// 0 for a trouble that is not counted.
    pub count: u64,
    pub newest: Option<Timestamp>,
}

impl Sight {
    pub(super) fn of(is_present: bool) -> Self {
        Self::counted(is_present.then(Extent::default))
    }

    pub(super) fn counted(extent: Option<Extent>) -> Self {
        extent.map_or(Self::Absent, Self::Present)
    }
}

impl Extent {
    pub(super) fn exceeds(self, other: Self) -> bool {
        self.count > other.count || self.newest > other.newest
    }
}

impl Trouble {
    /// How long it must have been seen. Operations, webhooks and registrations are only seen once
    /// they are as old as `patience`.
    pub(super) fn wait(self, patience: SignedDuration) -> SignedDuration {
        match self {
            Self::Gateway | Self::Recovery => patience,
            // After an outage, each order waits for its next read.
            Self::Unreadable => patience * 5,
            _ => SignedDuration::ZERO,
        }
    }

    /// How long it must have been gone to be over.
    pub(super) fn calm(self, patience: SignedDuration) -> SignedDuration {
        match self {
            Self::Gateway | Self::Unreadable | Self::Webhooks => patience,
            Self::Reviews | Self::Operations | Self::Dead | Self::Recovery => SignedDuration::ZERO,
            Self::Credentials | Self::Registrations | Self::Backups | Self::Secrets => {
                patience.min(SHORT_CALM)
            }
        }
    }
}
