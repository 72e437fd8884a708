//! The gateway account's row: its key, its counter, and any search for lost orders.
//!
//! It is locked after a payment and before a job (J9).

use satim_inbox::{Database, Executor, Job, Outcome, Transaction, retry_on_deadlock};

use super::columns::{Columns, to_json};
use super::{JOB_KIND, Store};
use crate::Error;
use crate::model::{Account, AccountKey, random_hex};

/// The key of the job that searches. No payment has it as its id.
pub(crate) const SEARCH_JOB: &str = "recovery";

const SELECT: &str =
    "SELECT * FROM pay_accounts WHERE app = $1 AND environment = $2 AND account = $3";
const UPDATE: &str = "
    UPDATE pay_accounts SET issued = $4, confirmed = $5, reuses = $6, recovery = $7, outlived_books = $8
    WHERE app = $1 AND environment = $2 AND account = $3";

/// Gives the account's key, and whether it was made just now. It is stored before any number is
/// drawn from it, so every backup has it (V1).
pub(super) async fn open(database: &Database, id: &str) -> Result<(AccountKey, bool), Error> {
    let insert = database.scoped(
        "INSERT INTO pay_accounts (app, environment, account, secret, issued, confirmed, reuses)
         VALUES ($1, $2, $3, $4, 0, 0, 0) ON CONFLICT DO NOTHING",
    );
    let is_new = insert.bind(id).bind(random_hex::<32>()).execute().await? == 1;
    let row = database
        .scoped(SELECT)
        .planned_once()
        .bind(id)
        .one()
        .await?;
    Ok((AccountKey::new(row.get("secret")?), is_new))
}

impl Store {
    pub(crate) async fn account(&self) -> Result<Account, Error> {
        self.read_account((&self.database).into(), false).await
    }

    pub(super) async fn read_account(
        &self,
        mut on: Executor<'_>,
        lock: bool,
    ) -> Result<Account, Error> {
        let query = on.scoped(SELECT).planned_once().bind(&self.account_id);
        let row = if lock { query.for_update() } else { query }.one().await?;
        Ok(Account {
            issued: row.get("issued")?,
            confirmed: row.get("confirmed")?,
            reuses: row.get("reuses")?,
            search: row.json("recovery")?,
            outlived_books: row.get("outlived_books")?,
        })
    }

    /// Applies a rule to the account, in a transaction that the caller commits.
    async fn change_account_in<T>(
        &self,
        tx: &mut Transaction,
        rule: impl FnOnce(&mut Account) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut account = self.read_account(tx.into(), true).await?;
        let result = rule(&mut account)?;
        self.write_account(tx, &account).await?;
        Ok(result)
    }

    /// The transaction must have read the account with a lock.
    pub(super) async fn write_account(
        &self,
        tx: &mut Transaction,
        account: &Account,
    ) -> Result<(), Error> {
        let update = tx.scoped(UPDATE).planned_once();
        let counter = [account.issued, account.confirmed, account.reuses].map(u64::cast_signed);
        let update = counter
            .into_iter()
            .fold(update.bind(&self.account_id), |it, value| it.bind(value));
        update
            .bind(account.search.as_ref().map(to_json).transpose()?)
            .bind(account.outlived_books)
            .execute()
            .await?;
        Ok(())
    }

    /// Applies a rule to the account, and wakes the search if there is one.
    pub(crate) async fn change_account<T>(
        &self,
        rule: impl Fn(&mut Account) -> T,
    ) -> Result<T, Error> {
        retry_on_deadlock(|| async {
            let mut tx = self.database.begin().await?;
            let apply = |account: &mut Account| Ok((rule(account), account.search.is_some()));
            let (result, is_searching) = self.change_account_in(&mut tx, apply).await?;
            if is_searching {
                tx.wake(JOB_KIND, SEARCH_JOB).await?;
            }
            tx.commit().await?;
            Ok(result)
        })
        .await
    }

    /// Commits a run of the search together with its job's outcome, which the rule gives.
    pub(crate) async fn complete_search(
        &self,
        job: &Job,
        rule: impl Fn(&mut Account) -> Outcome,
    ) -> Result<Outcome, Error> {
        retry_on_deadlock(|| async {
            let mut tx = self.database.begin().await?;
            let outcome = self
                .change_account_in(&mut tx, |account| Ok(rule(account)))
                .await?;
            Ok(job.complete(tx, outcome).await?)
        })
        .await
    }
}
