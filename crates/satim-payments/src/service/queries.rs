use satim::OrderId;
use satim_inbox::limits::MAX_PAGE_BYTES;

use crate::limits::MAX_PAGE_SIZE;
use crate::model::{Filter, Payment, PaymentId};
use crate::store::Lookup;
use crate::{Error, Payments};

/// One page of a list, newest first.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PaymentList {
    /// The payments.
    pub payments: Vec<Payment>,
    /// What to pass to get the next page, if there is one.
    pub next_cursor: Option<String>,
}

impl Payments {
    /// The payment with this id.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn get(&self, id: &PaymentId) -> Result<Payment, Error> {
        self.inner.store.require(Lookup::Id(id)).await
    }

    /// The payment whose checkout link ends in `token`.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn get_by_checkout_token(&self, token: &str) -> Result<Payment, Error> {
        if !token.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Error::not_found("payment"));
        }
        self.inner.store.require(Lookup::CheckoutToken(token)).await
    }

    /// The payment that this gateway order is an attempt of.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn get_by_order_id(&self, order_id: &OrderId) -> Result<Payment, Error> {
        self.inner.store.require(Lookup::Order(order_id)).await
    }

    /// A page of at most `limit` payments, newest first, from the start or from a page's cursor.
    /// Large payments make a page shorter ([`MAX_PAGE_BYTES`]).
    ///
    /// # Errors
    /// `invalid_field` for a limit outside 1 to [`MAX_PAGE_SIZE`], or a cursor that is not ours.
    pub async fn list(
        &self,
        filter: &Filter,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<PaymentList, Error> {
        if !(1..=MAX_PAGE_SIZE).contains(&limit) {
            return Err(Error::invalid(
                "limit",
                format!("must be from 1 to {MAX_PAGE_SIZE}"),
            ));
        }
        let before = cursor.map(str::parse::<PaymentId>).transpose();
        let before =
            before.map_err(|_| Error::invalid("cursor", "is not one that this list gave"))?;
        let mut payments = self
            .inner
            .store
            .list(filter, before.as_ref(), limit + 1)
            .await?;
        let found = payments.len();
        payments.truncate(limit);
        let mut bytes = 0;
        payments.retain(|payment| {
            let has_room = bytes < MAX_PAGE_BYTES;
            bytes += serde_json::to_vec(payment).map_or(0, |json| json.len());
            has_room
        });
        let has_more = found > payments.len();
        let next_cursor = payments
            .last()
            .filter(|_| has_more)
            .map(|last| last.id.to_string());
        Ok(PaymentList {
            payments,
            next_cursor,
        })
    }
}
