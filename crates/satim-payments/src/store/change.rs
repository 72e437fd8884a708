//! Changing a payment: lock it, apply a rule, and commit the result (P1).
//!
//! Changes that arrive together share one transaction, so a crowd costs less for each payment.
//! One whose payment is locked, or that the database refuses, is run again alone (J9).

use std::any::Any;
use std::collections::HashMap;
use std::sync::Arc;

use satim_inbox::{Engine, Grouped, MaybeDeadlock, retry_on_deadlock};

use super::Store;
use super::commit::Ruling;
use super::load::IfLocked;
use crate::Error;
use crate::model::{Accounts, Payment, PaymentId};
use crate::rules::Draft;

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
            id: id.clone(),
            account_use,
            rule,
        }));
        // All instances want the account's row, and no acknowledgement should wait for that.
        let writer = match (account_use, self.database.engine()) {
            (AccountUse::Change, Engine::Postgres) => &self.account_changes,
            _ => &self.changes,
        };
        let mut receipt = writer.write(self, change.clone()).await?;
        if receipt.is_none() {
            let alone = || self.commit_changes(std::slice::from_ref(&change), IfLocked::Wait);
            receipt = retry_on_deadlock(alone).await?.pop().flatten();
        }
        let (payment, answer) = receipt.ok_or_else(|| Error::not_found("payment"))??;
        let answer = answer
            .downcast()
            .map_err(|_| Error::corrupt("answer", "its type differs"))?;
        Ok((payment, *answer))
    }

    async fn commit_changes(
        &self,
        changes: &[Change],
        if_locked: IfLocked,
    ) -> Result<Vec<Receipt>, Error> {
        let mut tx = self.database.begin().await?;
        let ids: Vec<_> = changes.iter().map(|change| &change.0.id).collect();
        let locked = self.lock(&mut tx, &ids, if_locked).await?;
        let mut locked: HashMap<_, _> = locked.into_iter().map(|it| (it.id.clone(), it)).collect();
        let any_will = |account_use| changes.iter().any(|it| it.0.account_use == account_use);
        let will_change = any_will(AccountUse::Change);
        let stored_account = match will_change || any_will(AccountUse::Read) {
            true => self.read_accounts((&mut tx).into(), will_change).await?,
            false => Accounts::default(),
        };

        // The time is taken once the locks are won, so a payment's changes are dated in order.
        let (now, mut account) = (tx.now(), stored_account.clone());
        // A payment is given out once, so a second change of it goes alone.
        let rule = |Change(change): &Change| {
            let draft = Draft::new(locked.remove(&change.id)?, now, self.timing);
            let mut changed_account = account.clone();
            let ruled = (change.rule)(draft, &mut changed_account);
            Some(ruled.inspect(|_| account = changed_account))
        };
        let ruled: Vec<_> = changes.iter().map(rule).collect();
        self.write_accounts(&mut tx, &stored_account, &account)
            .await?;
        let rulings = ruled.iter().flatten().flatten().map(|(ruling, _)| ruling);
        self.commit(tx, &Vec::from_iter(rulings)).await?;

        let receipt = |(ruling, answer): (Ruling, Answer)| (ruling.decision.payment, answer);
        Ok(ruled.into_iter().map(|it| Some(it?.map(receipt))).collect())
    }
}

impl Grouped for Change {
    type Target = Arc<Store>;
    type Receipt = Receipt;
    const MAX_GROUP: usize = 128;

    async fn commit(store: &Arc<Store>, group: &[Self]) -> satim_inbox::Result<Vec<Receipt>> {
        match store.commit_changes(group, IfLocked::Skip).await {
            Ok(receipts) => Ok(receipts),
            // P8: a commit that failed in an outage may have happened, so nothing is run again.
            Err(error) if error.is_outage() || error.is_deadlock() => Err(error.for_the_group()),
            // Nothing was committed. Alone, each change succeeds or gets its own error.
            Err(_) => Ok(group.iter().map(|_| None).collect()),
        }
    }
}
