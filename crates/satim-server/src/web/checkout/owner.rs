//! What is remembered of a token: whose it is, and the language of its busy page.
//!
//! Only the token tells whose page a customer has opened, so a link works on every address.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::HeaderMap;
use axum::http::header::HOST;
use axum::http::uri::Authority;
use satim::Language;
use tokio::time::{Instant, sleep};

use super::Checkout;
use super::token::Token;
use crate::service::{Merchant, Service};
use crate::web::http::Gate;

const REMEMBERED_TOKENS: usize = 20_000;
const WAITING_LANGUAGE_LOOKUPS: usize = 256;
const REST_PER_WORK: u32 = 4;

pub(super) struct KnownTokens {
    facts: Mutex<HashMap<Token, Facts>>,
    /// A lookup comes before the request has a place in its share, so it has a bound of its own.
    owner_lookups: Gate,
    language_lookups: Gate,
}

/// Each is learnt when it is first needed.
#[derive(Default)]
struct Facts {
    owner: Option<String>,
    language: Option<Language>,
}

pub(super) enum Owner {
    Merchant(Arc<Merchant>),
    Nobody,
    /// There was no room to look.
    Unknown,
}

impl KnownTokens {
    pub(super) fn new(connections: usize, cores: usize) -> Self {
        Self {
            facts: Mutex::default(),
            owner_lookups: Gate::new(connections / 8, 2 * cores),
            language_lookups: Gate::new(WAITING_LANGUAGE_LOOKUPS, 1),
        }
    }

    pub(super) async fn owner(&self, service: &Service, token: &Token) -> anyhow::Result<Owner> {
        let home = service.home();
        if home.gateway.is_some() && !service.listing().has_stored() {
            return Ok(Owner::Merchant(home));
        }
        let remembered = self.facts().get(token).and_then(|it| it.owner.clone());
        let name = match remembered {
            Some(name) => name,
            None => {
                let Some(_turn) = self.owner_lookups.enter().await else {
                    return Ok(Owner::Unknown);
                };
                let Some(name) = token.owner(&service.database).await? else {
                    return Ok(Owner::Nobody);
                };
                // Another instance may have added the merchant a moment ago.
                if service.listing().get(&name).is_none() {
                    service.merchant(&name).await?;
                }
                self.remember(token, |facts| facts.owner = Some(name.clone()));
                name
            }
        };
        let merchant = service.listed_merchant(&name).await?;
        Ok(merchant.map_or(Owner::Nobody, Owner::Merchant))
    }

    pub(super) fn language(&self, token: &Token) -> Option<Language> {
        self.facts().get(token)?.language
    }

    /// The busy page keeps the payment's language (C8). A refusal must cost next to nothing, so
    /// each token is looked up once, and lookups take a small part of the time.
    pub(super) async fn learn_language(&self, checkout: &Checkout, token: &Token) {
        if self.language(token).is_some() {
            return;
        }
        let turn = self.language_lookups.enter().await;
        if turn.is_none() || self.language(token).is_some() {
            return;
        }
        let began = Instant::now();
        if let Ok(language) = token.language(checkout).await {
            self.remember(token, |facts| facts.language = Some(language));
        }
        sleep(began.elapsed() * REST_PER_WORK).await;
    }

    fn remember(&self, token: &Token, learn: impl FnOnce(&mut Facts)) {
        let mut facts = self.facts();
        if facts.len() >= REMEMBERED_TOKENS {
            facts.clear();
        }
        learn(facts.entry(token.clone()).or_default());
    }

    fn facts(&self) -> MutexGuard<'_, HashMap<Token, Facts>> {
        self.facts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The merchant whose own address the browser asked for, or else the home merchant. It chooses a
/// page's look, and never what may be seen.
pub(super) async fn of_host(service: &Service, headers: &HeaderMap) -> Arc<Merchant> {
    let address = headers
        .get(HOST)
        .and_then(|it| Authority::try_from(it.as_bytes()).ok());
    let host = address.map(|it| it.host().to_ascii_lowercase());
    let listing = service.listing();
    let name = host.and_then(|host| listing.at_host(&host));
    let merchant = service
        .listed_merchant(name.unwrap_or(service.name()))
        .await;
    merchant.ok().flatten().unwrap_or_else(|| service.home())
}
