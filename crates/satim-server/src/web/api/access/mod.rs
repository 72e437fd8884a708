//! Who is calling, and what they may do.
//!
//! The routes' state is a [`Door`], whose fields only this module can read. So a handler has one way
//! to any data: the [`Caller`] that it asks for, which proves both its merchant and its scope (M2).

pub(crate) mod needs;
mod seats;

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::FromRequestParts;
use axum::http::header::AUTHORIZATION;
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode};
use satim_billing::Billing;
use satim_payments::{CustomerId, Payment, PaymentId, Payments};
use tokio::time::timeout;

use self::needs::Need;
use self::seats::{Seat, Seats};
use crate::service::keys::{Holder, Key, KeyStatus, Scope};
use crate::service::mailing::Mailing;
use crate::service::preferences::Preferences;
use crate::service::webhooks::Webhooks;
use crate::service::{Merchant, Service};
use crate::settings::API_ACTOR;
use crate::web::http::{HeldBytes, MAX_HELD_BODY_BYTES, Problem, max_connections, note_merchant};

/// How long a scrape waits for the database to confirm a key that this instance knows.
const PATIENCE_OF_A_SCRAPE: Duration = Duration::from_secs(2);

/// The state of every route that needs an API key. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Door {
    service: Service,
    seats: Arc<Seats>,
}

/// A request whose key works, and has what `N` needs. Make it a handler's first argument, so that
/// nothing else is read before it.
pub(crate) struct Caller<N> {
    service: Service,
    merchant: Arc<Merchant>,
    /// None for a key of the settings file.
    holder: Option<Arc<Holder>>,
    _seat: Option<Seat>,
    need: PhantomData<N>,
}

impl Door {
    pub(crate) fn new(service: &Service) -> Self {
        Self {
            service: service.clone(),
            // The customers' shares leave a quarter of the connections.
            seats: Arc::new(Seats::new(max_connections() / 4, MAX_HELD_BODY_BYTES / 2)),
        }
    }

    /// None for a key of the settings file, which never touches the database.
    async fn holder_of<N: Need>(&self, key: &str) -> Result<Option<Arc<Holder>>, Problem> {
        let (service, now) = (&self.service, self.service.database.now());
        if service.settings.api_keys.live_at(now).any(|it| it.is(key)) {
            return Ok(None);
        }
        let remembered = N::OUTLIVES_AN_OUTAGE.then(|| service.last_known_holder_of(key));
        let holder = match remembered.flatten() {
            Some(known) => match timeout(PATIENCE_OF_A_SCRAPE, service.holder_of(key)).await {
                Ok(Ok(confirmed)) => confirmed,
                _ => Some(known),
            },
            None => service.holder_of(key).await?,
        };
        let holder = holder.ok_or_else(unknown_key)?;
        match holder.key.status_at(now) {
            KeyStatus::Active => service.note_use(&holder),
            KeyStatus::Expired => return Err(unauthorized("this API key has expired")),
            KeyStatus::Revoked => return Err(unauthorized("this API key has been revoked")),
        }
        Ok(Some(holder))
    }
}

impl<N: Need> FromRequestParts<Door> for Caller<N> {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, door: &Door) -> Result<Self, Problem> {
        let service = &door.service;
        let key = bearer(&parts.headers)
            .ok_or_else(|| unauthorized("send an API key, as `Authorization: Bearer <key>`"))?;
        let holder = door.holder_of::<N>(key).await?;
        ensure_one_of(N::ONE_OF, scopes_of(holder.as_deref()))?;

        let name = holder.as_ref().map_or(service.name(), |it| &it.merchant);
        note_merchant(parts, name);
        let mut seat = None;
        if service.listing().has_stored() {
            let bytes = parts.extensions.get().map_or(0, |HeldBytes(it)| *it);
            seat = Some(door.seats.take(name, bytes, N::ONLY_READS).await?);
        }
        let merchant = service.listed_merchant(name).await?;
        Ok(Self {
            service: service.clone(),
            merchant: merchant.ok_or_else(unknown_key)?,
            holder,
            _seat: seat,
            need: PhantomData,
        })
    }
}

impl<N> Caller<N> {
    pub(super) fn merchant(&self) -> &Merchant {
        &self.merchant
    }

    /// An inbox alone has none.
    pub(super) fn payments(&self) -> Result<&Payments, Problem> {
        let absent = |cause| Problem::new(StatusCode::NOT_FOUND, "not_found", cause);
        self.merchant.payments().map_err(absent)
    }

    /// An inbox alone has none.
    pub(super) fn billing(&self) -> Result<&Billing, Problem> {
        let absent = |cause| Problem::new(StatusCode::NOT_FOUND, "not_found", cause);
        self.merchant.billing().map_err(absent)
    }

    pub(super) fn mailing(&self) -> Result<Mailing<'_>, Problem> {
        Ok(Mailing::new(&self.service, &self.merchant, self.billing()?))
    }

    /// What timelines call this key.
    pub(super) fn actor(&self) -> &str {
        self.holder.as_ref().map_or(API_ACTOR, |it| &it.actor)
    }

    /// None for a key of the settings file.
    pub(super) fn key(&self) -> Option<&Key> {
        self.holder.as_ref().map(|it| &it.key)
    }

    pub(super) fn scopes(&self) -> &[Scope] {
        scopes_of(self.holder.as_deref())
    }

    /// For a route whose scope depends on what it finds.
    pub(super) fn ensure(&self, scope: Scope) -> Result<(), Problem> {
        ensure_one_of(&[scope], self.scopes())
    }
}

impl Caller<needs::Payments> {
    pub(super) async fn erase_payment(&self, id: &PaymentId) -> Result<Payment, Problem> {
        Ok((self
            .service
            .erase_payment(self.billing()?, id, self.actor()))
        .await?)
    }

    pub(super) async fn erase_customer(&self, id: &CustomerId) -> Result<(), Problem> {
        Ok((self
            .service
            .erase_customer(self.billing()?, id, self.actor()))
        .await?)
    }

    pub(super) async fn change_preferences(
        &self,
        edit: impl FnOnce(&mut Preferences),
    ) -> anyhow::Result<Preferences> {
        (self
            .service
            .change_preferences(&self.merchant, self.actor(), edit))
        .await
    }
}

impl Caller<needs::Webhooks> {
    pub(super) fn webhooks(&self) -> Webhooks<'_> {
        Webhooks::new(&self.service, &self.merchant, self.actor())
    }
}

impl Caller<needs::Metrics> {
    /// Only the home merchant's key sees the process, and the other merchants.
    pub(crate) async fn metrics(
        &self,
        takes_writes: impl Future<Output = bool>,
    ) -> Result<String, Problem> {
        Ok(match self.merchant.is_home {
            true => self.service.all_metrics(takes_writes).await,
            false => self.merchant.own_metrics().await?,
        })
    }
}

fn scopes_of(holder: Option<&Holder>) -> &[Scope] {
    holder.map_or(&Scope::ALL, |it| &it.key.scopes)
}

fn ensure_one_of(needed: &[Scope], held: &[Scope]) -> Result<(), Problem> {
    if needed.iter().any(|scope| held.contains(scope)) {
        return Ok(());
    }
    let (needed, held) = (Scope::join(needed, " or "), Scope::join(held, ", "));
    let detail = format!("this needs an API key with the scope {needed}, and this key has: {held}");
    Err(Problem::new(StatusCode::FORBIDDEN, "missing_scope", detail).at("Authorization"))
}

fn unauthorized(detail: &str) -> Problem {
    Problem::new(StatusCode::UNAUTHORIZED, "unauthorized", detail).at("Authorization")
}

fn unknown_key() -> Problem {
    unauthorized("this API key is not among api_keys or the named keys, or has expired")
}

fn bearer(headers: &HeaderMap) -> Option<&str> {
    let (scheme, key) = headers.get(AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| key.trim())
}
