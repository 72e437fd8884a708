//! Walking the payments that were active in a period, along an index and a batch at a time.

use std::time::Duration;

use jiff::Timestamp;

use super::columns::Columns;
use super::{OURS, Store};
use crate::Error;
use crate::model::{PaymentId, Period};

const IDS_AT_ONCE: usize = 100;
/// A long period takes longer to count than a statement is usually given.
const REPORT_TIMEOUT: Duration = Duration::from_secs(120);

/// Why a payment belongs to a period. None belongs to it for both reasons.
#[derive(Clone, Copy)]
pub(crate) enum Activity {
    /// An order was registered for it.
    Ordered,
    /// It was paid by an order of another time, as a captured hold may be.
    OnlyPaid,
}

/// A payment's place in a walk.
pub(crate) type Place = (Timestamp, PaymentId);

impl Activity {
    pub(crate) const ALL: [Self; 2] = [Self::Ordered, Self::OnlyPaid];

    /// Each payment once, as `id` and `at`, from `$5` to the end of the period `$3..$4`.
    fn sql(self) -> String {
        // `+ 0` and `COALESCE` keep this lookup on the payment's own rows. PostgreSQL would take
        // `created_at + 0` as proof that the partial index of times applies, and walk all of it.
        let first_order = |payment| {
            format!(
                "(SELECT MIN(position + 0) FROM pay_attempts WHERE {OURS} AND payment_id = {payment}
                  AND COALESCE(created_at, 0) >= $3 AND COALESCE(created_at, 0) < $4 AND COALESCE(order_id, '') <> '')"
            )
        };
        match self {
            Self::Ordered => format!(
                "SELECT payment_id AS id, created_at AS at FROM pay_attempts AS attempt
                 WHERE {OURS} AND created_at >= $5 AND created_at < $4 AND position = {}",
                first_order("attempt.payment_id")
            ),
            Self::OnlyPaid => format!(
                "SELECT id, paid_at AS at FROM pay_payments AS payment
                 WHERE {OURS} AND paid_at >= $5 AND paid_at < $4 AND {} IS NULL",
                first_order("payment.id")
            ),
        }
    }
}

impl Store {
    /// The next few payments of the walk.
    pub(crate) async fn active_in(
        &self,
        period: Period,
        activity: Activity,
        after: Option<&Place>,
    ) -> Result<Vec<Place>, Error> {
        let (at, id) = after.map_or((period.start(), ""), |(at, id)| (*at, id.as_str()));
        let query = self.database.scoped(format!(
            "SELECT id, at FROM ({}) AS active WHERE at > $5 OR id > $6 ORDER BY at, id LIMIT {IDS_AT_ONCE}",
            activity.sql()
        ));
        let query = query
            .bind(period.start())
            .bind(period.end())
            .bind(at)
            .bind(id);
        let found = query.timeout(REPORT_TIMEOUT).all().await?;
        found
            .iter()
            .map(|row| Ok((row.get("at")?, row.parsed("id")?)))
            .collect()
    }

    pub(crate) async fn count_active_in(&self, period: Period) -> Result<u64, Error> {
        let mut total = 0;
        for activity in Activity::ALL {
            let sql = format!(
                "SELECT COUNT(*) AS payments FROM ({}) AS active",
                activity.sql()
            );
            let query = self
                .database
                .scoped(sql)
                .bind(period.start())
                .bind(period.end());
            let counted = query
                .bind(period.start())
                .timeout(REPORT_TIMEOUT)
                .one()
                .await?;
            total += counted.get::<u64>("payments")?;
        }
        Ok(total)
    }
}
