//! The job that queues each morning's reminders. Running it again queues nothing more.

use std::collections::HashMap;
use std::time::Instant;

use jiff::civil::Date;
use satim_inbox::{Database, Handler, HandlerError, Job, Outcome, Priority};
use satim_payments::BillId;
use satim_payments::internal::{Columns, let_others_write};

use super::mails::{self, BillMail, Lane};
use super::schedule::{day_of, days_after, in_daytime, morning_of, step_due};
use super::upkeep::{BILLS_A_COMMIT, remind_from};
use super::{OURS, is_active};
use crate::service::preferences::Preferences;

pub(super) struct Reminders {
    pub has_mail: bool,
}

impl Handler for Reminders {
    async fn run(&self, job: Job) -> Result<Outcome, HandlerError> {
        let (database, now) = (job.database(), job.database().now());
        let steps = Preferences::read(database.into()).await?.remind_days;
        let state = database.scoped(format!(
            "SELECT remind_from FROM server_mailings WHERE {OURS}"
        ));
        // A first e-mail, a new schedule and the end of a suspension each wake it.
        let Some(state) = state.optional().await? else {
            return Ok(Outcome::finish());
        };
        if steps.is_empty() || !is_active(database.into()).await? {
            return Ok(Outcome::finish());
        }
        if in_daytime(now) > now {
            return Ok(Outcome::snooze(in_daytime(now), Priority::Normal));
        }
        let (from, today): (Date, _) = (state.parsed("remind_from")?, day_of(now));
        if self.has_mail && from <= today {
            for step in &steps {
                let due = [from, today].map(|it| days_after(it, -step));
                queue_reminders(database, due, &steps).await?;
            }
        }
        // Tomorrow's run looks at today again, for a due date that is corrected later today.
        let mut tx = database.begin().await?;
        remind_from(&mut tx, today).await?;
        let tomorrow = morning_of(days_after(today, 1));
        Ok(job
            .complete(tx, Outcome::snooze(tomorrow, Priority::Normal))
            .await?)
    }
}

/// For the open bills that fall due from the first day to the last.
async fn queue_reminders(
    database: &Database,
    [first, last]: [Date; 2],
    steps: &[i16],
) -> anyhow::Result<()> {
    let mut after = (first.to_string(), String::new());
    loop {
        let page = database.scoped(format!(
            "SELECT id, due_on FROM billing_bills
             WHERE {OURS} AND status = 'open' AND (due_on, id) > ($3, $4) AND due_on <= $5
             ORDER BY due_on, id LIMIT {BILLS_A_COMMIT}"
        ));
        let rows = page
            .bind(&after.0)
            .bind(&after.1)
            .bind(last.to_string())
            .all()
            .await?;
        let mut bills: Vec<(BillId, Date)> = Vec::new();
        for row in &rows {
            bills.push((row.parsed("id")?, row.parsed("due_on")?));
            after = (row.get("due_on")?, row.get("id")?);
        }
        let mut earlier: HashMap<BillId, Vec<BillMail>> = HashMap::new();
        for mail in mails::of_bills(database, &Vec::from_iter(bills.iter().map(|it| &it.0))).await?
        {
            earlier.entry(mail.bill_id.clone()).or_default().push(mail);
        }
        let wanted = Vec::from_iter(bills.into_iter().filter_map(|(bill, due_on)| {
            let step = step_due(due_on, steps, earlier.get(&bill)?, database.now())?;
            Some((bill, Some(step)))
        }));
        if !wanted.is_empty() {
            let (began, mut tx) = (Instant::now(), database.begin().await?);
            mails::ask(&mut tx, Lane::Automatic, &wanted).await?;
            tx.commit().await?;
            let_others_write(database, began).await;
        }
        if rows.len() < BILLS_A_COMMIT {
            return Ok(());
        }
    }
}
