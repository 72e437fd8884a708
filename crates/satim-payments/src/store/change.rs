//! Changing a payment: lock it, apply a rule, and commit the result (P1).
//!
//! Changes that arrive together share one transaction, whatever their apps, so a crowd costs less
//! for each payment. One whose payment is locked, or that the database refuses, is run again alone (J9).

use std::any::Any;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::time::Duration;

use satim_inbox::{Database, Engine, Grouped, MaybeDeadlock, Scope, retry_on_deadlock};
use tokio::time::timeout;

use super::commit::{Ruling, commit};
use super::whole::{self, IfLocked};
use super::{Store, account_rows};
use crate::Error;
use crate::model::{Accounts, Payment, PaymentId};
use crate::rules::Draft;

/// A change that goes alone takes a connection for itself. One app may not take them all.
pub(super) const ALONE_AT_ONCE: usize = 8;
/// As long as a statement waits for a connection.
const PATIENCE_ALONE: Duration = Duration::from_secs(4);

/// What a rule may do with the gateway accounts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum AccountUse {
    None,
    Read,
    Change,
}

/// What a rule gives its caller. Rules that share a commit give different types.
type Answer = Box<dyn Any + Send + Sync>;
type Rule = Box<dyn Fn(Draft, &mut Accounts) -> Result<(Ruling, Answer), Error> + Send + Sync>;
/// None if the change did not get its payment.
type Receipt = Option<Result<(Payment, Answer), Error>>;

#[derive(Clone)]
pub(super) struct Change(Arc<Parts>);

struct Parts {
    store: Arc<Store>,
    id: PaymentId,
    account_use: AccountUse,
    rule: Rule,
}

impl Store {
    /// Applies a request's rule. If the rule fails, nothing changes.
    pub(crate) async fn change<T: Send + Sync + 'static>(
        self: &Arc<Self>,
        id: &PaymentId,
        actor: Option<&str>,
        rule: impl Fn(&mut Draft) -> Result<T, Error> + Send + Sync + 'static,
    ) -> Result<(Payment, T), Error> {
        let actor = actor.map(String::from);
        let rule = move |mut draft: Draft, _: &mut Accounts| {
            draft.actor.clone_from(&actor);
            let answer = rule(&mut draft)?;
            Ok((Ruling::on_request(draft), answer))
        };
        self.apply(id, AccountUse::None, rule).await
    }

    /// The rule may run more than once, and only its last run counts.
    pub(super) async fn apply<T: Send + Sync + 'static>(
        self: &Arc<Self>,
        id: &PaymentId,
        account_use: AccountUse,
        rule: impl Fn(Draft, &mut Accounts) -> Result<(Ruling, T), Error> + Send + Sync + 'static,
    ) -> Result<(Payment, T), Error> {
        let rule: Rule = Box::new(move |draft, account| {
            rule(draft, account).map(|(ruling, answer)| (ruling, Box::new(answer) as Answer))
        });
        let change = Change(Arc::new(Parts {
            store: Arc::clone(self),
            id: id.clone(),
            account_use,
            rule,
        }));
        // All instances want the account's row, and no acknowledgement should wait for that.
        let writer = match (account_use, self.database.engine()) {
            (AccountUse::Change, Engine::Postgres) => &self.commons.account_changes,
            _ => &self.commons.changes,
        };
        let mut receipt = writer.write(&self.database, change.clone()).await?;
        if receipt.is_none() {
            receipt = self.commit_alone(change).await?;
        }
        let (payment, answer) = receipt.ok_or_else(|| Error::not_found("payment"))??;
        let answer = answer
            .downcast()
            .map_err(|_| Error::corrupt("answer", "its type differs"))?;
        Ok((payment, *answer))
    }

    async fn commit_alone(&self, change: Change) -> Result<Receipt, Error> {
        let Ok(_turn) = timeout(PATIENCE_ALONE, self.turns_alone.acquire()).await else {
            let cause = "too many changes are waiting for their payments (ALONE_AT_ONCE)";
            return Err(satim_inbox::Error::outage(cause).into());
        };
        let changes = [change];
        let alone = || commit_changes(&self.database, &changes, IfLocked::Wait);
        Ok(retry_on_deadlock(alone).await?.pop().flatten())
    }
}

/// J9: a group never waits for a payment, and then locks the accounts in the order of their apps.
async fn commit_changes(
    database: &Database,
    changes: &[Change],
    if_locked: IfLocked,
) -> Result<Vec<Receipt>, Error> {
    let mut tx = database.begin().await?;
    let keys: BTreeSet<_> = changes
        .iter()
        .map(|Change(it)| (it.store.app(), &it.id))
        .collect();
    let locked = whole::lock(&mut tx, &Vec::from_iter(keys), if_locked).await?;
    let (apps, payments): (Vec<_>, Vec<_>) = locked.into_iter().unzip();
    let keyed = apps.iter().zip(payments);
    let mut locked: HashMap<_, _> = keyed
        .map(|(app, it)| ((app.as_str(), it.id.clone()), it))
        .collect();

    let users = changes
        .iter()
        .filter(|it| it.0.account_use != AccountUse::None);
    let users: Vec<_> = users.map(|it| &*it.0.store).collect();
    let will_change = changes
        .iter()
        .any(|it| it.0.account_use == AccountUse::Change);
    let stored_accounts = account_rows::read(&mut tx, &users, will_change).await?;

    // The time is taken once the locks are won, so a payment's changes are dated in order.
    let (now, mut accounts) = (tx.now(), stored_accounts.clone());
    // A payment is given out once, so a second change of it goes alone.
    let ruled = changes.iter().map(|Change(change)| {
        let store = &change.store;
        let payment = locked.remove(&(store.app(), change.id.clone()))?;
        let draft = Draft::new(store.with_url(payment), now, store.timing);
        let own = accounts.entry(store.app().to_owned()).or_default();
        let mut changed = own.clone();
        let ruled = (change.rule)(draft, &mut changed);
        Some(ruled.inspect(|_| *own = changed))
    });
    let ruled: Vec<_> = ruled.collect();
    account_rows::write(&mut tx, &stored_accounts, &accounts).await?;
    let mut rulings = Vec::new();
    for (Change(change), ruled) in changes.iter().zip(&ruled) {
        if let Some(Ok((ruling, _))) = ruled {
            rulings.push((&*change.store, ruling));
        }
    }
    commit(tx, &rulings).await?;

    let receipt = |(ruling, answer): (Ruling, Answer)| (ruling.decision.payment, answer);
    Ok(ruled.into_iter().map(|it| Some(it?.map(receipt))).collect())
}

impl Grouped for Change {
    type Target = Database;
    type Receipt = Receipt;
    const MAX_GROUP: usize = 128;

    fn scope(&self) -> Option<&Scope> {
        Some(self.0.store.database.scope())
    }

    async fn commit(database: &Database, group: &[Self]) -> satim_inbox::Result<Vec<Receipt>> {
        match commit_changes(database, group, IfLocked::Skip).await {
            Ok(receipts) => Ok(receipts),
            // P8: a commit that failed in an outage may have happened, so nothing is run again.
            Err(error) if error.is_outage() || error.is_deadlock() => Err(error.for_the_group()),
            // Nothing was committed. Alone, each change succeeds or gets its own error.
            Err(_) => Ok(group.iter().map(|_| None).collect()),
        }
    }
}
