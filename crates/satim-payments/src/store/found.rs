//! Bringing found orders into the books, and what a restore needs to know of them (V2, V3).

use std::collections::HashSet;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use satim::OrderNumber;
use satim_inbox::{Query, retry_on_deadlock};

use super::columns::Columns;
use super::commit::{Ruling, commit};
use super::load::rows_of;
use super::{Lookup, OURS, Store, Transition, as_stored, customers, rows};
use crate::Error;
use crate::error::REFERENCE_IN_USE;
use crate::model::{EntryKind, Found, PaymentId};
use crate::rules::erasure::{self, Extent};
use crate::rules::{Draft, recovery};

/// Going through every order takes far longer than a statement is usually given.
const RESTORE_TIMEOUT: Duration = Duration::from_secs(600);
/// The shop may create or end a payment under the same reference while an order is being placed.
const MAX_RACES: usize = 4;

impl Store {
    /// Gives the payment that has the order now, and whether the books lacked the order. It is the
    /// order's own payment, or else the one that holds its reference, or else one that is rebuilt.
    pub(crate) async fn place(
        self: &Arc<Self>,
        found: &Found,
        actor: Option<&str>,
    ) -> Result<(PaymentId, bool), Error> {
        for _ in 0..MAX_RACES {
            if let Some(payment) = self.find(Lookup::Order(&found.order_id)).await? {
                return Ok((payment.id, false));
            }
            if let Some(own) = self.find(Lookup::Id(&found.payment.id)).await? {
                return self.join(&own.id, found, false, actor).await;
            }
            match self.rebuild(found, actor).await {
                Err(error) if error.code() == REFERENCE_IN_USE => {}
                rebuilt => return rebuilt.map(|()| (found.payment.id.clone(), true)),
            }
            match self.find(Lookup::Holder(&found.payment.reference)).await? {
                Some(holder) if recovery::has_given_way(&holder, found) => {
                    let found = found.clone();
                    let give_way = move |draft: &mut Draft| recovery::give_way(draft, &found);
                    self.change(&holder.id, actor, give_way).await?;
                }
                Some(holder) => return self.join(&holder.id, found, true, actor).await,
                None => {}
            }
        }
        Err(Error::reference_in_use(
            "the reference keeps changing hands; try again",
        ))
    }

    pub(crate) async fn join(
        self: &Arc<Self>,
        id: &PaymentId,
        found: &Found,
        is_orphan: bool,
        actor: Option<&str>,
    ) -> Result<(PaymentId, bool), Error> {
        let found = found.clone();
        let join = move |draft: &mut Draft| Ok(recovery::join(draft, &found, is_orphan));
        let (payment, is_new) = self.change(id, actor, join).await?;
        Ok((payment.id, is_new))
    }

    /// The payment and its order are stored together, so the link is never open without the order.
    async fn rebuild(&self, found: &Found, actor: Option<&str>) -> Result<(), Error> {
        retry_on_deadlock(|| async {
            let mut payment = self.linked(found.payment.clone());
            let mut tx = self.database.begin().await?;
            if let Some(origin) = self.recognise(&mut tx, &payment).await? {
                (payment.link_id, payment.bill_id) = (origin.link_id, origin.bill_id);
                if !origin.is_wanted {
                    recovery::rebuild_as_unwanted(&mut payment);
                }
                payment.customer_id = payment.customer_id.or(origin.customer_id);
                if origin.is_erased {
                    erasure::strip(&mut payment, Extent::TextsAndCustomer, as_stored(tx.now()));
                }
            }
            if let Some(id) = &payment.customer_id
                && !customers::reuse(&mut tx, self.app(), id).await?
            {
                payment.customer_id = match &found.customer {
                    Some(lost) => customers::bring_back(&mut tx, self.app(), lost).await?,
                    None => None,
                };
            }
            if rows::insert_payments(&mut tx, &[(self.app(), &payment)])
                .await?
                .is_empty()
            {
                return Err(Error::reference_in_use("the id or the reference is taken"));
            }
            let rebuilt = Transition {
                before: None,
                after: &payment,
            };
            self.tell_followers(&mut tx, &[rebuilt]).await?;
            let mut draft = Draft::new(payment.clone(), tx.now(), self.timing);
            draft.actor = actor.map(String::from);
            let terms = format!("{} {}", payment.amount, payment.currency);
            draft.record(
                EntryKind::Payment,
                payment.id.to_string(),
                "rebuilt",
                Some(terms),
            );
            recovery::join(&mut draft, found, true);
            commit(tx, &[(self, &Ruling::on_request(draft))]).await
        })
        .await
    }

    /// Those of the numbers under which the books have an order.
    pub(crate) async fn registered_among(
        &self,
        numbers: &[OrderNumber],
    ) -> Result<HashSet<OrderNumber>, Error> {
        if numbers.is_empty() {
            return Ok(HashSet::new());
        }
        let places: Vec<_> = (3..numbers.len() + 3)
            .map(|it| format!("(${it})"))
            .collect();
        let values = format!("VALUES {}", places.join(", "));
        let source = rows_of(
            self.database.engine(),
            "pay_attempts",
            "order_number",
            &values,
        );
        let query = self
            .database
            .scoped(format!("SELECT order_number, order_id FROM {source}"));
        let query = numbers
            .iter()
            .map(OrderNumber::as_str)
            .fold(query, Query::bind);
        let mut registered = HashSet::new();
        for row in query.all().await? {
            if row.get::<Option<String>>("order_id")?.is_some() {
                registered.insert(row.parsed("order_number")?);
            }
        }
        Ok(registered)
    }

    /// The numbers of the next few payments' orders, oldest payment first.
    pub(crate) async fn orders_after(
        &self,
        payment: Option<&PaymentId>,
    ) -> Result<Vec<(PaymentId, OrderNumber)>, Error> {
        // Whole payments, so that the last one's id is a cursor.
        let sql = format!(
            "SELECT payment_id, order_number FROM pay_attempts
             WHERE {OURS} AND payment_id > $3 AND order_id IS NOT NULL AND payment_id <= (
                 SELECT MAX(payment_id) FROM (
                     SELECT payment_id FROM pay_attempts
                     WHERE {OURS} AND payment_id > $3 AND order_id IS NOT NULL
                     ORDER BY payment_id LIMIT 250) AS next)
             ORDER BY payment_id, position"
        );
        let query = self
            .database
            .scoped(sql)
            .bind(payment.map_or("", PaymentId::as_str));
        let orders = query.timeout(RESTORE_TIMEOUT).all().await?;
        orders
            .iter()
            .map(|row| Ok((row.parsed("payment_id")?, row.parsed("order_number")?)))
            .collect()
    }

    /// The numbers whose registration was under way.
    pub(crate) async fn being_registered(&self) -> Result<Vec<OrderNumber>, Error> {
        let sql = format!(
            "SELECT order_number FROM pay_attempts WHERE {OURS} AND live AND order_id IS NULL"
        );
        let attempts = self
            .database
            .scoped(sql)
            .timeout(RESTORE_TIMEOUT)
            .all()
            .await?;
        attempts
            .iter()
            .map(|row| row.parsed("order_number"))
            .collect()
    }

    /// When the payments' tables were made. A backup shares that with the database it came from.
    pub(crate) async fn born_at(&self) -> Result<Timestamp, Error> {
        let first = self
            .database
            .query("SELECT applied_at FROM pay_migrations WHERE version = 1");
        Ok(first.one().await?.get("applied_at")?)
    }

    pub(crate) async fn with_open_operations(&self) -> Result<Vec<PaymentId>, Error> {
        let sql = format!(
            "SELECT payment_id FROM pay_operations WHERE {OURS} AND step IN ('queued', 'sending', 'refused', 'unknown')"
        );
        let operations = self.database.scoped(sql).all().await?;
        operations
            .iter()
            .map(|row| row.parsed("payment_id"))
            .collect()
    }
}
