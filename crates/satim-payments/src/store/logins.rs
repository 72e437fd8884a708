//! What the books know of a gateway login, for whoever keeps its credentials.

use satim::Client;
use satim_inbox::Transaction;

use crate::Error;

/// Whether the transaction's app may have an order under this login (M4).
///
/// # Errors
/// If the database fails.
pub async fn has_orders(tx: &mut Transaction, username: &str) -> Result<bool, Error> {
    // The first account also has the attempts of format 1, which name none and were not counted.
    let sql = "SELECT account FROM pay_accounts WHERE app = $1 AND environment = $2 AND account = $3
               AND (issued > 0 OR (position = 0 AND EXISTS (
                   SELECT 1 FROM pay_attempts WHERE app = $1 AND environment = $2 AND account IS NULL)))";
    let query = tx.scoped(sql).bind(Client::account_id_of(username));
    Ok(query.optional().await?.is_some())
}
