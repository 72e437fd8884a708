//! Secrets in the database, encrypted under a key of the settings (M3).
//!
//! Each is bound to its merchant and its name, so a row that is moved no longer opens.

use anyhow::{Context, anyhow, ensure};
use aws_lc_rs::aead::{AES_256_GCM, Aad, NONCE_LEN, Nonce, RandomizedNonceKey};
use satim_inbox::{Database, Executor, Scope, Transaction};
use secrecy::{ExposeSecret, SecretString};

use super::Refusal;
use crate::settings::EncryptionKey;

/// The secrets of one service: those of its merchants, and its own.
const OURS: &str = "
    FROM server_secrets WHERE environment = $2 AND (app = $1 OR app IN (
        SELECT app FROM server_merchants WHERE service = $1 AND environment = $2))";

pub(crate) struct Vault {
    /// Each with its id. The first encrypts.
    keys: Vec<(String, RandomizedNonceKey)>,
}

/// A secret as it is stored.
pub(crate) struct Sealed {
    pub key_id: String,
    /// The nonce, then the encrypted text and its tag.
    pub bytes: Vec<u8>,
}

/// The settings lack a key that the database needs.
#[derive(Debug)]
pub(crate) struct LostKey(String);

impl std::fmt::Display for LostKey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for LostKey {}

impl Vault {
    pub(crate) fn new(keys: &[EncryptionKey]) -> anyhow::Result<Self> {
        let prepare = |key: &EncryptionKey| {
            let cipher = RandomizedNonceKey::new(&AES_256_GCM, key.expose());
            Ok((key.id(), cipher.context("encryption_keys")?))
        };
        Ok(Self {
            keys: keys.iter().map(prepare).collect::<anyhow::Result<_>>()?,
        })
    }

    pub(crate) fn has_key(&self) -> bool {
        !self.keys.is_empty()
    }

    /// Stores the secret for the transaction's app, in place of any of that name.
    pub(crate) async fn put(
        &self,
        tx: &mut Transaction,
        name: &str,
        secret: &str,
    ) -> anyhow::Result<()> {
        let sealed = self.seal(tx.database().scope(), name, secret)?;
        let sql = "INSERT INTO server_secrets (app, environment, name, key_id, sealed) VALUES ($1, $2, $3, $4, $5)
                   ON CONFLICT (app, environment, name) DO UPDATE SET key_id = excluded.key_id, sealed = excluded.sealed";
        let insert = tx.scoped(sql).bind(name).bind(sealed.key_id);
        insert.bind(sealed.bytes).execute().await?;
        Ok(())
    }

    pub(crate) async fn get(
        &self,
        mut on: Executor<'_>,
        name: &str,
    ) -> anyhow::Result<Option<SecretString>> {
        let sql = "SELECT key_id, sealed FROM server_secrets WHERE app = $1 AND environment = $2 AND name = $3";
        let Some(row) = on.scoped(sql).bind(name).optional().await? else {
            return Ok(None);
        };
        let sealed = Sealed {
            key_id: row.get("key_id")?,
            bytes: row.get("sealed")?,
        };
        self.unseal(on.database().scope(), name, sealed).map(Some)
    }

    pub(crate) async fn remove(&self, tx: &mut Transaction, name: &str) -> satim_inbox::Result<()> {
        let sql = "DELETE FROM server_secrets WHERE app = $1 AND environment = $2 AND name = $3";
        tx.scoped(sql).bind(name).execute().await.map(drop)
    }

    pub(crate) fn seal(&self, scope: &Scope, name: &str, secret: &str) -> anyhow::Result<Sealed> {
        let (key_id, key) = self.keys.first().ok_or(Refusal::NoEncryptionKey)?;
        let mut text = secret.as_bytes().to_vec();
        let nonce = key.seal_in_place_append_tag(binding(scope, name), &mut text)?;
        Ok(Sealed {
            key_id: key_id.clone(),
            bytes: [nonce.as_ref(), &text[..]].concat(),
        })
    }

    pub(crate) fn unseal(
        &self,
        scope: &Scope,
        name: &str,
        sealed: Sealed,
    ) -> anyhow::Result<SecretString> {
        let Sealed { key_id, mut bytes } = sealed;
        let key = self.keys.iter().find(|(id, _)| *id == key_id);
        let (_, key) = key.with_context(|| {
            format!("a secret is encrypted under the key {key_id}, which encryption_keys lacks")
        })?;
        let mut open = || {
            let (nonce, text) = bytes.split_first_chunk_mut::<NONCE_LEN>()?;
            let text = key.open_in_place(Nonce::from(&*nonce), binding(scope, name), text);
            Some(str::from_utf8(text.ok()?).ok()?.into())
        };
        open().ok_or_else(|| anyhow!("the stored secret {name:?} is damaged"))
    }

    /// Refuses to go on with keys that would leave some merchant without its credentials.
    pub(super) async fn ensure_opens_all(&self, database: &Database) -> anyhow::Result<()> {
        let used = database.scoped(format!("SELECT DISTINCT key_id {OURS}"));
        for row in used.all().await? {
            let id: String = row.get("key_id")?;
            ensure!(
                self.has_key(),
                LostKey("the database holds encrypted secrets, and the settings have no encryption_keys: \
                 put back the key that encrypted them. Nothing was changed".into())
            );
            let ours = Vec::from_iter(self.keys.iter().map(|(id, _)| id.as_str()));
            ensure!(
                ours.contains(&id.as_str()),
                LostKey(format!(
                    "encryption_keys lacks the key that encrypted some of the database's secrets: add \
                 that key to the list. Its fingerprint is {id}, and the settings have {}. Nothing was changed",
                    ours.join(", ")
                ))
            );
        }
        Ok(())
    }

    /// Encrypts under the first key what another one encrypted, so that the other can be dropped.
    /// Gives how many secrets that was.
    pub(crate) async fn rotate(&self, database: &Database) -> anyhow::Result<usize> {
        let [(first, _), _, ..] = &self.keys[..] else {
            return Ok(0);
        };
        let outdated = database.scoped(format!("SELECT app, name {OURS} AND key_id <> $3"));
        let outdated = outdated.bind(first).all().await?;
        for row in &outdated {
            let (app, name): (String, String) = (row.get("app")?, row.get("name")?);
            let mut tx = database.for_app(&app)?.begin().await?;
            let lock =
                "SELECT name FROM server_secrets WHERE app = $1 AND environment = $2 AND name = $3";
            tx.scoped(lock).bind(&name).for_update().optional().await?;
            match self.get((&mut tx).into(), &name).await {
                Ok(Some(secret)) => self.put(&mut tx, &name, secret.expose_secret()).await?,
                Ok(None) => {}
                // One merchant's damaged row must not stop the others.
                Err(error) => tracing::error!(merchant = app, %error, "a secret keeps its old key"),
            }
            tx.commit().await?;
        }
        Ok(outdated.len())
    }
}

fn binding(scope: &Scope, name: &str) -> Aad<String> {
    Aad::from(format!("{}\n{}\n{name}", scope.app(), scope.environment()))
}

#[cfg(test)]
mod tests {
    use satim_inbox::Environment::{Live, Test};

    use super::*;
    use crate::settings::secrets::new_encryption_key;

    #[test]
    fn m3_a_secret_opens_only_whole_and_where_it_was_stored() {
        let key = EncryptionKey::from_base64(&new_encryption_key()).unwrap();
        let vault = Vault::new(&[key]).unwrap();
        let scope = |app, environment| Scope::new(app, environment).unwrap();
        let ours = scope("ours", Test);
        let seal = || vault.seal(&ours, "name", "secret").unwrap();
        assert_ne!(seal().bytes, seal().bytes);
        let opened = vault.unseal(&ours, "name", seal()).unwrap();
        assert_eq!(opened.expose_secret(), "secret");

        for (scope, name) in [
            (scope("theirs", Test), "name"),
            (scope("ours", Live), "name"),
            (ours.clone(), "other"),
        ] {
            assert!(vault.unseal(&scope, name, seal()).is_err());
        }
        for length in 0..seal().bytes.len() {
            let mut cut = seal();
            cut.bytes.truncate(length);
            assert!(vault.unseal(&ours, "name", cut).is_err());
        }
    }
}
