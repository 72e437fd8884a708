//! What this instance knows of each merchant's gateway.
//!
//! A failed call proves little: code 5 also means a bad amount, and no call may follow to show that
//! an outage is over. So it only starts a check, which asks about an order that does not exist.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Context;
use jiff::Timestamp;
use satim::{Endpoint, ErrorKind};
use tokio::sync::Semaphore;

use super::memory::Memory;
use super::profile::Profile;
use super::trouble::{Sight, Trouble};
use crate::service::Service;

/// When the gateway is down, it is down for every merchant.
static CHECKING: Semaphore = Semaphore::const_new(32);
/// Fewer could be one customer's bad luck.
const MIN_FAILED_REGISTRATIONS: usize = 3;

/// By merchant. Cheap to clone.
#[derive(Clone, Default)]
pub(in crate::service) struct GatewaySigns(Arc<Mutex<HashMap<String, Signs>>>);

#[derive(Default)]
struct Signs {
    /// Since the last check began.
    has_failed: bool,
    has_succeeded: bool,
    is_checking: bool,
    checked: Option<Check>,
    /// The first, the last and the number of those since the last one that succeeded.
    failed_registrations: Option<(Instant, Instant, usize)>,
    registered_at: Option<Timestamp>,
}

#[derive(Clone, Copy)]
struct Check {
    verdict: Verdict,
    at: Instant,
    revision: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Fine,
    Refused,
    Down,
}

impl GatewaySigns {
    pub(in crate::service) fn note_call(
        &self,
        merchant: &str,
        endpoint: Endpoint,
        error: Option<&satim::Error>,
    ) {
        let has_failed = match error.map(satim::Error::kind) {
            Some(ErrorKind::UnknownOrder | ErrorKind::DuplicateOrder) => return,
            kind => kind.is_some(),
        };
        self.change(merchant, |signs| {
            // A terminal may lack the other calls, and is then refused them all day.
            match endpoint {
                Endpoint::Register if has_failed => {
                    let now = Instant::now();
                    let (first, _, count) = signs.failed_registrations.unwrap_or((now, now, 0));
                    signs.failed_registrations = Some((first, now, count + 1));
                }
                Endpoint::Register => {
                    signs.failed_registrations = None;
                    signs.registered_at = Some(Timestamp::now());
                }
                Endpoint::Decline | Endpoint::StatusExtended => return,
                _ => {}
            }
            signs.has_failed |= has_failed;
            signs.has_succeeded |= !has_failed;
        });
    }

    /// The merchants that a round must look at.
    pub(super) fn suspects(&self) -> Vec<String> {
        let all = self.all();
        let suspects = all.iter().filter(|(_, it)| {
            let is_bad = it.checked.is_some_and(|it| it.verdict != Verdict::Fine);
            it.has_failed || is_bad || it.failed_registrations.is_some()
        });
        suspects.map(|(name, _)| name.clone()).collect()
    }

    fn change<T>(&self, merchant: &str, change: impl FnOnce(&mut Signs) -> T) -> T {
        change(self.all().entry(merchant.into()).or_default())
    }

    fn all(&self) -> MutexGuard<'_, HashMap<String, Signs>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Signs {
    fn needs_a_check(&self, is_accused: bool, has_unreadable: bool, patience: Duration) -> bool {
        let Some(Check { verdict, at, .. }) = self.checked else {
            return self.has_failed || is_accused || has_unreadable;
        };
        let has_cause = match verdict {
            Verdict::Fine => self.has_failed || is_accused,
            Verdict::Down => true,
            // A gateway may lock a login that keeps giving the wrong password.
            Verdict::Refused => self.has_succeeded || at.elapsed() >= patience * 5,
        };
        has_cause && at.elapsed() >= patience / 4
    }
}

impl Service {
    /// It starts a check if one is needed, whose verdict a later round sees.
    pub(super) fn gateway_sights(
        &self,
        name: &str,
        profile: &Profile,
        memory: &Memory,
        has_unreadable: bool,
    ) -> [(Trouble, Sight); 4] {
        use Trouble::{Credentials, Gateway, Registrations, Unreadable};
        if !profile.has_gateway {
            return [Credentials, Gateway, Registrations, Unreadable].map(|it| (it, Sight::Absent));
        }
        let (patience, revision) = (self.settings.alerts.patience, profile.revision);
        let since = |trouble| memory.episodes.get(&trouble).map(|it| it.since);
        self.gateway_signs.change(name, |signs| {
            signs.checked.take_if(|it| it.revision != revision);
            let is_accused = since(Gateway).or(since(Credentials)).is_some();
            if !signs.is_checking && signs.needs_a_check(is_accused, has_unreadable, patience) {
                (signs.is_checking, signs.has_failed, signs.has_succeeded) = (true, false, false);
                tokio::spawn(self.clone().note_verdict(name.to_owned(), revision));
            }
            let verdict = signs.checked.map(|it| it.verdict);
            let (gateway, credentials) = match verdict {
                None => (Sight::Unknown, Sight::Unknown),
                Some(Verdict::Down) => (Sight::of(true), Sight::Unknown),
                Some(verdict) => (Sight::Absent, Sight::of(verdict == Verdict::Refused)),
            };
            // The other two are told only when neither of those explains them.
            let is_fine = verdict == Some(Verdict::Fine);
            let is_told = memory.told().any(|it| it == Unreadable);
            let unreadable = match has_unreadable && !is_fine && is_told {
                true => Sight::Unknown,
                false => Sight::of(has_unreadable && is_fine),
            };
            let registrations = match signs.failed_registrations {
                Some((first, last, MIN_FAILED_REGISTRATIONS..))
                    if is_fine && last - first >= patience =>
                {
                    Sight::of(true)
                }
                _ if signs.registered_at > since(Registrations) => Sight::Absent,
                _ => Sight::Unknown,
            };
            [
                (Credentials, credentials),
                (Gateway, gateway),
                (Registrations, registrations),
                (Unreadable, unreadable),
            ]
        })
    }

    async fn note_verdict(self, name: String, revision: i64) {
        let verdict = self.ask_gateway(&name).await.ok();
        self.gateway_signs.change(&name, |signs| {
            let at = Instant::now();
            signs.is_checking = false;
            signs.checked = verdict.map(|verdict| Check {
                verdict,
                at,
                revision,
            });
            if verdict != Some(Verdict::Fine) {
                signs.failed_registrations = None;
            }
        });
    }

    async fn ask_gateway(&self, name: &str) -> anyhow::Result<Verdict> {
        let _turn = CHECKING.acquire().await?;
        let merchant = self.listed_merchant(name).await?.context("no merchant")?;
        let account = merchant.settings.gateway.as_ref().context("no gateway")?;
        // Its own client, so that neither the metrics nor the signs count these calls.
        let client = account.client(self.settings.environment)?;
        let client = (client.sharing_connections(&merchant.gateway()?.client)).build()?;
        Ok(match client.check_credentials().await {
            Ok(()) => Verdict::Fine,
            Err(error) if error.kind() == ErrorKind::InvalidCredentials => Verdict::Refused,
            Err(_) => Verdict::Down,
        })
    }
}
