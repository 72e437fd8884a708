//! Which app a page belongs to. Its address has only a token.

use satim_inbox::Database;
use satim_payments::Error;

use crate::handle::is_token;

/// The app, in the database's environment, that has the link with this token.
///
/// # Errors
/// If the database fails.
pub async fn app_of_link_token(database: &Database, token: &str) -> Result<Option<String>, Error> {
    let sql = "SELECT app FROM billing_links WHERE token = $1 AND environment = $2";
    app_of(database, sql, token).await
}

/// The same for a bill.
///
/// # Errors
/// If the database fails.
pub async fn app_of_bill_token(database: &Database, token: &str) -> Result<Option<String>, Error> {
    let sql = "SELECT app FROM billing_bills WHERE token = $1 AND environment = $2";
    app_of(database, sql, token).await
}

async fn app_of(
    database: &Database,
    sql: &'static str,
    token: &str,
) -> Result<Option<String>, Error> {
    if !is_token(token) {
        return Ok(None);
    }
    let environment = database.scope().environment().as_str();
    let query = database.query(sql).planned_once();
    let owners = query.bind(token).bind(environment).all().await?;
    // Only a copy of an app under another name shares a token. Every instance must choose alike.
    let owners = owners.iter().map(|row| row.get::<String>("app"));
    Ok(owners.collect::<Result<Vec<_>, _>>()?.into_iter().min())
}
