//! Giving their movements to the payments that were stored before there was a journal.
//!
//! The migration lists them, and each leaves the list in the transaction that writes its movements.
//! No instance changes a payment before it has seen the list empty.

use std::collections::HashMap;
use std::time::Duration;

use satim_inbox::{Database, retry_on_deadlock};

use super::columns::Columns;
use super::load::rows_of;
use super::whole::{self, IfLocked};
use super::{OURS, movements, rows};
use crate::Error;
use crate::model::{PaymentId, TimelineEntry};
use crate::rules::past_movements;

const PAYMENTS_A_COMMIT: usize = 1000;
/// The disk may still be busy with the migration, and a start that gives up serves nobody.
const PATIENCE: Duration = Duration::from_secs(600);

/// For every app of the database's environment. The other environment does its own when it opens.
pub(super) async fn derive_movements(database: &Database) -> Result<(), Error> {
    let (mut app, mut last) = (String::new(), String::new());
    loop {
        let next = database.query(format!(
            "SELECT app, payment_id FROM pay_unbooked
             WHERE environment = $1 AND (app, payment_id) > ($2, $3)
             ORDER BY app, payment_id LIMIT {PAYMENTS_A_COMMIT}"
        ));
        let next = next.bind(database.scope().environment().as_str());
        let next = next.bind(&app).bind(&last).all().await?;
        let Some(first) = next.first() else {
            return Ok(());
        };
        if app.is_empty() {
            tracing::info!("deriving the journal of movements from the payments' timelines");
        }
        app = first.get("app")?;
        let first: String = first.get("payment_id")?;
        for row in &next {
            if row.get::<String>("app")? == app {
                last = row.get("payment_id")?;
            }
        }
        let database = database.for_app(&app)?;
        retry_on_deadlock(|| derive_between(&database, &first, &last)).await?;
    }
}

async fn derive_between(database: &Database, first: &str, last: &str) -> Result<(), Error> {
    let (mut tx, app) = (database.begin().await?, database.scope().app());
    let listed = format!("FROM pay_unbooked WHERE {OURS} AND payment_id BETWEEN $3 AND $4");
    let wanted = format!("SELECT payment_id {listed}");
    let history = rows_of(database.engine(), "pay_history", "payment_id", &wanted);
    let history = tx.scoped(format!(
        "SELECT * FROM {history} WHERE kind IN ('reading', 'event') ORDER BY sequence"
    ));
    let mut timelines = HashMap::<PaymentId, Vec<TimelineEntry>>::new();
    for row in history.bind(first).bind(last).all().await? {
        let timeline = timelines.entry(row.parsed("payment_id")?).or_default();
        timeline.push(rows::read_entry(&row)?);
    }
    // An instance that starts at the same time waits here, and then finds them gone.
    let taken = tx.scoped(format!("DELETE {listed} RETURNING payment_id"));
    let taken = taken.bind(first).bind(last).all().await?;
    let ids = taken.iter().map(|row| row.parsed("payment_id"));
    let ids = ids.collect::<Result<Vec<PaymentId>, _>>()?;
    let keys = Vec::from_iter(ids.iter().map(|id| (app, id)));

    let mut derived = Vec::new();
    for (_, mut payment) in whole::lock(&mut tx, &keys, IfLocked::Wait).await? {
        let timeline = timelines.remove(&payment.id).unwrap_or_default();
        derived.extend(past_movements::derive(&mut payment, &timeline));
        let attempts = (0..).zip(&payment.attempts);
        let changed = attempts.filter(|(_, it)| it.watch.other_currency.is_some());
        let changed = changed.map(|(position, it)| ((app, &payment.id), position, it));
        rows::write_attempts(&mut tx, &Vec::from_iter(changed)).await?;
    }
    movements::write(&mut tx, &Vec::from_iter(derived.iter().map(|it| (app, it)))).await?;
    Ok(tx.commit_within(PATIENCE).await?)
}
