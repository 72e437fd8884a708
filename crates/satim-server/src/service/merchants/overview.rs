//! How every merchant stands, in a few queries that open none of them.

use std::collections::HashSet;

use jiff::Timestamp;
use satim_inbox::Stats;
use satim_payments::{ALGIERS, AppOverview};

use crate::service::Service;
use crate::service::checks::Finding;

pub(crate) struct Standing {
    pub name: String,
    pub title: String,
    pub is_home: bool,
    pub is_suspended: bool,
    /// None if it has never had payments.
    pub books: Option<AppOverview>,
    pub jobs: Stats,
    pub has_failing_webhook: bool,
    pub failed_check: Option<Finding>,
}

impl Service {
    /// The home merchant, then the others by name. A webhook is failing if a delivery that was made
    /// before `failing_before` waits for another try.
    pub(crate) async fn standings(
        &self,
        failing_before: Timestamp,
    ) -> anyhow::Result<Vec<Standing>> {
        self.refresh().await?;
        let today = ALGIERS.to_datetime(self.database.now()).date();
        // These two have another service's apps too, which no name below asks for.
        let mut books = satim_payments::overview_of_apps(&self.database, today).await?;
        let mut jobs = self.database.stats_of_apps().await?;
        let failing = self.with_failing_webhooks(failing_before).await?;
        let (mut failed_checks, listing) = (self.failed_checks().await?, self.listing());

        let home = (self.name(), &self.settings.shop.name);
        let stored = listing.stored().map(|it| (it.name.as_str(), &it.title));
        let standings = [home]
            .into_iter()
            .chain(stored)
            .map(|(name, title)| Standing {
                name: name.into(),
                title: title.clone(),
                is_home: name == self.name(),
                is_suspended: listing.is_suspended(name),
                books: books.remove(name),
                jobs: jobs.remove(name).unwrap_or_default(),
                has_failing_webhook: failing.contains(name),
                failed_check: failed_checks.remove(name),
            });
        Ok(standings.collect())
    }

    pub(in crate::service) async fn with_failing_webhooks(
        &self,
        before: Timestamp,
    ) -> satim_inbox::Result<HashSet<String>> {
        let sql = "SELECT app FROM (
                       SELECT app FROM server_merchants WHERE service = $1 AND environment = $2 UNION SELECT $1) AS ours
                   WHERE (SELECT id FROM inbox_jobs
                          WHERE app = ours.app AND environment = $2 AND finished_at IS NULL
                              AND kind >= 'webhook:' AND kind < 'webhook;'
                              AND last_error IS NOT NULL AND created_at <= $3 LIMIT 1) IS NOT NULL";
        let rows = self.database.scoped(sql).bind(before).all().await?;
        rows.iter().map(|row| row.get("app")).collect()
    }
}
