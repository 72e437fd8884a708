//! Who changed a merchant, a key, a webhook or an operator. An entry holds no secret.

use jiff::Timestamp;
use satim_inbox::{Database, Result, Row, Transaction};

pub(crate) struct Entry {
    pub id: i64,
    /// None for a change to the whole service.
    pub merchant: Option<String>,
    pub at: Timestamp,
    pub actor: String,
    pub action: String,
    pub subject: String,
    pub detail: String,
}

/// `action` is a noun and a past verb, such as `merchant.suspended`.
pub(super) struct NewEntry<'a> {
    pub merchant: Option<&'a str>,
    pub actor: &'a str,
    pub action: &'static str,
    pub subject: &'a str,
    pub detail: &'a str,
}

/// It is written with the change itself, so neither exists without the other.
pub(super) async fn record(tx: &mut Transaction, service: &str, entry: NewEntry<'_>) -> Result<()> {
    let sql =
        "INSERT INTO server_audit (app, environment, merchant, at, actor, action, subject, detail)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
    let (environment, now) = (tx.database().scope().environment(), tx.now());
    let insert = tx.query(sql).bind(service).bind(environment.as_str());
    let insert = insert.bind(entry.merchant).bind(now);
    let texts = [entry.actor, entry.action, entry.subject, entry.detail];
    let insert = texts.into_iter().fold(insert, |it, text| it.bind(text));
    insert.execute().await.map(drop)
}

/// The whole service's entries that are older than the id `before`, newest first.
pub(crate) async fn of_service(service: &Database, before: i64, most: i64) -> Result<Vec<Entry>> {
    let sql = "SELECT * FROM server_audit WHERE app = $1 AND environment = $2 AND id < $3
               ORDER BY id DESC LIMIT $4";
    let rows = service.scoped(sql).bind(before).bind(most).all().await?;
    rows.iter().map(Entry::of).collect()
}

/// The same for one merchant. A removed merchant's name can be given again, so its log begins where
/// the name last changed hands.
pub(crate) async fn of_merchant(
    service: &Database,
    merchant: &str,
    before: i64,
    most: i64,
) -> Result<Vec<Entry>> {
    let sql = "SELECT * FROM server_audit
               WHERE app = $1 AND environment = $2 AND merchant = $3 AND id < $4 AND id >= COALESCE((
                   SELECT CASE WHEN action = 'merchant.removed' THEN id + 1 ELSE id END FROM server_audit
                   WHERE app = $1 AND environment = $2 AND merchant = $3
                       AND action IN ('merchant.added', 'merchant.imported', 'merchant.removed')
                   ORDER BY id DESC LIMIT 1), 0)
               ORDER BY id DESC LIMIT $5";
    let query = service.scoped(sql).bind(merchant).bind(before).bind(most);
    query.all().await?.iter().map(Entry::of).collect()
}

impl Entry {
    fn of(row: &Row) -> Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            merchant: row.get("merchant")?,
            at: row.get("at")?,
            actor: row.get("actor")?,
            action: row.get("action")?,
            subject: row.get("subject")?,
            detail: row.get("detail")?,
        })
    }
}
