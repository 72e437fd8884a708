use jiff::Timestamp;
use satim_inbox::JobId;
use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray, VariantNames};

use super::stable_names;

/// What a line of a timeline is about, and so what its `state` holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
#[derive(Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
pub enum EntryKind {
    /// `created`, `changed`, `renewed`, `erased`, or `rebuilt` from an order that was found at the gateway.
    Payment,
    /// `started`, `registered`, `abandoned`, `found` at the gateway, or `closed` there by us.
    Attempt,
    /// The order's state, whenever the gateway's answer changed; or `not_found`.
    Reading,
    /// `queued`, `sending`, `accepted`, `refused`, `unknown`, `succeeded` or `failed`.
    Operation,
    /// The review's reason.
    ReviewOpened,
    /// The resolution.
    ReviewClosed,
    /// The event's type.
    Event,
    /// `delivered` or `failed`, for each try to hand an event over.
    Delivery,
}

stable_names!(pub EntryKind, "kind");

/// One line of a payment's timeline.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct TimelineEntry {
    /// When it happened.
    pub at: Timestamp,
    /// What it is about.
    pub kind: EntryKind,
    /// The id of the payment, attempt, operation, review or event.
    pub subject: String,
    /// What happened, as a stable word, which depends on `kind`.
    pub state: String,
    /// Who asked for it, if anybody did. In the service, that is `api`, an operator, or the user
    /// of a command.
    pub actor: Option<String>,
    /// Figures or a note, for a person to read.
    pub detail: Option<String>,
    /// The job that made the try, for a delivery. It is not in the JSON.
    #[serde(skip)]
    pub job: Option<JobId>,
}
