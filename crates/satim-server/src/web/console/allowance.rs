//! What the owners of one merchant may ask of the service. Each merchant has its own allowance, so
//! none can use up another's.

use std::collections::HashMap;
use std::num::NonZeroU32;
use std::sync::{Arc, Mutex, PoisonError};

use governor::{DefaultDirectRateLimiter, Quota, RateLimiter};

use crate::web::http::Gate;

/// Each makes about seven calls to the gateway.
const CHECKS_PER_MINUTE: NonZeroU32 = NonZeroU32::new(6).expect("not zero");
const UPLOADS_AT_ONCE: usize = 2;
const MAX_WAITING_UPLOADS: usize = 4;

#[derive(Default)]
pub(super) struct Allowances(Mutex<HashMap<String, Arc<Allowance>>>);

pub(super) struct Allowance {
    pub uploads: Gate,
    /// One large workbook is made at a time.
    pub workbook: tokio::sync::Mutex<()>,
    pub checks: DefaultDirectRateLimiter,
}

impl Allowances {
    /// Ask only for a merchant that exists: nothing is ever forgotten.
    pub(super) fn of(&self, merchant: &str) -> Arc<Allowance> {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let allowance = known.entry(merchant.into()).or_insert_with(|| {
            Arc::new(Allowance {
                uploads: Gate::new(MAX_WAITING_UPLOADS, UPLOADS_AT_ONCE),
                workbook: tokio::sync::Mutex::default(),
                checks: RateLimiter::direct(Quota::per_minute(CHECKS_PER_MINUTE)),
            })
        });
        Arc::clone(allowance)
    }
}
