//! Finding bills.

use satim_payments::{BillId, Customer, Error};

use super::filter::Conditions;
use super::{Bill, BillFilter};
use crate::handle::{Billing, List, OURS, is_token, page_before};

impl Billing {
    /// The bill with this id.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn bill(&self, id: &BillId) -> Result<Bill, Error> {
        let bill = self.bill_by("id", id.as_str()).await?;
        bill.ok_or_else(|| Error::not_found("bill"))
    }

    /// The bill whose address ends in `token`.
    ///
    /// # Errors
    /// `not_found`.
    pub async fn bill_by_token(&self, token: &str) -> Result<Bill, Error> {
        let bill = match is_token(token) {
            true => self.bill_by("token", token).await?,
            false => None,
        };
        bill.ok_or_else(|| Error::not_found("bill"))
    }

    pub(super) async fn bill_by(&self, column: &str, value: &str) -> Result<Option<Bill>, Error> {
        let sql = format!("SELECT * FROM billing_bills WHERE {OURS} AND {column} = $3");
        let row = self
            .database()
            .scoped(sql)
            .planned_once()
            .bind(value)
            .optional()
            .await?;
        row.map(|row| self.read_bill(&row)).transpose()
    }

    /// A bill's customer, unless it has none or they have been erased.
    #[doc(hidden)]
    pub async fn customer_of(&self, bill: &Bill) -> Result<Option<Customer>, Error> {
        let found = self
            .payments
            .customers(&Vec::from_iter(&bill.customer_id))
            .await?;
        Ok(found.into_values().next())
    }

    /// A page of at most `limit` bills, from the start or from a page's cursor.
    ///
    /// # Errors
    /// `invalid_field` for a limit outside 1 to 100, or a cursor that is not ours.
    pub async fn bills(
        &self,
        filter: &BillFilter,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<List<Bill>, Error> {
        let before = page_before::<BillId>(cursor, limit)?;
        let Conditions { sql, values } = filter.conditions(before, self.today());
        // No stored text has one, and the database would refuse it.
        if values.iter().any(|it| it.contains('\0')) {
            return Ok(List::of(Vec::new(), limit, |_| String::new()));
        }
        let sql = format!(
            "SELECT * FROM billing_bills WHERE {OURS}{sql} ORDER BY id DESC LIMIT {}",
            limit + 1
        );
        let query = self.database().scoped(sql);
        let rows = values
            .into_iter()
            .fold(query, |query, it| query.bind(it))
            .all()
            .await?;
        let bills = rows.iter().map(|row| self.read_bill(row));
        Ok(List::of(bills.collect::<Result<_, _>>()?, limit, |it| {
            it.id.to_string()
        }))
    }
}
