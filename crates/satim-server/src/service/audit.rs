//! Who changed a merchant, a key, a webhook or an operator. An entry holds no secret.

use satim_inbox::{Result, Transaction};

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
