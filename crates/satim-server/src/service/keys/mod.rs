//! Named API keys, beside those of the settings file. Only a key's hash is stored (M3).

mod keyring;
mod scope;
pub(super) mod secret;

use std::collections::BTreeSet;

use jiff::Timestamp;
use satim_inbox::{Executor, Row};
use secrecy::SecretString;
use serde::Serialize;

pub(crate) use self::keyring::Holder;
pub(super) use self::keyring::Keyring;
pub(crate) use self::scope::Scope;
use super::{Change, Refusal, Service};
use crate::settings::merchant::Fault;

/// For each merchant. As many again that are revoked or expired stay in its list.
pub(crate) const MAX_KEYS: usize = 50;
pub(crate) const MAX_KEY_NAME_CHARS: usize = 50;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Key {
    pub id: String,
    pub name: String,
    pub prefix: String,
    pub scopes: Vec<Scope>,
    /// When it was read.
    pub status: KeyStatus,
    pub created_at: Timestamp,
    pub expires_at: Option<Timestamp>,
    pub revoked_at: Option<Timestamp>,
    /// Up to a minute earlier than the last request.
    pub last_used_at: Option<Timestamp>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum KeyStatus {
    Active,
    Expired,
    Revoked,
}

pub(crate) struct NewKey<'a> {
    /// The key's id is made from it, so a request that is sent twice makes one key.
    pub request: &'a str,
    pub name: &'a str,
    pub scopes: BTreeSet<Scope>,
    pub expires_at: Option<Timestamp>,
}

impl Key {
    fn of(row: &Row, now: Timestamp) -> satim_inbox::Result<Self> {
        let scopes: String = row.get("scopes")?;
        let mut key = Self {
            id: row.get("id")?,
            name: row.get("name")?,
            prefix: row.get("prefix")?,
            scopes: scopes.split(' ').flat_map(str::parse).collect(),
            status: KeyStatus::Active,
            created_at: row.get("created_at")?,
            expires_at: row.get("expires_at")?,
            revoked_at: row.get("revoked_at")?,
            last_used_at: row.get("last_used_at")?,
        };
        key.status = key.status_at(now);
        Ok(key)
    }

    pub(crate) fn status_at(&self, now: Timestamp) -> KeyStatus {
        match (self.revoked_at, self.expires_at) {
            (Some(_), _) => KeyStatus::Revoked,
            (_, Some(end)) if end <= now => KeyStatus::Expired,
            _ => KeyStatus::Active,
        }
    }

    /// When it stopped working, or will.
    pub(crate) fn end(&self) -> Option<Timestamp> {
        self.revoked_at.or(self.expires_at)
    }

    pub(crate) fn is_active(&self) -> bool {
        self.status == KeyStatus::Active
    }
}

/// One merchant's keys: those that work, and then the others. Each group has its newest first.
pub(crate) async fn list(mut on: Executor<'_>) -> satim_inbox::Result<Vec<Key>> {
    let sql = "SELECT * FROM server_api_keys WHERE app = $1 AND environment = $2 ORDER BY created_at DESC, id";
    let (now, rows) = (on.database().now(), on.scoped(sql).all().await?);
    let keys = rows.iter().map(|row| Key::of(row, now));
    let mut keys = keys.collect::<Result<Vec<_>, _>>()?;
    keys.sort_by_key(|key| !key.is_active());
    Ok(keys)
}

impl NewKey<'_> {
    fn check(&self, now: Timestamp) -> Result<(), Fault> {
        // The name is shown beside an id, which it must not be able to reorder.
        let is_unfit = |c: char| {
            c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
        };
        let name = self.name.trim();
        if !(1..=MAX_KEY_NAME_CHARS).contains(&name.chars().count()) || name.contains(is_unfit) {
            let message = format!("must be one line of 1 to {MAX_KEY_NAME_CHARS} characters");
            return Err(Fault::new("name", message));
        }
        if self.scopes.is_empty() {
            return Err(Fault::new("scopes", "a key needs at least one"));
        }
        if self.expires_at.is_some_and(|end| end <= now) {
            return Err(Fault::new("expires", "must be in the future"));
        }
        Ok(())
    }
}

impl Service {
    /// Gives the key's id, and the key itself, which nobody can read again.
    pub(crate) async fn create_key(
        &self,
        merchant: &str,
        new: NewKey<'_>,
        actor: &str,
    ) -> anyhow::Result<(String, SecretString)> {
        let now = self.database.now();
        new.check(now).map_err(|it| Refusal::Invalid(vec![it]))?;
        let (name, scopes) = (new.name.trim(), Vec::from_iter(new.scopes));
        let scopes = Scope::join(&scopes, " ");
        let request = secret::hash(&format!("{}\n{name}\n{scopes}", new.request));
        let id = format!("key_{}", &request[..12]);

        self.pace.admit(merchant)?;
        let mut change = self.change_merchant(merchant, actor).await?;
        change.make_room_for(&id).await?;
        let key = secret::new(self.database.scope().environment());
        let sql = "INSERT INTO server_api_keys (app, environment, id, name, prefix, hash, scopes, created_at, expires_at)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)";
        let insert = change.tx.scoped(sql).bind(&id).bind(name);
        let insert = insert.bind(secret::prefix(&key)).bind(secret::hash(&key));
        let insert = insert.bind(&scopes).bind(now).bind(new.expires_at);
        insert.execute().await?;
        let detail = format!("{id}: {scopes}");
        change.audit("key.created", name, &detail).await?;
        change.commit().await?;
        Ok((id, key.into()))
    }

    /// No instance accepts the key once this has returned. Gives the key as it was before, or none
    /// if the merchant has no such key.
    pub(crate) async fn revoke_key(
        &self,
        merchant: &str,
        id: &str,
        actor: &str,
    ) -> anyhow::Result<Option<Key>> {
        let mut change = self.change_merchant(merchant, actor).await?;
        let keys = list((&mut change.tx).into()).await?;
        let key = keys.into_iter().find(|key| key.id == id);
        if let Some(key) = key.as_ref().filter(|key| key.revoked_at.is_none()) {
            let sql = "UPDATE server_api_keys SET revoked_at = $4 WHERE app = $1 AND environment = $2 AND id = $3";
            let now = change.tx.now();
            change.tx.scoped(sql).bind(id).bind(now).execute().await?;
            change.audit("key.revoked", &key.name, id).await?;
            change.commit().await?;
        }
        Ok(key)
    }
}

impl Change<'_> {
    async fn make_room_for(&mut self, id: &str) -> anyhow::Result<()> {
        let keys = list((&mut self.tx).into()).await?;
        if keys.iter().any(|key| key.id == id) {
            let sentence = format!("this request has made the key {id} already");
            return Err(Refusal::Conflict("key_exists", sentence).into());
        }
        let (active, ended): (Vec<_>, Vec<_>) = keys.into_iter().partition(Key::is_active);
        if active.len() >= MAX_KEYS {
            let sentence =
                format!("a merchant has {MAX_KEYS} keys at most (MAX_KEYS): revoke one first");
            return Err(Refusal::Conflict("too_many_keys", sentence).into());
        }
        for key in ended.into_iter().skip(MAX_KEYS) {
            let sql = "DELETE FROM server_api_keys WHERE app = $1 AND environment = $2 AND id = $3";
            self.tx.scoped(sql).bind(key.id).execute().await?;
        }
        Ok(())
    }
}
