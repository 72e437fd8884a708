use jiff::Timestamp;
use satim::{Amount, Balance};
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray, VariantNames};

use super::{AttemptId, Funds, OperationId, stable_names};

/// What an operation does to the money.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum OperationKind {
    /// Gives taken money back.
    Refund,
    /// Takes held money.
    Capture,
    /// Releases held money.
    Reverse,
}

stable_names!(pub OperationKind, "kind");

/// What is known of an operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum OperationStatus {
    /// Not yet sent, or not yet answered.
    Pending,
    /// The money moved.
    Succeeded,
    /// The money did not move. Asking again takes a new idempotency key.
    Failed,
    /// It may have reached the gateway. It is never sent again; readings or a person settle it.
    Unknown,
}

stable_names!(pub OperationStatus, "status");

/// Where an operation is in the journal (P8, P9).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Step {
    /// It has provably never left. The only step that leads to `Sending`.
    Queued,
    /// Committed before the request leaves.
    Sending,
    /// The gateway said yes, and no read has shown it yet.
    Accepted,
    /// The gateway said no, and no read has borne that out yet.
    Refused,
    Unknown,
    Succeeded,
    Failed,
}

stable_names!(pub(crate) Step, "step");

impl Step {
    /// For a copy that is read from an event, which never reaches the rules.
    fn not_told() -> Self {
        Self::Unknown
    }

    pub(crate) fn status(self) -> OperationStatus {
        match self {
            Self::Queued | Self::Sending | Self::Refused => OperationStatus::Pending,
            Self::Accepted | Self::Succeeded => OperationStatus::Succeeded,
            Self::Unknown => OperationStatus::Unknown,
            Self::Failed => OperationStatus::Failed,
        }
    }

    /// Whether the outcome is still to be learnt. At most one operation is open (P8).
    pub(crate) fn is_open(self) -> bool {
        matches!(
            self.status(),
            OperationStatus::Pending | OperationStatus::Unknown
        )
    }

    /// Whether nothing more will happen to it.
    pub(crate) fn is_final(self) -> bool {
        matches!(self, Self::Succeeded | Self::Failed)
    }
}

/// A refund, a capture or a reversal. It is sent to the gateway at most once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct Operation {
    /// Our name for it.
    pub id: OperationId,
    /// What it does.
    pub kind: OperationKind,
    /// How much it moves.
    pub amount: Amount,
    /// What is known of it.
    pub status: OperationStatus,
    /// Why it failed or is unknown.
    pub message: Option<String>,
    /// Why the shop asked for it. It is always null in an event, because it may name a person.
    #[serde(default)]
    pub reason: Option<String>,
    /// The attempt whose money it moves.
    pub attempt_id: AttemptId,
    /// When it was asked for.
    pub created_at: Timestamp,
    #[serde(skip, default = "Step::not_told")]
    pub(crate) step: Step,
    /// The amount as the caller sent it; none means "all".
    #[serde(skip)]
    pub(crate) requested: Option<Amount>,
    /// The last moment at which it is known to have been on its way.
    #[serde(skip)]
    pub(crate) sent_at: Option<Timestamp>,
    /// The money just before it left. Gone once a reading can no longer be put down to it.
    #[serde(skip)]
    pub(crate) funds_before: Option<Funds>,
    /// It was settled without the gateway's word, so the request may still land.
    #[serde(skip)]
    pub(crate) may_land: bool,
    /// The gateway answered with a code that may mean "system error" (P9).
    #[serde(skip)]
    pub(crate) met_an_error: bool,
    /// What the caller believed was left. With any other balance it is not sent (P14).
    #[serde(skip)]
    pub(crate) expected_balance: Option<Balance>,
    /// How many of each of the payment's items it gives back, if it was asked for in that way.
    #[serde(skip)]
    pub(crate) lines: Vec<u32>,
}
