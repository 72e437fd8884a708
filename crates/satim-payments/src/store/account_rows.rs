//! Reading and writing the gateway accounts of several apps, in one statement.

use std::collections::BTreeMap;

use satim_inbox::{Batch, Param, Row, Transaction};

use super::Store;
use super::columns::{Columns, to_json};
use crate::Error;
use crate::model::{Account, Accounts};

/// By app.
pub(super) type AccountsOfApps = BTreeMap<String, Accounts>;

/// Two instances take their locks in this same order (J9).
const SELECT: &str =
    "SELECT * FROM pay_accounts WHERE app {in batch} AND environment = $1 ORDER BY app, position";
const UPDATE: &str = "
    UPDATE pay_accounts SET issued = batch.issued, confirmed = batch.confirmed, reuses = batch.reuses,
        recovery = batch.recovery, outlived_books = batch.outlived_books
    FROM {batch}
    WHERE app {in batch} AND environment = $1 AND app = batch.owner AND account = batch.id";

pub(super) async fn read(
    tx: &mut Transaction,
    stores: &[&Store],
    lock: bool,
) -> Result<AccountsOfApps, Error> {
    if stores.is_empty() {
        return Ok(AccountsOfApps::new());
    }
    let mut apps: Vec<_> = stores.iter().map(|store| store.app()).collect();
    apps.sort_unstable();
    apps.dedup();
    let apps = Batch::of(&apps).text("owner", |app| Some(app));
    let query = tx.across_apps(SELECT).planned_once().with_batch(apps);
    let rows = if lock { query.for_update() } else { query }.all().await?;
    decode(&rows, stores)
}

/// Fails unless each store's present account is among them.
pub(super) fn decode(rows: &[Row], stores: &[&Store]) -> Result<AccountsOfApps, Error> {
    let mut all = AccountsOfApps::new();
    for row in rows {
        let account = Account {
            issued: row.get("issued")?,
            confirmed: row.get("confirmed")?,
            reuses: row.get("reuses")?,
            search: row.json("recovery")?,
            outlived_books: row.get("outlived_books")?,
        };
        let accounts = all.entry(row.get("app")?).or_default();
        accounts.0.insert(row.get("account")?, account);
    }
    let has_its_account = |store: &&Store| {
        let present = &store.keys.present().account;
        all.get(store.app())
            .is_some_and(|it| it.0.contains_key(present))
    };
    // Without its counter, the same numbers would be drawn again and again.
    match stores.iter().all(has_its_account) {
        true => Ok(all),
        false => Err(Error::corrupt("gateway account", "it has been removed")),
    }
}

/// Writes those that differ from `stored`, which the transaction must have read with a lock.
pub(super) async fn write(
    tx: &mut Transaction,
    stored: &AccountsOfApps,
    all: &AccountsOfApps,
) -> Result<(), Error> {
    let mut changed = Vec::new();
    for (app, accounts) in all {
        for (id, account) in &accounts.0 {
            if stored.get(app).and_then(|it| it.0.get(id)) != Some(account) {
                changed.push((app, id, account));
            }
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    let names = [
        "owner",
        "id",
        "issued",
        "confirmed",
        "reuses",
        "recovery",
        "outlived_books",
    ];
    let batch = Batch::of(&changed).columns(names, |(app, id, account)| {
        let count = |count: u64| i64::encode(Some(&count.cast_signed()));
        let search = account.search.as_ref().map(to_json).transpose()?;
        Ok::<_, Error>([
            String::encode(Some(app)),
            String::encode(Some(id)),
            count(account.issued),
            count(account.confirmed),
            count(account.reuses),
            String::encode(search.as_ref()),
            bool::encode(Some(&account.outlived_books)),
        ])
    })?;
    let update = tx.across_apps(UPDATE).planned_once().with_batch(batch);
    update.execute().await?;
    Ok(())
}
