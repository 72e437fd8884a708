//! Storing new payments. Those that arrive together share one commit, whatever their apps.

use std::collections::HashSet;

use satim_inbox::{Database, Grouped, Priority, Scope};

use super::{JOB_KIND, Store, rows};
use crate::Error;
use crate::model::{EntryKind, Payment, TimelineEntry};

pub(super) struct Creation {
    scope: Scope,
    payment: Payment,
}

impl Store {
    /// Stores a new payment and its expiry timer. False if its reference is taken.
    pub(crate) async fn insert(&self, payment: &Payment) -> Result<bool, Error> {
        let creation = Creation {
            scope: self.database.scope().clone(),
            payment: payment.clone(),
        };
        let is_stored = self
            .commons
            .creations
            .write(&self.database, creation)
            .await?;
        if is_stored {
            self.note_reference().await;
        }
        Ok(is_stored)
    }
}

impl Grouped for Creation {
    type Target = Database;
    type Receipt = bool;
    const MAX_GROUP: usize = 128;

    fn scope(&self) -> Option<&Scope> {
        Some(&self.scope)
    }

    async fn commit(database: &Database, group: &[Self]) -> satim_inbox::Result<Vec<bool>> {
        insert(database, group).await.map_err(Error::for_the_group)
    }
}

/// Gives whether each was stored.
async fn insert(database: &Database, group: &[Creation]) -> Result<Vec<bool>, Error> {
    let asked: Vec<_> = group
        .iter()
        .map(|it| (it.scope.app(), &it.payment))
        .collect();
    let mut payments = asked.clone();
    // J9: two instances that are given the same references take them in the same order.
    payments.sort_by_key(|&(app, payment)| (app, &payment.reference));
    let mut tx = database.begin().await?;
    let inserted = rows::insert_payments(&mut tx, &payments).await?;
    let inserted: HashSet<_> = inserted
        .iter()
        .map(|(app, id)| (app.as_str(), id))
        .collect();
    let is_stored = |&(app, payment): &(&str, &Payment)| inserted.contains(&(app, &payment.id));
    payments.retain(is_stored);

    let entries: Vec<_> = payments.iter().map(|(_, it)| first_entry(it)).collect();
    let keys = payments.iter().map(|&(app, it)| (app, &it.id));
    rows::write_entries(&mut tx, &Vec::from_iter(keys.zip(&entries))).await?;
    let expiries = payments
        .iter()
        .map(|&(app, it)| ((app, it.id.as_str()), it.expires_at, Priority::Low));
    tx.schedule_all(JOB_KIND, &Vec::from_iter(expiries)).await?;
    tx.commit().await?;
    Ok(asked.iter().map(is_stored).collect())
}

fn first_entry(payment: &Payment) -> TimelineEntry {
    TimelineEntry {
        at: payment.created_at,
        kind: EntryKind::Payment,
        subject: payment.id.to_string(),
        state: "created".into(),
        actor: None,
        detail: Some(format!("{} {}", payment.amount, payment.currency)),
        job: None,
    }
}
