//! What strangers may hold of a link without paying. Anybody can send its page's form.

use satim_inbox::{Executor, Transaction};
use satim_payments::internal::Columns;
use satim_payments::{Error, LinkId, Payment, PaymentId, Status};

use super::Link;
use crate::handle::{Billing, OURS, digest};
use crate::limits::{MAX_OPEN_PER_LINK, MAX_OPEN_PER_NETWORK};

/// Somebody at a link's page.
#[derive(Clone, Debug)]
pub struct Visitor {
    /// A keyed hash of where they come from. It is stored only while their payment is open.
    pub network: String,
    /// Their earlier payment. If it is still unpaid, it is cancelled in the transaction that makes
    /// the new one, so that nobody can take its places in between.
    pub replaces: Option<PaymentId>,
}

/// The open or paid payment that an idempotency key has.
#[derive(Clone, Debug)]
pub struct Begun {
    /// As it stands.
    pub payment: Payment,
    /// How many places it is for.
    pub places: u32,
}

impl Begun {
    /// Whether a later payment may replace it.
    pub fn is_unpaid(&self) -> bool {
        is_unpaid(&self.payment)
    }
}

fn is_unpaid(payment: &Payment) -> bool {
    payment.status == Status::Open && payment.review().is_none()
}

impl Link {
    /// The most places of one payment that a visitor makes: fewer than half of all, or one.
    #[doc(hidden)]
    pub fn most_for_a_visitor(&self) -> u32 {
        let under_half = |places: u32| (places.saturating_sub(1) / 2).max(1);
        let most = self.terms.max_payments.map_or(u32::MAX, under_half);
        most.min(self.terms.max_quantity)
    }

    /// A network holds fewer than half of the unsold places. Its first payment is let off, or the
    /// last places could not be sold.
    fn lets_one_network_hold(&self, held: u32, wanted: u32) -> bool {
        let unsold = |limit: u32| u64::from(limit).saturating_sub(self.places_sold);
        let leaves_enough = |limit| 2 * u64::from(held + wanted) < unsold(limit);
        wanted <= self.most_for_a_visitor()
            && (held == 0 || self.terms.max_payments.is_none_or(leaves_enough))
    }
}

impl Visitor {
    /// `starts` counts the new payment and those that it replaces. Otherwise replacing a payment
    /// over and over would fill the database.
    pub(super) async fn ensure_welcome(
        &self,
        mut on: Executor<'_>,
        link: &Link,
        places: u32,
        mut starts: u32,
    ) -> Result<(), Error> {
        let of_visitors = format!("FROM billing_sales WHERE {OURS} AND link_id = $3");
        let theirs = on.scoped(format!(
            "SELECT places, starts {of_visitors} AND visitor = $4"
        ));
        let theirs = theirs.bind(link.id.as_str()).bind(self.network.as_str());
        let mut held = 0;
        for row in theirs.all().await? {
            held += row.get::<u32>("places")?;
            starts += row.get::<u32>("starts")?;
        }
        let mut is_welcome =
            starts <= MAX_OPEN_PER_NETWORK && link.lets_one_network_hold(held, places);
        // Each open payment holds a place, so there is seldom any need to count them.
        if is_welcome && link.places_held >= u64::from(MAX_OPEN_PER_LINK) {
            let sql = format!("SELECT COUNT(*) AS total {of_visitors} AND visitor IS NOT NULL");
            let all = on.scoped(sql).bind(link.id.as_str()).one().await?;
            is_welcome = all.get::<u32>("total")? < MAX_OPEN_PER_LINK;
        }
        let message = "too many unpaid payments were begun on this link, or from this network";
        (is_welcome.then_some(())).ok_or_else(|| Error::conflict("link_crowded", message))
    }

    pub(super) async fn note(
        &self,
        tx: &mut Transaction,
        link: &LinkId,
        payment: &PaymentId,
        starts: u32,
    ) -> Result<(), Error> {
        let sql = format!(
            "UPDATE billing_sales SET visitor = $5, starts = $6
             WHERE {OURS} AND link_id = $3 AND payment_id = $4"
        );
        let update = tx.scoped(sql).bind(link.as_str()).bind(payment.as_str());
        let update = update.bind(self.network.as_str()).bind(starts);
        update.execute().await?;
        Ok(())
    }
}

impl Billing {
    /// The payment that [`pay_link`](Self::pay_link) made under this key, while it is open or paid.
    #[doc(hidden)]
    pub async fn begun_under(&self, link: &LinkId, key: &str) -> Result<Option<Begun>, Error> {
        let sql =
            format!("SELECT payment_id, places FROM billing_sales WHERE {OURS} AND request = $3");
        let query = self.database().scoped(sql).planned_once();
        let Some(row) = query.bind(digest(&[link.as_str(), key])).optional().await? else {
            return Ok(None);
        };
        let (id, places): (PaymentId, _) = (row.parsed("payment_id")?, row.get("places")?);
        let payment = self.payments.get(&id).await?;
        Ok(Some(Begun { payment, places }))
    }

    /// Cancels a visitor's earlier payment if it is unpaid, and gives the starts that it stood for.
    /// J9: it comes before the link's lock, as in that payment's own job.
    pub(super) async fn give_up(
        &self,
        tx: &mut Transaction,
        link: &LinkId,
        id: &PaymentId,
    ) -> Result<u32, Error> {
        let payment = self.payments.lock_in(tx, id).await?;
        if payment.link_id.as_ref() != Some(link) || !is_unpaid(&payment) {
            return Ok(0);
        }
        self.payments.cancel_in(tx, id, None).await?;
        let sql = format!(
            "SELECT starts FROM billing_sales WHERE {OURS} AND link_id = $3 AND payment_id = $4"
        );
        let query = tx.scoped(sql).bind(link.as_str()).bind(id.as_str());
        Ok(query.one().await?.get("starts")?)
    }
}
