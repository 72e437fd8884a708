//! The merchants of a service: the one of the settings file, which is its *home* merchant, and
//! those that the database holds.
//!
//! A stored merchant is opened when a request or a job needs it, and closed when it changes or is
//! idle. So an idle merchant costs one line of the [`Listing`], and no query (M7).

mod apply;
mod listing;
mod merchant;
pub(crate) mod moving;
mod once;
mod overview;
mod restored;
mod survey;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::Context;
use tokio::sync::OnceCell;
use tokio::time::{Instant, sleep};

pub(crate) use self::apply::{Applied, Edition};
pub(crate) use self::listing::{Listing, Record, Status};
pub(super) use self::listing::{ensure_unmanaged, revision};
pub(crate) use self::merchant::Merchant;
pub(crate) use self::overview::Standing;
use super::{Commons, Service};

/// How soon an instance learns of a change that another process made.
const FOLLOWING_INTERVAL: Duration = Duration::from_secs(1);
/// Longer than the wait between two reads of an open card page, and than a breaker stays open.
const IDLE_AFTER: Duration = Duration::from_secs(90);

pub(super) struct Merchants {
    state: Mutex<State>,
    /// Two refreshes at once could put an older listing in place of a newer one.
    refreshing: tokio::sync::Mutex<()>,
}

struct State {
    home: Arc<Merchant>,
    listing: Arc<Listing>,
    open: HashMap<String, Slot>,
}

/// All who ask for a merchant at once share one opening.
struct Slot {
    merchant: Arc<OnceCell<Arc<Merchant>>>,
    revision: i64,
    used_at: Instant,
}

impl Merchants {
    pub(super) async fn open(commons: &Commons) -> anyhow::Result<Self> {
        let listing = Listing::read(&commons.database).await?;
        let home = Merchant::open(commons, commons.name(), listing.get(commons.name())).await?;
        let state = State {
            home: Arc::new(home),
            listing: Arc::new(listing),
            open: HashMap::new(),
        };
        Ok(Self {
            state: Mutex::new(state),
            refreshing: tokio::sync::Mutex::default(),
        })
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Service {
    /// The merchant of the settings file.
    pub(crate) fn home(&self) -> Arc<Merchant> {
        Arc::clone(&self.merchants.state().home)
    }

    /// As it was a second ago at most.
    pub(crate) fn listing(&self) -> Arc<Listing> {
        Arc::clone(&self.merchants.state().listing)
    }

    /// None if this service has no such merchant. One that was added a moment ago is found.
    pub(crate) async fn merchant(&self, name: &str) -> anyhow::Result<Option<Arc<Merchant>>> {
        if name != self.name() && self.listing().get(name).is_none() {
            self.refresh().await?;
        }
        self.listed_merchant(name).await
    }

    /// The merchant that a command names, or else the home merchant.
    pub(crate) async fn chosen_merchant(
        &self,
        name: Option<&str>,
    ) -> anyhow::Result<Arc<Merchant>> {
        let name = name.unwrap_or(self.name());
        match self.merchant(name).await? {
            Some(merchant) => Ok(merchant),
            None => Err(self.not_served(name).await?.into()),
        }
    }

    /// As [`merchant`](Self::merchant), for a name that a stranger gave: an unknown one costs no query.
    pub(crate) async fn listed_merchant(
        &self,
        name: &str,
    ) -> anyhow::Result<Option<Arc<Merchant>>> {
        if name == self.name() {
            return Ok(Some(self.home()));
        }
        let (cell, listing) = {
            let state = &mut *self.merchants.state();
            let Some(record) = state.listing.get(name) else {
                return Ok(None);
            };
            let slot = state.open.entry(name.into()).or_insert_with(|| Slot {
                merchant: Arc::default(),
                revision: record.revision,
                used_at: Instant::now(),
            });
            slot.used_at = Instant::now();
            (Arc::clone(&slot.merchant), Arc::clone(&state.listing))
        };
        let open = async || {
            let merchant = Merchant::open(self, name, listing.get(name)).await?;
            merchant.finish_restore(listing.get(name)).await?;
            anyhow::Ok(Arc::new(merchant))
        };
        let merchant = cell.get_or_try_init(open).await;
        let merchant = merchant.with_context(|| format!("cannot open the merchant {name:?}"))?;
        Ok(Some(Arc::clone(merchant)))
    }

    /// Keeps this instance up to date, for ever.
    pub(crate) async fn follow(self) {
        let mut was_failing = false;
        loop {
            sleep(FOLLOWING_INTERVAL).await;
            let failure = self.refresh().await.err();
            if let Some(error) = failure.as_ref().filter(|_| !was_failing) {
                let cause = satim_inbox::with_causes(error.as_ref());
                tracing::warn!(cause, "changes to merchants cannot be followed");
            }
            was_failing = failure.is_some();
            let open = &mut self.merchants.state().open;
            open.retain(|_, slot| slot.used_at.elapsed() < IDLE_AFTER);
        }
    }

    /// One read, unless something has changed.
    pub(super) async fn refresh(&self) -> anyhow::Result<()> {
        let _alone = self.merchants.refreshing.lock().await;
        if !self.listing().is_current(&self.database).await? {
            let listing = Arc::new(Listing::read(&self.database).await?);
            let state = &mut *self.merchants.state();
            let revision = |name: &str| listing.get(name).map(|record| record.revision);
            (state.open).retain(|name, slot| revision(name) == Some(slot.revision));
            state.listing = listing;
        }
        let listing = self.listing();
        let record = listing.get(self.name());
        if record.map_or(0, |it| it.revision) != self.home().revision {
            let home = Merchant::open(self, self.name(), record).await?;
            self.merchants.state().home = Arc::new(home);
        }
        Ok(())
    }
}
