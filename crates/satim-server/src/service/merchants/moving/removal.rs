//! Removing a merchant with all its data, unless money is unsettled.

use std::time::Duration;

use satim_payments::Unsettled;
use tokio::time::sleep;

use super::pages::READING_TIMEOUT;
use super::stage::{Hold, Stage};
use crate::service::merchants::{Record, Status};
use crate::service::{Change, Refusal, Service};

/// By then every instance has stopped serving the merchant, and its requests have ended.
const FOLLOWED_WITHIN: Duration = Duration::from_secs(5);

/// A removal that nothing stands in the way of, and that has not begun.
pub(crate) struct Removal {
    record: Record,
    pub payments: u64,
    /// Events that some webhook has not accepted, and now never will.
    pub undelivered_events: u64,
}

impl Service {
    /// Changes nothing, except to call off an interrupted removal that could not go on.
    pub(crate) async fn plan_removal(&self, name: &str, actor: &str) -> anyhow::Result<Removal> {
        if name == self.name() {
            let sentence = format!(
                "{name:?} is the merchant of the settings file, which cannot be removed: suspend it instead"
            );
            return Err(Refusal::Conflict("home_merchant", sentence).into());
        }
        let unknown = || Refusal::NoSuchMerchant(name.into());
        let database = self.database.for_app(name).map_err(|_| unknown())?;
        let record = Record::read((&database).into()).await?;
        let record = record
            .filter(|it| it.service == self.name())
            .ok_or_else(unknown)?;
        if has_its_books(&record)
            && let Some(refusal) = self.obstacle(&record).await?
        {
            self.call_off_removal(name, actor).await?;
            return Err(refusal.into());
        }
        let counts = database.scoped(
            "SELECT (SELECT COUNT(*) FROM pay_payments WHERE app = $1 AND environment = $2) AS payments,
                    COUNT(DISTINCT event) AS events
             FROM (SELECT kind, event FROM inbox_jobs WHERE app = $1 AND environment = $2 AND finished_at IS NULL
                   UNION ALL
                   SELECT kind, event FROM inbox_jobs WHERE app = $1 AND environment = $2 AND state = 'dead') AS jobs
             WHERE kind LIKE 'webhook:%'",
        );
        let counts = counts.timeout(READING_TIMEOUT).one().await?;
        Ok(Removal {
            record,
            payments: counts.get("payments")?,
            undelivered_events: counts.get("events")?,
        })
    }

    /// If it is interrupted, the merchant stays moving, and a new removal goes on from there.
    pub(crate) async fn remove_merchant(
        &self,
        removal: &Removal,
        actor: &str,
    ) -> anyhow::Result<()> {
        let Removal { record, .. } = removal;
        let (name, title, host) = (&record.name, &record.title, record.host.as_deref());
        let mut change = Change::begin(self, Some(name), actor).await?;
        if change.record().await?.map(|it| it.revision) != Some(record.revision) {
            let sentence = format!("{name:?} has been changed meanwhile, and was not removed");
            return Err(Refusal::Conflict("merchant_changed", sentence).into());
        }
        let stage = match record.stage {
            Some(Stage::Importing) => Stage::Deleting,
            Some(stage) => stage,
            None if record.status == Status::Suspended => Stage::ClosingSuspended,
            None => Stage::ClosingActive,
        };
        let mut hold = Hold::take(&mut change, title, host, stage).await?;
        change.commit().await?;

        if stage != Stage::Deleting {
            sleep(FOLLOWED_WITHIN).await;
            let obstacle = self.obstacle(record).await;
            if let Some(error) = obstacle.map_or_else(Some, |it| it.map(Into::into)) {
                self.call_off_removal(name, actor).await?;
                return Err(error);
            }
            let mut change = hold.change(self, actor).await?;
            let deleting = Hold::take(&mut change, title, None, Stage::Deleting).await?;
            // Without these, even an instance that was frozen meanwhile can make no order.
            for table in ["server_secrets", "pay_accounts"] {
                let sql = format!("DELETE FROM {table} WHERE app = $1 AND environment = $2");
                change.tx.scoped(sql).execute().await?;
            }
            change.commit().await?;
            hold = deleting;
        }

        hold.empty_tables().await?;
        let mut change = hold.change(self, actor).await?;
        change.remove_people_of(name).await?;
        change.forget_merchant().await?;
        change.audit("merchant.removed", name, "").await?;
        Ok(change.commit().await?)
    }

    /// Serves the merchant as before, if its removal has deleted nothing yet.
    pub(crate) async fn call_off_removal(&self, name: &str, actor: &str) -> anyhow::Result<()> {
        let mut change = Change::begin(self, Some(name), actor).await?;
        let Some(record) = change
            .record()
            .await?
            .filter(|it| it.service == self.name())
        else {
            return Ok(());
        };
        let status = match record.stage {
            Some(Stage::ClosingActive) => Status::Active,
            Some(Stage::ClosingSuspended) => Status::Suspended,
            _ => return Ok(()),
        };
        change
            .write_record(&record.title, record.host.as_deref(), status)
            .await?;
        Ok(change.commit().await?)
    }

    async fn obstacle(&self, record: &Record) -> anyhow::Result<Option<Refusal>> {
        let name = &record.name;
        let mut unsettled = satim_payments::unsettled(&self.database.for_app(name)?).await?;
        // Its search begins when it is next opened.
        unsettled.is_recovering |= record.is_restored;
        let sentence = format!(
            "{name} was not removed, because some of its money is unsettled:\n{}\n\
             To stop new payments meanwhile, run `satim merchants suspend {name}`",
            describe_unsettled(&unsettled, name)
        );
        Ok((!unsettled.is_empty()).then_some(Refusal::Conflict("unsettled_money", sentence)))
    }
}

/// What is left of a half-done import or deletion says nothing about money.
fn has_its_books(record: &Record) -> bool {
    !matches!(record.stage, Some(Stage::Importing | Stage::Deleting))
}

/// A line for each thing that is unsettled, with how to settle it.
pub(crate) fn describe_unsettled(unsettled: &Unsettled, name: &str) -> String {
    let run = |command| format!("`satim {command} --merchant {name}`");
    let waits = "this ends by itself while the service runs";
    let counted = [
        (
            unsettled.payable_payments,
            "payments whose card page is open or is still checked",
            waits.into(),
        ),
        (
            unsettled.unacknowledged_orders,
            "paid orders that are not acknowledged yet",
            waits.into(),
        ),
        (
            unsettled.holds,
            "holds",
            format!(
                "capture or release each one that {} shows",
                run("payments list --status authorized")
            ),
        ),
        (
            unsettled.open_operations,
            "refunds, captures or reversals with no outcome yet",
            format!("{} names them", run("reconcile")),
        ),
        (
            unsettled.open_reviews,
            "open reviews",
            format!(
                "close each one that {} shows",
                run("payments list --review")
            ),
        ),
        (
            unsettled.charges_set_aside,
            "charges that are set aside",
            format!(
                "refund each one that {} shows",
                run("payments list --set-aside")
            ),
        ),
        (
            unsettled.unreadable_attempts,
            "orders that the gateway does not answer about",
            format!("{} looks for the cause", run("check")),
        ),
    ];
    let counted = counted.iter().filter(|(count, ..)| *count > 0);
    let mut lines =
        Vec::from_iter(counted.map(|(count, what, how)| format!("  {what}: {count} ({how})")));
    if unsettled.is_recovering {
        lines.push(format!(
            "  the search for lost orders is not over (see {})",
            run("recovery")
        ));
    }
    lines.join("\n")
}
