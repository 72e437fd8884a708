//! Storing new payments. Those that arrive together share one commit, whatever their apps.

use std::collections::HashSet;

use satim_inbox::{Database, Grouped, Priority, Scope, Transaction};

use super::{JOB_KIND, Store, as_stored, customers, rows};
use crate::Error;
use crate::model::{CustomerDetails, CustomerId, EntryKind, Payment, TimelineEntry};
use crate::rules::erasure::{self, Extent};

pub(super) struct Creation {
    scope: Scope,
    payment: Payment,
    customer: Option<CustomerDetails>,
}

impl Store {
    /// Stores a new payment with its customer and its expiry timer. None if its reference is taken.
    pub(crate) async fn insert(
        &self,
        payment: &Payment,
        customer: Option<&CustomerDetails>,
    ) -> Result<Option<Payment>, Error> {
        let creation = self.creation(payment, customer);
        let stored = (self.commons.creations.write(&self.database, creation)).await?;
        if stored.is_some() {
            self.note_reference().await;
        }
        Ok(stored)
    }

    /// As [`insert`](Self::insert), in the caller's transaction.
    pub(crate) async fn insert_in(
        &self,
        tx: &mut Transaction,
        payment: &Payment,
        customer: Option<&CustomerDetails>,
    ) -> Result<Option<Payment>, Error> {
        let stored = insert(tx, &[self.creation(payment, customer)]).await?;
        Ok(stored.into_iter().next().flatten())
    }

    fn creation(&self, payment: &Payment, customer: Option<&CustomerDetails>) -> Creation {
        Creation {
            scope: self.database.scope().clone(),
            payment: payment.clone(),
            customer: customer.cloned(),
        }
    }
}

impl Grouped for Creation {
    type Target = Database;
    type Receipt = Option<Payment>;
    const MAX_GROUP: usize = 128;

    fn scope(&self) -> Option<&Scope> {
        Some(&self.scope)
    }

    async fn commit(
        database: &Database,
        group: &[Self],
    ) -> satim_inbox::Result<Vec<Self::Receipt>> {
        let mut tx = database.begin().await?;
        let stored = insert(&mut tx, group).await.map_err(Error::for_the_group)?;
        tx.commit().await?;
        Ok(stored)
    }
}

/// Gives each as it was stored, if it was.
async fn insert(tx: &mut Transaction, group: &[Creation]) -> Result<Vec<Option<Payment>>, Error> {
    let (asked, new_customers) = with_customers(tx, group).await?;
    let mut payments = Vec::from_iter(asked.iter().map(|(app, it)| (*app, it)));
    // J9: two instances that are given the same references take them in the same order.
    payments.sort_by_key(|&(app, payment)| (app, &payment.reference));
    let inserted = rows::insert_payments(tx, &payments).await?;
    let inserted: HashSet<_> = inserted
        .iter()
        .map(|(app, id)| (app.as_str(), id))
        .collect();
    let is_stored = |app, payment: &Payment| inserted.contains(&(app, &payment.id));
    payments.retain(|&(app, payment)| is_stored(app, payment));

    // Nobody could find, and so erase, the details that came with a repeated request.
    for (app, id) in &new_customers {
        if payments
            .iter()
            .all(|(_, it)| it.customer_id.as_ref() != Some(id))
        {
            customers::unsave(tx, app, id).await?;
        }
    }
    let entries: Vec<_> = payments.iter().map(|(_, it)| first_entry(it)).collect();
    let keys = payments.iter().map(|&(app, it)| (app, &it.id));
    rows::write_entries(tx, &Vec::from_iter(keys.zip(&entries))).await?;
    let expiries = payments
        .iter()
        .map(|&(app, it)| ((app, it.id.as_str()), it.expires_at, Priority::Low));
    tx.schedule_all(JOB_KIND, &Vec::from_iter(expiries)).await?;
    let stored = |(app, payment)| is_stored(app, &payment).then_some(payment);
    Ok(asked.into_iter().map(stored).collect())
}

type OfApps<'a, T> = Vec<(&'a str, T)>;

/// Gives the payments with their customers' ids, and the customers who are new.
async fn with_customers<'a>(
    tx: &mut Transaction,
    group: &'a [Creation],
) -> Result<(OfApps<'a, Payment>, OfApps<'a, CustomerId>), Error> {
    let details = group
        .iter()
        .filter_map(|it| Some((it.scope.app(), it.customer.as_ref()?)));
    let mut saved = customers::save(tx, &Vec::from_iter(details))
        .await?
        .into_iter();
    let (mut payments, mut new_customers) = (Vec::new(), Vec::new());
    for creation in group {
        let (app, mut payment) = (creation.scope.app(), creation.payment.clone());
        if let Some(customer) = creation.customer.as_ref().and_then(|_| saved.next()) {
            new_customers.extend(customer.is_new.then(|| (app, customer.id.clone())));
            payment.customer_id = Some(customer.id);
        } else if let Some(id) = &payment.customer_id
            && !customers::reuse(tx, app, id).await?
        {
            // B4: it was copied from a payment that has been erased since.
            erasure::strip(&mut payment, Extent::TextsAndCustomer, as_stored(tx.now()));
        }
        payments.push((app, payment));
    }
    Ok((payments, new_customers))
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
