//! What the stores of all the apps on one pool have in common.
//!
//! A payment waits for about seven commits in a row, so ten busy apps are only as quick as one if
//! they share those commits. An id names a payment only together with its app (J2).

use std::sync::atomic::AtomicBool;

use satim_inbox::GroupCommit;

use super::change::Change;
use super::create::Creation;
use super::watchers::Watchers;
use crate::model::PaymentId;

/// An app, and the id of one of its payments.
pub(super) type Key<'a> = (&'a str, &'a PaymentId);

#[derive(Debug, Default)]
pub(super) struct Commons {
    pub is_migrated: AtomicBool,
    pub creations: GroupCommit<Creation>,
    pub changes: GroupCommit<Change>,
    pub account_changes: GroupCommit<Change>,
    pub watchers: Watchers,
}
