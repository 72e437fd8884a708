//! What the database says of all merchants, in the same few queries however many there are (M7).

use std::collections::HashMap;

use jiff::{SignedDuration, Timestamp};
use satim_payments::internal::{Waiter, waiting_in_apps};

use super::trouble::Extent;
use crate::service::Service;
use crate::service::checks::{EXPIRY_NOTICE, Expiry};

const DEAD: &str = "SELECT app, COUNT(*) AS dead FROM inbox_jobs WHERE environment = $1 AND state = 'dead' GROUP BY app";
const ENDING_KEYS: &str = "SELECT app, name, expires_at FROM server_api_keys
    WHERE environment = $1 AND expires_at IS NOT NULL AND revoked_at IS NULL AND expires_at BETWEEN $2 AND $3";

/// One merchant's. A merchant with nothing to report has none.
#[derive(Default)]
pub(super) struct Facts {
    pub reviews: Option<Extent>,
    pub operations: Option<Extent>,
    pub has_unreadable_orders: bool,
    pub is_recovering: bool,
    // Only a full round reads the rest.
    pub has_failing_webhook: bool,
    pub dead: Option<Extent>,
    pub keys: Vec<Expiry>,
}

impl Service {
    /// By app. Those of other services are among them.
    pub(super) async fn facts(
        &self,
        patience: SignedDuration,
        is_full: bool,
    ) -> anyhow::Result<HashMap<String, Facts>> {
        let (database, mut all) = (&self.database, HashMap::<String, Facts>::new());
        let (now, environment) = (database.now(), database.scope().environment().as_str());
        for waiting in waiting_in_apps(database, now - patience).await? {
            let (count, newest) = (waiting.count, waiting.newest);
            let facts = all.entry(waiting.app).or_default();
            match waiting.what {
                Waiter::Reviews => facts.reviews = Some(Extent { count, newest }),
                Waiter::Operations => facts.operations = Some(Extent { count, newest }),
                Waiter::Attempts => facts.has_unreadable_orders = true,
                Waiter::Searches => facts.is_recovering = true,
            }
        }
        if !is_full {
            return Ok(all);
        }
        for app in self.with_failing_webhooks(now - patience).await? {
            all.entry(app).or_default().has_failing_webhook = true;
        }
        for row in database.query(DEAD).bind(environment).all().await? {
            let (count, newest) = (row.get("dead")?, None);
            all.entry(row.get("app")?).or_default().dead = Some(Extent { count, newest });
        }
        for (app, key) in self.ending_keys(now).await? {
            all.entry(app).or_default().keys.push(key);
        }
        Ok(all)
    }

    /// Each with its app. A key that expired long ago was meant to.
    pub(super) async fn ending_keys(
        &self,
        now: Timestamp,
    ) -> anyhow::Result<Vec<(String, Expiry)>> {
        let environment = self.database.scope().environment().as_str();
        let query = self.database.query(ENDING_KEYS).bind(environment);
        let query = query.bind(now - EXPIRY_NOTICE).bind(now + EXPIRY_NOTICE);
        let mut keys = Vec::new();
        for row in query.all().await? {
            let (kind, name, at) = ("key", row.get("name")?, row.get("expires_at")?);
            keys.push((row.get("app")?, Expiry { kind, name, at }));
        }
        Ok(keys)
    }
}
