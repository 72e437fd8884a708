//! Finding whose key a request carries.
//!
//! Each change to a service raises its revision, and what is remembered here holds for one revision.
//! A request learns the revision from a read that began after it arrived, so no instance accepts a
//! revoked key. Requests that wait together share that read. So any number of them, with right
//! keys or wrong ones, keep one query running at most.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use jiff::{SignedDuration, Timestamp};
use satim_inbox::{Database, Result};

use super::{Key, secret};
use crate::service::{Service, merchants};
use crate::settings::KeyActor;

const USE_NOTED_EVERY: SignedDuration = SignedDuration::from_mins(1);
/// Another service may share the database, and its keys are not ours.
const OURS: &str = "
    FROM server_merchants AS merchant JOIN server_api_keys AS api_key
        ON api_key.app = merchant.app AND api_key.environment = merchant.environment
    WHERE merchant.service = $1 AND merchant.environment = $2 AND merchant.status <> 'moving'";

#[derive(Default)]
pub(in crate::service) struct Keyring {
    /// The latest read of the revision, and a time at which its answer was true.
    revision: tokio::sync::Mutex<Option<(Instant, Result<i64>)>>,
    /// The revision at which `by_hash` had every key of the service.
    listed_at: tokio::sync::Mutex<Option<i64>>,
    /// A key's row is read only when the key is used.
    by_hash: Mutex<HashMap<String, Option<Reading>>>,
}

#[derive(Clone)]
struct Reading {
    revision: i64,
    holder: Option<Arc<Holder>>,
}

/// A named key, which may have ended, and its merchant.
pub(crate) struct Holder {
    pub merchant: String,
    pub key: Key,
    /// What timelines call it.
    pub actor: String,
    last_use: Mutex<Option<Timestamp>>,
}

impl Keyring {
    fn by_hash(&self) -> MutexGuard<'_, HashMap<String, Option<Reading>>> {
        self.by_hash.lock().unwrap_or_else(PoisonError::into_inner)
    }

    async fn revision(&self, database: &Database) -> Result<i64> {
        let arrived = Instant::now();
        let mut latest = self.revision.lock().await;
        if let Some((_, answer)) = latest.as_ref().filter(|(at, _)| *at > arrived) {
            return answer.clone();
        }
        let began = Instant::now();
        let answer = merchants::revision(database).await;
        // A failure may take seconds, and who came meanwhile need not wait for a second one.
        let at = answer.as_ref().map_or_else(|_| Instant::now(), |_| began);
        *latest = Some((at, answer.clone()));
        answer
    }

    /// However many unknown keys arrive, the list is read once for each revision.
    async fn has(&self, hash: &str, database: &Database, revision: i64) -> Result<bool> {
        if self.by_hash().contains_key(hash) {
            return Ok(true);
        }
        let mut listed_at = self.listed_at.lock().await;
        if *listed_at != Some(revision) {
            let rows = database.scoped(format!("SELECT hash {OURS}")).all().await?;
            let hashes = rows.iter().map(|row| Ok((row.get("hash")?, None)));
            let mut listed: HashMap<String, _> = hashes.collect::<Result<_>>()?;
            let mut known = self.by_hash();
            for (hash, reading) in &mut listed {
                *reading = known.remove(hash).flatten();
            }
            (*known, *listed_at) = (listed, Some(revision));
        }
        Ok(self.by_hash().contains_key(hash))
    }

    fn reading(&self, hash: &str) -> Option<Reading> {
        self.by_hash().get(hash).cloned().flatten()
    }
}

impl Service {
    /// None unless this is a named key of one of the service's merchants.
    pub(crate) async fn holder_of(&self, key: &str) -> anyhow::Result<Option<Arc<Holder>>> {
        // An imported shop keeps the keys of its settings file, which may have any form.
        if !secret::is_whole(key) && !self.listing().has_stored() {
            return Ok(None);
        }
        let (keyring, hash) = (&self.keyring, secret::hash(key));
        let revision = keyring.revision(&self.database).await?;
        if let Some(reading) = keyring.reading(&hash).filter(|it| it.revision == revision) {
            return Ok(reading.holder);
        }
        if !keyring.has(&hash, &self.database, revision).await? {
            return Ok(None);
        }
        let holder = self.read_holder(&hash).await?;
        let reading = Reading {
            revision,
            holder: holder.clone(),
        };
        keyring.by_hash().insert(hash, Some(reading));
        Ok(holder)
    }

    /// What this instance last read about the key. It may have been revoked since.
    pub(crate) fn last_known_holder_of(&self, key: &str) -> Option<Arc<Holder>> {
        self.keyring.reading(&secret::hash(key))?.holder
    }

    async fn read_holder(&self, hash: &str) -> anyhow::Result<Option<Arc<Holder>>> {
        // Only a copy of a merchant shares a key with it. Every instance must choose alike.
        let sql = format!(
            "SELECT api_key.*, merchant.revision {OURS} AND hash = $3
             ORDER BY merchant.created_at, merchant.app LIMIT 1"
        );
        let Some(row) = self.database.scoped(sql).bind(hash).optional().await? else {
            return Ok(None);
        };
        let (merchant, key): (String, _) = (row.get("app")?, Key::of(&row, self.database.now())?);
        // So the request finds its merchant as it is now, even if it was suspended a moment ago.
        if self.listing().get(&merchant).map(|it| it.revision) != Some(row.get("revision")?) {
            self.refresh().await?;
        }
        let (name, id) = (key.name.as_str(), key.id.as_str());
        Ok(Some(Arc::new(Holder {
            merchant,
            actor: KeyActor { name, id }.to_string(),
            last_use: Mutex::new(key.last_used_at),
            key,
        })))
    }

    /// Writes in the background, so no request waits for it or fails with it.
    pub(crate) fn note_use(&self, holder: &Arc<Holder>) {
        let now = self.database.now();
        let mut last_use = (holder.last_use.lock()).unwrap_or_else(PoisonError::into_inner);
        if last_use.is_some_and(|at| now.duration_since(at).abs() < USE_NOTED_EVERY) {
            return;
        }
        *last_use = Some(now);
        let (database, holder) = (self.database.clone(), Arc::clone(holder));
        tokio::spawn(async move {
            let sql = "UPDATE server_api_keys SET last_used_at = $4 WHERE app = $1 AND environment = $2 AND id = $3";
            let environment = database.scope().environment().as_str();
            let update = database.query(sql).bind(&holder.merchant).bind(environment);
            if let Err(error) = update.bind(&holder.key.id).bind(now).execute().await {
                tracing::warn!(key = holder.key.id, %error, "a key's last use was not stored");
            }
        });
    }
}
