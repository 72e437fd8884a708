//! Storing new payments. Those that arrive together share one commit.

use std::collections::HashSet;

use satim_inbox::{Database, Grouped, Priority};

use super::{JOB_KIND, Store, rows};
use crate::Error;
use crate::model::{EntryKind, Payment, PaymentId, TimelineEntry};

pub(super) struct Creation(Payment);

impl Store {
    /// Stores a new payment and its expiry timer. False if its reference is taken.
    pub(crate) async fn insert(&self, payment: &Payment) -> Result<bool, Error> {
        let creation = Creation(payment.clone());
        let is_stored = self.creations.write(&self.database, creation).await?;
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

    async fn commit(database: &Database, group: &[Self]) -> satim_inbox::Result<Vec<bool>> {
        let inserted = insert(database, group)
            .await
            .map_err(Error::for_the_group)?;
        Ok(group.iter().map(|it| inserted.contains(&it.0.id)).collect())
    }
}

async fn insert(database: &Database, group: &[Creation]) -> Result<HashSet<PaymentId>, Error> {
    let mut payments: Vec<_> = group.iter().map(|it| &it.0).collect();
    // J9: two instances that are given the same references take them in the same order.
    payments.sort_by_key(|payment| &payment.reference);
    let mut tx = database.begin().await?;
    let inserted = rows::insert_payments(&mut tx, &payments).await?;
    payments.retain(|payment| inserted.contains(&payment.id));

    let entries: Vec<_> = payments.iter().map(|it| first_entry(it)).collect();
    let entries: Vec<_> = payments.iter().map(|it| &it.id).zip(&entries).collect();
    rows::write_entries(&mut tx, &entries).await?;
    let expiries = payments
        .iter()
        .map(|it| (it.id.as_str(), it.expires_at, Priority::Low));
    tx.schedule_all(JOB_KIND, &Vec::from_iter(expiries)).await?;
    tx.commit().await?;
    Ok(inserted)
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
