use jiff::Timestamp;
use satim::OrderId;

use crate::limits::MAX_PAGE_SIZE;
use crate::model::{Payment, PaymentId, Status};
use crate::store::Lookup;
use crate::{Error, Payments};

/// Which payments to list. Each condition that is set must hold; the default is all payments.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Filter {
    /// Exactly this reference.
    pub reference: Option<String>,
    /// Exactly this text as the id, the reference, an order number or an order id.
    pub search: Option<String>,
    /// This status.
    pub status: Option<Status>,
    /// With an open review, or with none.
    pub in_review: Option<bool>,
    /// With an operation whose outcome is unknown.
    pub unknown_operation: bool,
    /// With money at the gateway that its totals leave out: see [`Payment::set_aside`].
    pub set_aside: bool,
    /// Created at this time or later.
    pub created_from: Option<Timestamp>,
    /// Created before this time.
    pub created_before: Option<Timestamp>,
}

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
        self.require(Lookup::Id(id)).await
    }

    /// The payment whose checkout link ends in `token`.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn get_by_checkout_token(&self, token: &str) -> Result<Payment, Error> {
        if !token.bytes().all(|byte| byte.is_ascii_hexdigit()) {
            return Err(Error::not_found("payment"));
        }
        self.require(Lookup::CheckoutToken(token)).await
    }

    /// The payment that this gateway order is an attempt of.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn get_by_order_id(&self, order_id: &OrderId) -> Result<Payment, Error> {
        self.require(Lookup::Order(order_id)).await
    }

    async fn require(&self, lookup: Lookup<'_>) -> Result<Payment, Error> {
        self.inner
            .store
            .find(lookup)
            .await?
            .ok_or_else(|| Error::not_found("payment"))
    }

    /// A page of at most `limit` payments, newest first, from the start or from a page's cursor.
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
        let has_more = payments.len() > limit;
        payments.truncate(limit);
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
