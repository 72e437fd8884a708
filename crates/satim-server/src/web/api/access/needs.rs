//! What a route asks of a key, as the type of its [`Caller`](super::Caller).

use crate::service::keys::Scope;

pub(crate) trait Need: Send {
    /// The key must have at least one of these.
    const ONE_OF: &[Scope];
    /// It waits for nothing but the database, so a merchant's requests of this kind take turns.
    const ONLY_READS: bool = false;
    /// While the database does not answer, a key is taken to be as it was last read.
    const OUTLIVES_AN_OUTAGE: bool = false;
}

pub(crate) enum AnyScope {}
pub(crate) enum Read {}
pub(crate) enum Payments {}
pub(crate) enum Refunds {}
/// The handler asks for the right one, once it has seen the payment.
pub(crate) enum PaymentsOrRefunds {}
pub(crate) enum Webhooks {}
pub(crate) enum Metrics {}

impl Need for AnyScope {
    const ONE_OF: &[Scope] = &Scope::ALL;
}

impl Need for Read {
    const ONE_OF: &[Scope] = &[Scope::Read];
    const ONLY_READS: bool = true;
}

impl Need for Payments {
    const ONE_OF: &[Scope] = &[Scope::Payments];
}

impl Need for Refunds {
    const ONE_OF: &[Scope] = &[Scope::Refunds];
}

impl Need for PaymentsOrRefunds {
    const ONE_OF: &[Scope] = &[Scope::Payments, Scope::Refunds];
}

impl Need for Webhooks {
    const ONE_OF: &[Scope] = &[Scope::Webhooks];
}

impl Need for Metrics {
    const ONE_OF: &[Scope] = &[Scope::Metrics];
    const ONLY_READS: bool = true;
    // Prometheus must be able to learn that the database is down.
    const OUTLIVES_AN_OUTAGE: bool = true;
}
