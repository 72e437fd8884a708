//! What a merchant has satim do by itself. These are not settings: a merchant with no programmer
//! changes them in the console, even the one that the settings file describes.

use std::ops::RangeInclusive;

use satim_inbox::{Executor, Transaction};
use satim_payments::Error;
use satim_payments::internal::{Columns, to_json};
use serde::Serialize;
use utoipa::ToSchema;

use super::{Merchant, Service};

pub(crate) const MAX_REMINDERS: usize = 6;
pub(crate) const REMIND_DAYS: RangeInclusive<i16> = -60..=365;
/// A payment's orders are read for a month, and a customer may ask about it for as long.
pub(crate) const ERASE_AFTER_DAYS: RangeInclusive<u32> = 31..=3660;

const READ: &str = "SELECT * FROM server_preferences WHERE app = $1 AND environment = $2";
const WRITE: &str = "
    INSERT INTO server_preferences (app, environment, send_receipts, remind_days, erase_after_days)
    VALUES ($1, $2, $3, $4, $5)
    ON CONFLICT (app, environment) DO UPDATE SET send_receipts = excluded.send_receipts,
        remind_days = excluded.remind_days, erase_after_days = excluded.erase_after_days";

/// What satim does by itself for this merchant.
#[derive(Clone, Debug, Default, PartialEq, Serialize, ToSchema)]
pub(crate) struct Preferences {
    /// Whether a paid payment's receipt is e-mailed to its customer.
    pub send_receipts: bool,
    /// The days on which an unpaid bill gets a reminder, counted from its due date: -3 is three days before it.
    pub remind_days: Vec<i16>,
    /// How many days customers' details are kept after they were last needed. Null keeps them.
    pub erase_after_days: Option<u32>,
}

impl Preferences {
    /// They are read each time that they matter, so every instance follows a change at once.
    pub(crate) async fn read(mut on: Executor<'_>) -> Result<Self, Error> {
        let Some(row) = on.scoped(READ).planned_once().optional().await? else {
            return Ok(Self::default());
        };
        Ok(Self {
            send_receipts: row.get("send_receipts")?,
            remind_days: row.json("remind_days")?,
            erase_after_days: row.get("erase_after_days")?,
        })
    }

    fn checked(mut self) -> Result<Self, Error> {
        self.remind_days.sort_unstable();
        self.remind_days.dedup();
        if self.remind_days.len() > MAX_REMINDERS
            || !self.remind_days.iter().all(|it| REMIND_DAYS.contains(it))
        {
            let (first, last) = REMIND_DAYS.into_inner();
            let cause =
                format!("must be at most {MAX_REMINDERS} days, each from {first} to {last}");
            return Err(Error::invalid("remind_days", cause));
        }
        if self
            .erase_after_days
            .is_some_and(|it| !ERASE_AFTER_DAYS.contains(&it))
        {
            let (least, most) = ERASE_AFTER_DAYS.into_inner();
            return Err(Error::invalid(
                "erase_after_days",
                format!("must be from {least} to {most}"),
            ));
        }
        Ok(self)
    }

    async fn write(&self, tx: &mut Transaction) -> Result<(), Error> {
        let write = tx
            .scoped(WRITE)
            .bind(self.send_receipts)
            .bind(to_json(&self.remind_days)?);
        write.bind(self.erase_after_days).execute().await?;
        Ok(())
    }
}

impl Service {
    /// Changes them from what they are at that moment. A bad value gives the payments' `Error`.
    pub(crate) async fn change_preferences(
        &self,
        merchant: &Merchant,
        actor: &str,
        edit: impl FnOnce(&mut Preferences),
    ) -> anyhow::Result<Preferences> {
        let mut change = self.change_merchant(merchant.name(), actor).await?;
        let before = Preferences::read((&mut change.tx).into()).await?;
        let mut after = before.clone();
        edit(&mut after);
        let after = after.checked()?;
        if after != before {
            after.write(&mut change.tx).await?;
            if after.erase_after_days != before.erase_after_days {
                super::erasure::wake_retention(&mut change.tx).await?;
            }
            if after.remind_days != before.remind_days {
                super::mailing::follow_new_schedule(&mut change.tx).await?;
            }
            change
                .audit("preferences.changed", merchant.name(), &to_json(&after)?)
                .await?;
            change.commit().await?;
        }
        Ok(after)
    }
}
