//! Making every merchant of a restored database safe to serve (P11, M9).
//!
//! One statement first notes that each is restored. No merchant with that note is served before it
//! has been marked, so neither a crash nor broken settings can leave one that sends its refunds again.

use super::{Merchant, Record};
use crate::service::Service;

impl Service {
    /// Call it before anything else is done with a backup. The home merchant is always open, so the
    /// caller marks that one itself.
    pub(crate) async fn note_restore(&self) -> anyhow::Result<()> {
        let sql = "UPDATE server_merchants SET is_restored = TRUE WHERE service = $1 AND environment = $2 AND app <> $1";
        self.database.scoped(sql).execute().await?;
        Ok(())
    }

    /// The stored merchants whose lost orders are being looked for, or will be.
    pub(crate) async fn recovering_merchants(&self) -> anyhow::Result<Vec<String>> {
        let today = satim_payments::ALGIERS
            .to_datetime(self.database.now())
            .date();
        let apps = satim_payments::overview_of_apps(&self.database, today).await?;
        let is_recovering =
            |it: &&Record| it.is_restored || apps.get(&it.name).is_some_and(|it| it.is_recovering);
        Ok(self
            .listing()
            .stored()
            .filter(is_recovering)
            .map(|it| it.name.clone())
            .collect())
    }

    /// Opens a merchant for a command that goes through them all, and does not keep it open.
    pub(crate) async fn open_apart(&self, record: &Record) -> anyhow::Result<Merchant> {
        Merchant::open(self, &record.name, Some(record)).await
    }
}

impl Merchant {
    /// Starts its search for lost orders, and voids its cursors. Gives how many open operations
    /// became unknown. Repeating it is harmless.
    pub(crate) async fn mark_restored(&self) -> anyhow::Result<u64> {
        let unknown_operations = match self.payments() {
            Ok(payments) => payments.after_restore().await? as u64,
            Err(_) => 0,
        };
        self.database.after_restore().await?;
        crate::service::mailing::after_restore(&self.database).await?;
        let mut tx = self.database.begin().await?;
        for sql in [
            // Since the backup, a captcha may have been used.
            "DELETE FROM server_captchas WHERE app = $1 AND environment = $2",
            "UPDATE server_merchants SET is_restored = FALSE WHERE app = $1 AND environment = $2",
        ] {
            tx.scoped(sql).execute().await?;
        }
        tx.commit().await?;
        Ok(unknown_operations)
    }

    /// Marks it if a restore could not. `listed` may be older than the marking.
    pub(super) async fn finish_restore(&self, listed: Option<&Record>) -> anyhow::Result<()> {
        if listed.is_some_and(|it| it.is_restored)
            && Record::read((&self.database).into())
                .await?
                .is_some_and(|it| it.is_restored)
        {
            self.mark_restored().await?;
        }
        Ok(())
    }
}
