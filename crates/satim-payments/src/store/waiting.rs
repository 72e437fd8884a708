//! What waits for a person or for the gateway, in all apps at once.

use jiff::Timestamp;
use satim_inbox::Database;

use super::columns::Columns;
use crate::Error;

/// Each part but the last reads an index that holds only its own rows.
const WAITING: &str = "
    SELECT app, 'reviews' AS what, COUNT(*) AS total, MAX(created_at) AS newest FROM pay_reviews
    WHERE environment = $1 AND closure IS NULL GROUP BY app
    UNION ALL
    SELECT app, 'operations', COUNT(*), MAX(created_at) FROM pay_operations
    WHERE environment = $1 AND step = 'unknown' AND COALESCE(sent_at, created_at) <= $2 GROUP BY app
    UNION ALL
    SELECT app, 'attempts', COUNT(*), NULL FROM pay_attempts
    WHERE environment = $1 AND failing_since IS NOT NULL GROUP BY app
    UNION ALL
    SELECT app, 'searches', COUNT(*), NULL FROM pay_accounts
    WHERE environment = $1 AND recovery IS NOT NULL GROUP BY app";

/// What can be waiting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Waiter {
    /// Reviews that are open.
    Reviews,
    /// Operations whose outcome is unknown.
    Operations,
    /// Attempts whose last read failed.
    Attempts,
    /// Searches for lost orders.
    Searches,
}

/// Those of one kind, in one app.
#[derive(Clone, Debug)]
pub struct Waiting {
    /// Any app of the environment, even another service's.
    pub app: String,
    /// Their kind.
    pub what: Waiter,
    /// Never 0.
    pub count: u64,
    /// When the last review or operation was made.
    pub newest: Option<Timestamp>,
}

/// One query. An operation counts only if it was sent before `sent_before`.
///
/// # Errors
/// If the database fails.
pub async fn waiting_in_apps(
    database: &Database,
    sent_before: Timestamp,
) -> Result<Vec<Waiting>, Error> {
    let environment = database.scope().environment().as_str();
    let query = database.query(WAITING).bind(environment).bind(sent_before);
    let read = |row: &satim_inbox::Row| {
        Ok(Waiting {
            app: row.get("app")?,
            what: row.parsed("what")?,
            count: row.get("total")?,
            newest: row.get("newest")?,
        })
    };
    query.all().await?.iter().map(read).collect()
}
