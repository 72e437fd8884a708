//! Whose link a customer has opened. Only the token tells, so a link works on every address.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use axum::http::HeaderMap;
use axum::http::header::HOST;
use axum::http::uri::Authority;

use crate::service::{Merchant, Service};
use crate::web::http::Gate;

const REMEMBERED_LINKS: usize = 20_000;

pub(super) struct Owners {
    by_token: Mutex<HashMap<String, String>>,
    /// A lookup comes before the request has a place in its share, so it has a bound of its own.
    lookups: Gate,
}

pub(super) enum Owner {
    Merchant(Arc<Merchant>),
    Nobody,
    /// There was no room to look.
    Unknown,
}

impl Owners {
    pub(super) fn new(connections: usize, cores: usize) -> Self {
        Self {
            by_token: Mutex::default(),
            lookups: Gate::new(connections / 8, 2 * cores),
        }
    }

    pub(super) async fn of(&self, service: &Service, token: &str) -> anyhow::Result<Owner> {
        let home = service.home();
        if home.gateway.is_some() && !service.listing().has_stored() {
            return Ok(Owner::Merchant(home));
        }
        let remembered = self.by_token().get(token).cloned();
        let name = match remembered {
            Some(name) => name,
            None => {
                let Some(_turn) = self.lookups.enter().await else {
                    return Ok(Owner::Unknown);
                };
                let name = satim_payments::app_of_checkout_token(&service.database, token);
                let Some(name) = name.await? else {
                    return Ok(Owner::Nobody);
                };
                // Another instance may have added the merchant a moment ago.
                if service.listing().get(&name).is_none() {
                    service.merchant(&name).await?;
                }
                self.remember(token, name)
            }
        };
        let merchant = service.listed_merchant(&name).await?;
        Ok(merchant.map_or(Owner::Nobody, Owner::Merchant))
    }

    fn remember(&self, token: &str, name: String) -> String {
        let mut by_token = self.by_token();
        if by_token.len() >= REMEMBERED_LINKS {
            by_token.clear();
        }
        by_token.insert(token.into(), name.clone());
        name
    }

    fn by_token(&self) -> MutexGuard<'_, HashMap<String, String>> {
        self.by_token.lock().unwrap_or_else(PoisonError::into_inner)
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
