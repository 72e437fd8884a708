//! A link's payments, with who made each.

use satim_payments::internal::Columns;
use satim_payments::{Answer, Customer, Error, LinkId, Payment, PaymentId};
use serde::Serialize;

use crate::handle::{Billing, List, OURS, page_before};

/// Word for word the condition of the index `billing_sales_paid`, so that both engines use it.
const WAS_PAID: &str = "AND standing IN ('sold', 'returned')";

/// One of a link's payments, with what its payer gave.
#[derive(Clone, Serialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub struct LinkPayment {
    /// The payment as it stands.
    #[serde(flatten)]
    #[cfg_attr(feature = "openapi", schema(value_type = satim_payments::PaymentSnapshot))]
    pub payment: Payment,
    /// How many places it is for.
    pub quantity: u32,
    /// Who made it, unless they gave no detail or have been erased.
    pub customer: Option<Customer>,
    /// What they wrote in the link's fields, under the labels that they saw.
    pub answers: Vec<Answer>,
}

impl std::fmt::Debug for LinkPayment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut shown = f.debug_struct("LinkPayment");
        shown.field("id", &self.payment.id).finish_non_exhaustive()
    }
}

/// Which of a link's payments to list. The default is all of them.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LinkPaymentFilter {
    /// Only those that were paid, even if they have since been refunded.
    pub paid: bool,
}

impl Billing {
    /// A page of a link's payments, newest first.
    ///
    /// # Errors
    /// `not_found`; `invalid_field` for a limit outside 1 to 100, or a cursor that is not ours.
    pub async fn link_payments(
        &self,
        id: &LinkId,
        filter: &LinkPaymentFilter,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<List<LinkPayment>, Error> {
        let before = page_before::<PaymentId>(cursor, limit)?;
        let condition = if filter.paid { WAS_PAID } else { "" };
        let sql = format!(
            "SELECT payment_id, places FROM billing_sales
             WHERE {OURS} AND link_id = $3 AND payment_id < $4 {condition}
             ORDER BY payment_id DESC LIMIT {}",
            limit + 1
        );
        let query = self.database().scoped(sql).bind(id.as_str());
        let mut sales: Vec<(PaymentId, u32)> = Vec::new();
        for row in query.bind(before).all().await? {
            sales.push((row.parsed("payment_id")?, row.get("places")?));
        }
        if sales.is_empty() {
            self.link(id).await?;
        }
        let List { items, next_cursor } = List::of(sales, limit, |(id, _)| id.to_string());

        let ids = Vec::from_iter(items.iter().map(|(id, _)| id));
        let mut payments = self.payments.get_all(&ids).await?;
        let payers = Vec::from_iter(payments.values().filter_map(|it| it.customer_id.as_ref()));
        let customers = self.payments.customers(&payers).await?;
        let items = items.into_iter().filter_map(|(id, quantity)| {
            let payment = payments.remove(&id)?;
            let customer = payment
                .customer_id
                .as_ref()
                .and_then(|it| customers.get(it));
            Some(LinkPayment {
                quantity,
                customer: customer.cloned(),
                answers: payment.answers.clone(),
                payment,
            })
        });
        Ok(List {
            items: items.collect(),
            next_cursor,
        })
    }
}
