//! Finding and changing a payment inside a transaction that the caller commits (B1).

use satim_inbox::{Batch, Param, Transaction};

use super::columns::Columns;
use super::commit::{Ruling, stage};
use super::load::rows_of;
use super::whole::{self, IfLocked};
use super::{Lookup, Store};
use crate::Error;
use crate::model::{Payment, PaymentId};
use crate::rules::Draft;

impl Store {
    /// J2: a transaction of another app would put the payment's job and events in the wrong books.
    pub(crate) fn ensure_ours(&self, tx: &Transaction) -> Result<(), Error> {
        match tx.database().scope() == self.database.scope() {
            true => Ok(()),
            false => Err(Error::invalid(
                "transaction",
                "is of another app or environment",
            )),
        }
    }

    /// As the transaction sees it, without a lock.
    pub(crate) async fn find_in(
        &self,
        tx: &mut Transaction,
        lookup: Lookup<'_>,
    ) -> Result<Option<Payment>, Error> {
        let (sql, value) = lookup.sql();
        let found = tx.scoped(sql).bind(value).all().await?;
        Ok(self.assemble(tx, &found).await?.pop())
    }

    pub(crate) async fn lock_in(
        &self,
        tx: &mut Transaction,
        id: &PaymentId,
    ) -> Result<Payment, Error> {
        let locked = whole::lock(tx, &[(self.app(), id)], IfLocked::Wait)
            .await?
            .pop();
        let (_, payment) = locked.ok_or_else(|| Error::not_found("payment"))?;
        Ok(self.with_url(payment))
    }

    /// The payments that hold these references, locked in the order of their ids (J9).
    pub(crate) async fn lock_holders_in(
        &self,
        tx: &mut Transaction,
        references: &[String],
    ) -> Result<Vec<Payment>, Error> {
        if references.is_empty() {
            return Ok(Vec::new());
        }
        let wanted = "SELECT wanted FROM {batch}";
        let named = rows_of(self.database.engine(), "pay_payments", "reference", wanted);
        let sql = format!(
            "SELECT id FROM {named} WHERE status NOT IN ('cancelled', 'expired', 'reversed')"
        );
        let batch = Batch::of(references)
            .columns(["wanted"], |it| Ok::<_, Error>([String::encode(Some(it))]))?;
        let rows = tx.scoped(sql).with_batch(batch).all().await?;
        let ids = rows.iter().map(|row| row.parsed("id"));
        let mut ids = ids.collect::<Result<Vec<PaymentId>, _>>()?;
        ids.sort();
        let mut holders = Vec::new();
        for id in &ids {
            holders.push(self.lock_in(tx, id).await?);
        }
        Ok(holders)
    }

    /// As [`change`](Self::change). Whoever waits for the payment learns of it by their next look.
    pub(crate) async fn change_in<T>(
        &self,
        tx: &mut Transaction,
        id: &PaymentId,
        actor: Option<&str>,
        rule: impl FnOnce(&mut Draft) -> Result<T, Error>,
    ) -> Result<(Payment, T), Error> {
        let payment = self.lock_in(tx, id).await?;
        let mut draft = Draft::new(payment, tx.now(), self.timing);
        draft.actor = actor.map(String::from);
        let answer = rule(&mut draft)?;
        let ruling = Ruling::on_request(draft);
        stage(tx, &[(self, &ruling)]).await?;
        self.log_new_reviews(&ruling.decision);
        Ok((ruling.decision.payment, answer))
    }

    /// Those of them that exist, in no order.
    pub(crate) async fn find_all(&self, ids: &[&PaymentId]) -> Result<Vec<Payment>, Error> {
        let keys = Vec::from_iter(ids.iter().map(|id| (self.app(), *id)));
        let found = whole::find_all(&self.database, &keys).await?;
        Ok(found.into_iter().map(|(_, it)| self.with_url(it)).collect())
    }
}
