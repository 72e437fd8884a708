//! The language of the busy page, which is the payment's (C8). A refusal must cost next to
//! nothing, so each link is looked up once, and lookups take a small part of the time.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use satim::Language;
use satim_payments::Payments;
use tokio::time::{Instant, sleep};

use crate::web::http::Gate;

const REMEMBERED_LINKS: usize = 20_000;
const WAITING_LOOKUPS: usize = 256;
const REST_PER_WORK: u32 = 4;

pub(in crate::web::checkout) struct Languages {
    by_token: Mutex<HashMap<String, Language>>,
    lookups: Gate,
}

impl Languages {
    pub(in crate::web::checkout) fn new() -> Self {
        Self {
            by_token: Mutex::default(),
            lookups: Gate::new(WAITING_LOOKUPS, 1),
        }
    }

    pub(super) fn of(&self, token: &str) -> Option<Language> {
        self.by_token().get(token).copied()
    }

    pub(super) async fn learn(&self, payments: &Payments, token: &str) {
        if self.of(token).is_some() {
            return;
        }
        let turn = self.lookups.enter().await;
        if turn.is_none() || self.of(token).is_some() {
            return;
        }
        let began = Instant::now();
        if let Ok(payment) = payments.get_by_checkout_token(token).await {
            let mut by_token = self.by_token();
            if by_token.len() >= REMEMBERED_LINKS {
                by_token.clear();
            }
            by_token.insert(token.to_owned(), payment.language);
        }
        sleep(began.elapsed() * REST_PER_WORK).await;
    }

    fn by_token(&self) -> MutexGuard<'_, HashMap<String, Language>> {
        self.by_token.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
