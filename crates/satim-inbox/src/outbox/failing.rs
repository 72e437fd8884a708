use jiff::Timestamp;

use super::{Outbox, Webhook};
use crate::Result;

/// A retry has the normal priority. Waits grow, so those whose next try is furthest away have
/// failed for longest, and a sample of them bounds the cost of a long outage. A delivery that once
/// succeeded, and was replayed, has only been failing since its first try after that.
const FAILING_SINCE: &str = "
    SELECT MIN(COALESCE(
        (SELECT MIN(started_at) FROM inbox_attempts WHERE job = retried.id AND claim >
            (SELECT MAX(claim) FROM inbox_attempts WHERE job = retried.id AND error IS NULL)),
        created_at)) AS since
    FROM (SELECT id, created_at FROM inbox_jobs
          WHERE app = $1 AND environment = $2 AND kind = $3 AND priority = 1
            AND finished_at IS NULL AND last_error IS NOT NULL
          ORDER BY run_at DESC LIMIT 200) AS retried";

impl Outbox {
    /// Since when deliveries to `webhook` have been failing, or `None` if none waits to be tried
    /// again. Dead deliveries are not counted. Fails in an outage.
    pub async fn failing_since(&self, webhook: &Webhook) -> Result<Option<Timestamp>> {
        let query = self.database.scoped(FAILING_SINCE).planned_once();
        let kind = webhook.subscription.kind.name();
        query.bind(kind).one().await?.get("since")
    }
}
