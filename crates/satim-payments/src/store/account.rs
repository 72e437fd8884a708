//! The rows of an app's gateway accounts: each has a key, a counter, and any search for lost orders.
//!
//! They are few, and are locked together, after a payment and before a job (J9).

use satim_inbox::{Database, Job, Outcome, Row, Transaction, retry_on_deadlock};

use super::{JOB_KIND, Store, account_rows};
use crate::Error;
use crate::model::{AccountKey, Accounts, Attempt, random_hex};

/// The key of the job that searches. No payment has it as its id.
pub(crate) const SEARCH_JOB: &str = "recovery";

const SELECT: &str =
    "SELECT * FROM pay_accounts WHERE app = $1 AND environment = $2 ORDER BY position";
const INSERT: &str = "
    INSERT INTO pay_accounts (app, environment, account, position, secret, issued, confirmed, reuses)
    VALUES ($1, $2, $3, $4, $5, 0, 0, 0) ON CONFLICT DO NOTHING";

/// The keys of the accounts that the books knew when they were opened, oldest first.
#[derive(Debug)]
pub(crate) struct Keys {
    all: Vec<AccountKey>,
    present: usize,
}

impl Keys {
    /// Keys that are stored nowhere, and so can make no order.
    pub(super) fn for_a_trial(present: &str) -> Self {
        Self {
            all: vec![AccountKey::new(present.into(), random_hex::<32>(), true)],
            present: 0,
        }
    }

    /// Stores a key for each account that has none, before any number is drawn from it, so every
    /// backup has it (V1). The former accounts are older, so they go first.
    pub(super) async fn open(
        database: &Database,
        former: &[String],
        present: &String,
    ) -> Result<Self, Error> {
        let mut made = Vec::new();
        // Each round stores one account, unless another instance has taken its position.
        loop {
            let rows = database.scoped(SELECT).planned_once().all().await?;
            let key = |row: &Row| {
                let account: String = row.get("account")?;
                let is_new = made.contains(&&account);
                Ok(AccountKey::new(account, row.get("secret")?, is_new))
            };
            let all: Vec<_> = rows.iter().map(key).collect::<Result<_, Error>>()?;
            let place = |id: &String| all.iter().position(|key| key.account == *id);
            let missing = match (former.iter().find(|id| place(id).is_none()), place(present)) {
                (None, Some(present)) => return Ok(Self { all, present }),
                (missing, _) => missing.unwrap_or(present),
            };
            let last = rows.last().map(|row| row.get::<i64>("position"));
            let position = last.transpose()?.map_or(0, |last| last + 1);
            let insert = database.scoped(INSERT).bind(missing).bind(position);
            if insert.bind(random_hex::<32>()).execute().await? == 1 {
                made.push(missing);
            }
        }
    }

    /// The key of the account that makes new orders.
    pub(crate) fn present(&self) -> &AccountKey {
        &self.all[self.present]
    }

    /// The key of the first account that the books knew. It makes every checkout token, so that a
    /// payment which is rebuilt gets its link back whichever account has its order.
    pub(crate) fn first(&self) -> &AccountKey {
        &self.all[0]
    }

    pub(crate) fn all(&self) -> &[AccountKey] {
        &self.all
    }

    pub(crate) fn of(&self, account: &str) -> Option<&AccountKey> {
        self.all.iter().find(|key| key.account == account)
    }

    /// The account that made the attempt (M4).
    pub(crate) fn account_of<'a>(&'a self, attempt: &'a Attempt) -> &'a str {
        attempt.account.as_ref().unwrap_or(&self.first().account)
    }
}

impl Store {
    pub(crate) async fn accounts(&self) -> Result<Accounts, Error> {
        let rows = self.database.scoped(SELECT).planned_once().all().await?;
        let mut accounts = account_rows::decode(&rows, &[])?;
        Ok(accounts.remove(self.app()).unwrap_or_default())
    }

    /// Applies a rule to the accounts, in a transaction that the caller commits.
    async fn change_accounts_in<T>(
        &self,
        tx: &mut Transaction,
        rule: impl FnOnce(&mut Accounts) -> T,
    ) -> Result<T, Error> {
        let stored = account_rows::read(tx, &[self], true).await?;
        let mut accounts = stored.clone();
        let result = rule(accounts.entry(self.app().to_owned()).or_default());
        account_rows::write(tx, &stored, &accounts).await?;
        Ok(result)
    }

    /// Applies a rule to the accounts, and wakes the search if there is one.
    pub(crate) async fn change_accounts<T>(
        &self,
        rule: impl Fn(&mut Accounts) -> T,
    ) -> Result<T, Error> {
        retry_on_deadlock(|| async {
            let mut tx = self.database.begin().await?;
            let apply = |accounts: &mut Accounts| (rule(accounts), accounts.are_searched());
            let (result, is_searching) = self.change_accounts_in(&mut tx, apply).await?;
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
        rule: impl Fn(&mut Accounts) -> Outcome,
    ) -> Result<Outcome, Error> {
        retry_on_deadlock(|| async {
            let mut tx = self.database.begin().await?;
            let outcome = self.change_accounts_in(&mut tx, &rule).await?;
            Ok(job.complete(tx, outcome).await?)
        })
        .await
    }

    /// The account that made the latest attempt.
    pub(crate) async fn last_account_used(&self) -> Result<Option<String>, Error> {
        let latest = self.database.scoped(
            "SELECT account FROM pay_attempts WHERE app = $1 AND environment = $2
             AND created_at IS NOT NULL ORDER BY created_at DESC LIMIT 1",
        );
        let Some(row) = latest.optional().await? else {
            return Ok(None);
        };
        let account: Option<String> = row.get("account")?;
        Ok(account.or_else(|| Some(self.keys.first().account.clone())))
    }
}
