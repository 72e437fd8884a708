//! Format 1 stored each challenge. A page that was open during the upgrade still has one of those.

use satim_inbox::Database;
use satim_payments::PaymentId;

use super::Known;

const FIND: &str = "
    SELECT answer, expires_at FROM server_captchas
    WHERE app = $1 AND environment = $2 AND payment_id = $3 AND id = $4";

pub(super) async fn find<'a>(
    database: &Database,
    payment: &PaymentId,
    id: &'a str,
) -> satim_inbox::Result<Option<Known<'a>>> {
    if hex::decode(id).is_err() {
        return Ok(None);
    }
    let query = database.scoped(FIND).bind(payment.as_str()).bind(id);
    let Some(row) = query.optional().await? else {
        return Ok(None);
    };
    Ok(Some(Known {
        name: id,
        expiry: row.get("expires_at")?,
        answer: row.get("answer")?,
    }))
}
