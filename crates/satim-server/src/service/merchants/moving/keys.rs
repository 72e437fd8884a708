//! A shop's API keys go with it, so that it only has to change the address that it calls.

use jiff::Timestamp;
use serde_json::json;

use super::file::Writer;
use super::tables::KEYS;
use crate::service::Change;
use crate::service::keys::{Scope, secret};
use crate::settings::Settings;

/// Such a key may be short, so less of it is shown than of one that we made.
const VISIBLE_CHARS: usize = 6;

/// Writes `api_keys` as named keys that have every scope.
pub(super) fn write_those_of(
    settings: &Settings,
    now: Timestamp,
    file: &mut Writer,
) -> anyhow::Result<()> {
    for ((key, end), place) in settings.api_keys.with_ends_at(now).zip(1..) {
        let cells = json!({
            "id": format!("key_{}", hex::encode(rand::random::<[u8; 6]>())),
            "name": format!("api_keys {place}"),
            "prefix": String::from_iter(key.expose().chars().take(VISIBLE_CHARS)),
            "hash": secret::hash(key.expose()),
            "scopes": Scope::join(&Scope::ALL, " "),
            "created_at": now.as_microsecond(),
            "expires_at": end.map(Timestamp::as_microsecond),
            "revoked_at": null,
            "last_used_at": null,
        });
        file.row(KEYS, serde_json::from_value(cells)?)?;
    }
    Ok(())
}

impl Change<'_> {
    /// A key reaches one merchant, so an imported one gives way to any that the service had.
    /// Gives a warning for each.
    pub(super) async fn drop_shared_keys(&mut self) -> anyhow::Result<Vec<String>> {
        let service = self.service;
        let in_settings = Vec::from_iter(
            service
                .settings
                .api_keys
                .all()
                .map(|it| secret::hash(it.expose())),
        );
        let keys = self.tx.scoped(
            "SELECT id, name, hash, (
                 SELECT MIN(app) FROM server_api_keys AS other
                 WHERE hash = ours.hash AND environment = $2 AND app <> $1 AND app IN (
                     SELECT app FROM server_merchants WHERE service = $3 AND environment = $2)) AS holder
             FROM server_api_keys AS ours WHERE app = $1 AND environment = $2",
        );
        let mut warnings = Vec::new();
        for key in keys.bind(service.name()).all().await? {
            let home = in_settings
                .contains(&key.get("hash")?)
                .then(|| service.name().to_owned());
            if let Some(holder) = home.or(key.get("holder")?) {
                let sql =
                    "DELETE FROM server_api_keys WHERE app = $1 AND environment = $2 AND id = $3";
                self.tx
                    .scoped(sql)
                    .bind(key.get::<String>("id")?)
                    .execute()
                    .await?;
                warnings.push(format!(
                    "the key {:?} was left out, because here it is a key of {holder}, who would get this shop's \
                     payments. Give the shop a new key before it calls this service",
                    key.get::<String>("name")?
                ));
            }
        }
        Ok(warnings)
    }
}
