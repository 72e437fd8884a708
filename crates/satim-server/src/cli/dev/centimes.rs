//! `dev` takes centimes, and by default a real service does not. It says so for each such payment.

use std::collections::HashSet;
use std::time::Duration;

use jiff::Timestamp;
use satim_payments::{Filter, Payment, Payments};

use super::{POLL_INTERVAL, list_all};

/// A payment gets its time before it is stored, so each look overlaps the last by this much.
const OVERLAP: Duration = Duration::from_secs(5);

/// Creating a payment makes no event, so this looks at the payments themselves.
pub(super) fn watch(payments: Payments, earlier: &[Payment]) -> impl Future<Output = ()> + use<> {
    let earlier = earlier.iter().filter(|payment| has_centimes(payment));
    let mut known: HashSet<_> = earlier.map(|payment| payment.id.clone()).collect();
    let mut recent = Filter::default();
    recent.created_from = Some(Timestamp::now());
    async move {
        loop {
            tokio::time::sleep(POLL_INTERVAL).await;
            let looked_at = Timestamp::now();
            let Ok(found) = list_all(&payments, &recent).await else {
                continue;
            };
            recent.created_from = Some(looked_at - OVERLAP);
            for payment in found.into_iter().filter(has_centimes) {
                if known.insert(payment.id) {
                    tracing::warn!(
                        "{} is for {} {}. `dev` takes centimes, but a real service refuses them \
                         with 422, unless its settings have gateway.allow_centimes = true",
                        payment.reference,
                        payment.amount,
                        payment.currency,
                    );
                }
            }
        }
    }
}

fn has_centimes(payment: &Payment) -> bool {
    !payment.amount.centimes().is_multiple_of(100)
}
