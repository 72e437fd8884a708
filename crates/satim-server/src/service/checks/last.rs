//! What the gateway answered when the console last checked a merchant. It is kept in the merchant's
//! row, so that showing it calls nobody.

use std::collections::HashMap;
use std::time::Duration;

use jiff::Timestamp;
use tokio::time::timeout;

use super::{Finding, Verdict};
use crate::service::{Change, Merchant, Service, webhooks};
use crate::settings::Webhook;

/// A person is waiting for the page.
const PATIENCE: Duration = Duration::from_secs(15);

pub(crate) struct LastCheck {
    pub at: Timestamp,
    pub findings: Vec<Finding>,
}

impl Service {
    /// Asks the gateway, and keeps its answer unless the merchant has changed meanwhile.
    pub(crate) async fn check_gateway(
        &self,
        merchant: &Merchant,
        actor: &str,
    ) -> anyhow::Result<()> {
        let findings = timeout(PATIENCE, super::gateway(&merchant.settings)).await;
        let findings = findings.unwrap_or_else(|_| {
            let detail = format!("no answer within {} seconds", PATIENCE.as_secs());
            vec![Finding::fail(
                "gateway",
                "gateway-slow",
                detail,
                "Check again later.",
            )]
        });
        let mut change = self.change_merchant(merchant.name(), actor).await?;
        // The home merchant may have had no row until now, and only a restart changes its account.
        let sql = "UPDATE server_merchants SET checked_at = $3, findings = $4
                   WHERE app = $1 AND environment = $2 AND (revision = $5 OR app = service)";
        let now = change.tx.now();
        let update = change.tx.scoped(sql).bind(now);
        let update = update.bind(serde_json::to_string(&findings)?);
        update.bind(merchant.revision).execute().await?;
        Ok(change.commit().await?)
    }

    pub(crate) async fn last_check(&self, name: &str) -> anyhow::Result<Option<LastCheck>> {
        let sql = "SELECT checked_at, findings FROM server_merchants
                   WHERE app = $1 AND environment = $2 AND findings IS NOT NULL";
        let database = self.database.for_app(name)?;
        let Some(row) = database.scoped(sql).optional().await? else {
            return Ok(None);
        };
        Ok(Some(LastCheck {
            at: row.get("checked_at")?,
            findings: serde_json::from_str(&row.get::<String>("findings")?)?,
        }))
    }

    /// Each merchant whose last check failed, with what failed.
    pub(crate) async fn failed_checks(&self) -> anyhow::Result<HashMap<String, Finding>> {
        let sql = r#"SELECT app, findings FROM server_merchants
                     WHERE service = $1 AND environment = $2 AND findings LIKE '%"failed"%'"#;
        let mut failed = HashMap::new();
        for row in self.database.scoped(sql).all().await? {
            let findings: Vec<Finding> = serde_json::from_str(&row.get::<String>("findings")?)?;
            if let Some(first) = findings
                .into_iter()
                .find(|it| it.verdict == Verdict::Failed)
            {
                failed.insert(row.get("app")?, first);
            }
        }
        Ok(failed)
    }

    /// The secrets that have ended or soon will, those of stored webhooks included.
    pub(crate) async fn check_secrets(&self, merchant: &Merchant) -> anyhow::Result<Vec<Finding>> {
        let stored = webhooks::list(&self.vault, (&merchant.database).into()).await?;
        let stored = stored.iter().filter_map(|it| it.document.settings().ok());
        let stored: Vec<Webhook> = stored.collect();
        Ok(super::secrets(&merchant.settings, &stored))
    }
}

impl Change<'_> {
    /// What the gateway said of other credentials no longer holds.
    pub(in crate::service) async fn forget_check(&mut self) -> satim_inbox::Result<()> {
        let sql = "UPDATE server_merchants SET checked_at = NULL, findings = NULL WHERE app = $1 AND environment = $2";
        self.tx.scoped(sql).execute().await.map(drop)
    }
}
