//! What a link keeps about a payment that is erased (B4).

use satim_inbox::Transaction;
use satim_payments::{Error, Payment};

use crate::handle::OURS;

/// An idempotency key may have been made of the payer's details, and its hash would confirm a guess.
/// The hash of their network goes too.
pub(crate) async fn forget_requests(
    tx: &mut Transaction,
    payments: &[&Payment],
) -> Result<(), Error> {
    for payment in payments {
        if let Some(link) = &payment.link_id {
            let sql = format!(
                "UPDATE billing_sales SET request = NULL, visitor = NULL
                 WHERE {OURS} AND link_id = $3 AND payment_id = $4"
            );
            let update = tx.scoped(sql).bind(link.as_str()).bind(payment.id.as_str());
            update.execute().await?;
        }
    }
    Ok(())
}
