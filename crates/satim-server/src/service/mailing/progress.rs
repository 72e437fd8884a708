//! How far the sending of many bills has come.

use std::time::Duration;

use jiff::Timestamp;
use satim_billing::Bill;
use satim_payments::internal::Columns;
use satim_payments::{BillId, Error};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Mailing, OURS, State, pace};

const TIMEOUT: Duration = Duration::from_secs(60);
const MAX_LISTED: usize = 50;

/// The state of a bill's latest e-mail, or else whether it could have one.
pub(super) const STANDING: &str = "COALESCE(
    (SELECT state FROM server_bill_mails AS mail
     WHERE mail.app = $1 AND mail.environment = $2 AND mail.bill_id = bill.id AND state <> 'skipped'
     ORDER BY asked_at DESC, try_at DESC LIMIT 1),
    (SELECT 'unsent' FROM pay_customers AS customer
     WHERE customer.app = $1 AND customer.environment = $2 AND customer.id = bill.customer_id
       AND email IS NOT NULL),
    'no_address')";

/// The open bills, each counted once, by what became of its latest e-mail.
#[derive(Default, Serialize, ToSchema)]
#[schema(as = BillSending)]
pub(crate) struct Progress {
    /// They have an address, and were never sent.
    pub unsent: u64,
    /// Their customer has no e-mail address.
    pub no_address: u64,
    /// Their e-mail has not left yet.
    pub waiting: u64,
    /// The mail server took it.
    pub sent: u64,
    /// The mail server's answer was lost twice.
    pub unknown: u64,
    /// The mail server refused the address or the e-mail.
    pub refused: u64,
    /// Whether sending has slowed down, because the mail server is down or has refused.
    pub is_delayed: bool,
    /// Whether some of `unsent` are older than a restore, which may have lost the record of their e-mail.
    pub may_repeat: bool,
    #[serde(skip)]
    pub last_unsent: Option<BillId>,
}

impl Mailing<'_> {
    /// The table and the condition, for which `$3` is the import's id or an empty text.
    pub(super) async fn open_bills(&self, import: Option<&str>) -> Result<String, Error> {
        let condition = match import {
            Some(id) => {
                let sql =
                    format!("SELECT id FROM billing_bills WHERE {OURS} AND import_id = $3 LIMIT 1");
                if id.contains('\0')
                    || self
                        .database()
                        .scoped(sql)
                        .bind(id)
                        .optional()
                        .await?
                        .is_none()
                {
                    return Err(Error::not_found("import"));
                }
                // The `|| ''` keeps the planner on the import's index.
                "import_id = $3 AND status || '' = 'open'"
            }
            None => "$3 = '' AND status = 'open'",
        };
        Ok(format!(
            "billing_bills AS bill WHERE {OURS} AND {condition}"
        ))
    }

    pub(crate) async fn progress(&self, import: Option<&str>) -> Result<Progress, Error> {
        let sql = format!(
            "SELECT {STANDING} AS standing, COUNT(*) AS bills, MAX(id) AS last, MIN(created_at) AS oldest
             FROM {} GROUP BY 1",
            self.open_bills(import).await?
        );
        let query = self.database().scoped(sql).bind(import.unwrap_or_default());
        let mut progress = Progress::default();
        for row in query.timeout(TIMEOUT).all().await? {
            let standing: String = row.get("standing")?;
            let count = match standing.parse() {
                Ok(State::Waiting | State::Sending) => &mut progress.waiting,
                Ok(State::Sent) => &mut progress.sent,
                Ok(State::Unknown) => &mut progress.unknown,
                Ok(State::Refused | State::Failed) => &mut progress.refused,
                _ if standing == "no_address" => &mut progress.no_address,
                _ => {
                    progress.last_unsent = Some(row.parsed("last")?);
                    progress.may_repeat = self.restored_at().await? > Some(row.get("oldest")?);
                    &mut progress.unsent
                }
            };
            *count += row.get::<u64>("bills")?;
        }
        progress.is_delayed = progress.waiting > 0 && self.is_delayed().await?;
        Ok(progress)
    }

    async fn restored_at(&self) -> Result<Option<Timestamp>, Error> {
        let sql = format!(
            "SELECT restored_at FROM server_mailings WHERE {OURS} AND restored_at IS NOT NULL"
        );
        let row = self.database().scoped(sql).optional().await?;
        Ok(row.map(|it| it.get("restored_at")).transpose()?)
    }

    pub(crate) async fn is_delayed(&self) -> Result<bool, Error> {
        pace::has_setbacks(self.line).await
    }

    /// The first open bills that no e-mail is known to reach, each with the name of its standing.
    pub(crate) async fn unreached(
        &self,
        import: Option<&str>,
    ) -> Result<Vec<(Bill, String)>, Error> {
        let sql = format!(
            "SELECT * FROM (SELECT id, {STANDING} AS standing FROM {}) AS bills
             WHERE standing IN ('no_address', 'refused', 'failed', 'unknown')
             ORDER BY standing = 'no_address', id LIMIT {MAX_LISTED}",
            self.open_bills(import).await?
        );
        let query = self.database().scoped(sql).bind(import.unwrap_or_default());
        let mut bills = Vec::new();
        for row in query.timeout(TIMEOUT).all().await? {
            bills.push((
                self.billing.bill(&row.parsed("id")?).await?,
                row.get("standing")?,
            ));
        }
        Ok(bills)
    }
}
