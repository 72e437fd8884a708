//! Customers' details, which no other table holds (B4).

use std::collections::{BTreeMap, HashMap};

use satim_inbox::{Batch, Executor, Param, Row, Transaction};

use super::columns::Columns;
use super::load::rows_of;
use super::search_lines::Family;
use super::{OURS, search_index};
use crate::Error;
use crate::model::search_words::{self, Sought};
use crate::model::{Customer, CustomerDetails, CustomerId};

/// It locks a customer who is there already, so an erasure comes before this transaction or after it.
const SAVE: &str = "
    INSERT INTO pay_customers (environment, app, id, fingerprint, name, email, phone, words, created_at, used_at)
    SELECT $1, batch.*, $2, $2 FROM {batch} WHERE TRUE
    ON CONFLICT (app, environment, fingerprint) WHERE fingerprint IS NOT NULL
    DO UPDATE SET used_at = excluded.used_at
    RETURNING app, id, fingerprint";

#[derive(Clone)]
pub(super) struct Saved {
    pub id: CustomerId,
    pub is_new: bool,
}

/// Stores checked details of any apps, unless they are there. Gives their customers, in order.
pub(super) async fn save(
    tx: &mut Transaction,
    customers: &[(&str, &CustomerDetails)],
) -> Result<Vec<Saved>, Error> {
    let now = tx.now();
    save_as(tx, customers, || CustomerId::new(now)).await
}

/// Stores again a customer whom a restore lost. They keep their id, unless they have another by now.
pub(super) async fn bring_back(
    tx: &mut Transaction,
    app: &str,
    lost: &Customer,
) -> Result<Option<CustomerId>, Error> {
    let saved = save_as(tx, &[(app, &lost.details)], || lost.id.clone()).await?;
    Ok(saved.into_iter().next().map(|it| it.id))
}

async fn save_as(
    tx: &mut Transaction,
    customers: &[(&str, &CustomerDetails)],
    new_id: impl Fn() -> CustomerId,
) -> Result<Vec<Saved>, Error> {
    if customers.is_empty() {
        return Ok(Vec::new());
    }
    let now = tx.now();
    // J9: sorted, so that two transactions lock the same customers in the same order.
    let mut distinct = BTreeMap::new();
    let mut keys = Vec::new();
    for &(app, details) in customers {
        let id = new_id();
        let fingerprint = match (&details.email, &details.phone) {
            (None, None) => id.to_string(),
            _ => details.fingerprint(),
        };
        keys.push((app.to_owned(), fingerprint.clone()));
        distinct.entry((app, fingerprint)).or_insert((id, details));
    }
    let rows = Vec::from_iter(&distinct);
    let names = [
        "app",
        "id",
        "fingerprint",
        "name",
        "email",
        "phone",
        "words",
    ];
    let batch = Batch::of(&rows).columns(names, |((app, fingerprint), (id, details))| {
        let known = [Some(*app), Some(id.as_str()), Some(fingerprint.as_str())];
        let [app, id, fingerprint] = known.map(<str as Param>::encode);
        let given = [&details.name, &details.email, &details.phone];
        let [name, email, phone] = given.map(|it| Param::encode(it.as_ref()));
        let words = Param::encode(Some(&search_words::of_customer(details)));
        Ok::<_, Error>([app, id, fingerprint, name, email, phone, words])
    })?;
    let mut saved = HashMap::new();
    for row in tx
        .across_apps(SAVE)
        .bind(now)
        .with_batch(batch)
        .all()
        .await?
    {
        let (app, fingerprint): (String, String) = (row.get("app")?, row.get("fingerprint")?);
        let id: CustomerId = row.parsed("id")?;
        let proposed = distinct.get(&(app.as_str(), fingerprint.clone()));
        let is_new = proposed.is_some_and(|(proposed, _)| *proposed == id);
        saved.insert((app, fingerprint), Saved { id, is_new });
    }
    let missing = || Error::corrupt("customer", "it was not stored");
    (keys
        .iter()
        .map(|key| saved.get(key).cloned().ok_or_else(missing)))
    .collect()
}

/// Takes back a customer whom this transaction stored for a payment that was then not created.
pub(super) async fn unsave(tx: &mut Transaction, app: &str, id: &CustomerId) -> Result<(), Error> {
    for table in ["pay_customers", "pay_search_queue"] {
        let sql = format!("DELETE FROM {table} WHERE environment = $1 AND app = $2 AND id = $3");
        tx.across_apps(sql)
            .bind(app)
            .bind(id.as_str())
            .execute()
            .await?;
    }
    Ok(())
}

/// Locks a stored customer for a new payment, as [`save`] does. False if they have been erased.
pub(super) async fn reuse(tx: &mut Transaction, app: &str, id: &CustomerId) -> Result<bool, Error> {
    let sql =
        "UPDATE pay_customers SET used_at = $4 WHERE environment = $1 AND app = $2 AND id = $3";
    let now = tx.now();
    let update = tx.across_apps(sql).bind(app).bind(id.as_str()).bind(now);
    Ok(update.execute().await? == 1)
}

impl super::Store {
    pub(crate) async fn save_customers(
        &self,
        tx: &mut Transaction,
        customers: &[&CustomerDetails],
    ) -> Result<Vec<CustomerId>, Error> {
        let ours = Vec::from_iter(customers.iter().map(|it| (self.app(), *it)));
        Ok(save(tx, &ours).await?.into_iter().map(|it| it.id).collect())
    }

    /// Newest first, from just before the customer `before`.
    pub(crate) async fn find_customers(
        &self,
        typed: &str,
        before: Option<&CustomerId>,
        limit: usize,
    ) -> Result<Vec<Customer>, Error> {
        // No stored text holds a NUL, and PostgreSQL cannot be asked about one.
        if typed.contains('\0') {
            return Ok(Vec::new());
        }
        let (sought, family) = (Sought::new(typed), Family::Customers);
        let mut ids = family.ids();
        ids.end = before.map_or(ids.end, CustomerId::to_string);
        let mut snapshot = self.database.snapshot().await?;
        if sought.text.is_empty() {
            let sql = format!(
                "SELECT * FROM pay_customers WHERE {OURS} AND id < $3 ORDER BY id DESC LIMIT {limit}"
            );
            let newest = snapshot.scoped(sql).bind(&ids.end).all().await?;
            return newest.iter().map(read).collect();
        }
        let mut matches = search_index::queued_with(&mut snapshot, family, &sought, &ids).await?;
        matches
            .extend(search_index::packed_with(&mut snapshot, family, &sought, &ids, limit).await?);
        let newest = matches.iter().rev().take(limit);
        let newest: Vec<CustomerId> = newest.filter_map(|it| it.parse().ok()).collect();
        let mut found = self
            .customers((&mut snapshot).into(), &Vec::from_iter(&newest))
            .await?;
        Ok(newest.iter().filter_map(|id| found.remove(id)).collect())
    }

    /// Those of them that exist.
    pub(crate) async fn customers(
        &self,
        mut on: Executor<'_>,
        ids: &[&CustomerId],
    ) -> Result<HashMap<CustomerId, Customer>, Error> {
        if ids.is_empty() {
            return Ok(HashMap::new());
        }
        let source = rows_of(
            self.database.engine(),
            "pay_customers",
            "id",
            "SELECT wanted FROM {batch}",
        );
        let sql = format!("SELECT * FROM {source}");
        let wanted = Batch::of(ids).text("wanted", |it| Some(it.as_str()));
        let rows = on.scoped(sql).with_batch(wanted).all().await?;
        let keyed = |row| read(row).map(|it| (it.id.clone(), it));
        rows.iter().map(keyed).collect()
    }
}

pub(super) fn read(row: &Row) -> Result<Customer, Error> {
    Ok(Customer {
        id: row.parsed("id")?,
        details: CustomerDetails {
            name: row.get("name")?,
            email: row.get("email")?,
            phone: row.get("phone")?,
        },
        created_at: row.get("created_at")?,
    })
}
