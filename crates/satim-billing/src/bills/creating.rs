//! Storing new bills.

use satim_inbox::{Batch, Param, Transaction, retry_on_deadlock};
use satim_payments::internal::{centimes, text};
use satim_payments::{BillId, CustomerId, Error};

use super::history::{self, Deed};
use super::{Bill, NewBill, repeating, rows};
use crate::handle::{Billing, new_token};

const INSERT: &str = "
    INSERT INTO billing_bills (app, environment, import_id, created_at, status, amount_paid, version,
                               id, reference, token, amount, description, customer_id, language, due_on, first_terms)
    SELECT $1, $2, $3, $4, 'open', 0, 1, batch.* FROM {batch} WHERE TRUE
    ON CONFLICT DO NOTHING RETURNING *";

/// What [`Billing::create_bill`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CreatedBill {
    /// The bill under that reference.
    pub bill: Bill,
    /// False if it was there already.
    pub is_new: bool,
}

impl Billing {
    /// Creates a bill, or finds the same one under its reference. Repeating it is harmless, even
    /// after the bill has been corrected, paid or made void.
    ///
    /// # Errors
    /// `invalid_field`; `reference_in_use` if the reference belongs to a different bill;
    /// `merchant_suspended`, unless the bill was there already.
    pub async fn create_bill(&self, new: NewBill) -> Result<CreatedBill, Error> {
        self.create_bill_as(new, None).await
    }

    /// [`create_bill`](Self::create_bill), with who asked for it in the bill's history.
    pub async fn create_bill_as(
        &self,
        new: NewBill,
        actor: Option<&str>,
    ) -> Result<CreatedBill, Error> {
        let (new, actor) = (new.checked(&self.payments)?, text::actor(actor)?);
        let inserted = match self.payments.is_suspended() {
            true => None,
            false => retry_on_deadlock(|| self.insert_one(&new, actor)).await?,
        };
        if let Some(bill) = inserted {
            return Ok(CreatedBill { bill, is_new: true });
        }
        let holder = self.bill_by("reference", &new.reference).await?;
        let bill = holder.ok_or_else(Error::suspended)?;
        let customer = self.customer_of(&bill).await?.map(|it| it.details);
        // A series that has been stopped no longer says how often it repeated.
        let is_stopped = bill.series_id.is_some() && bill.repeat.is_none();
        let other_repeat = (new.repeat != bill.repeat && !is_stopped).then_some("repeat");
        match new
            .difference(&bill, &customer.unwrap_or_default())
            .or(other_repeat)
        {
            None => Ok(CreatedBill {
                bill,
                is_new: false,
            }),
            Some(field) => Err(Error::reference_in_use(format!(
                "the reference belongs to {}, whose {field} differs",
                bill.id
            ))),
        }
    }

    /// If the reference is taken, the customer is not stored either.
    async fn insert_one(&self, new: &NewBill, actor: Option<&str>) -> Result<Option<Bill>, Error> {
        let mut tx = self.database().begin().await?;
        let inserted = self
            .insert_bills(&mut tx, std::slice::from_ref(new), None)
            .await?
            .pop();
        let Some(mut bill) = inserted else {
            return Ok(None);
        };
        if let Some(repeat) = new.repeat {
            let start = new.due_on.unwrap_or_else(|| self.today());
            repeating::begin(&mut tx, &mut bill, repeat, start).await?;
            rows::write(&mut tx, &mut bill).await?;
        }
        history::record(&mut tx, &bill, Deed::Created, actor, None).await?;
        tx.commit().await?;
        Ok(Some(bill))
    }

    /// Stores checked bills with their customers, and gives those whose reference was free. If some
    /// were not, drop the transaction: it may have stored customers who then have no bill.
    pub(crate) async fn insert_bills(
        &self,
        tx: &mut Transaction,
        bills: &[NewBill],
        import: Option<&str>,
    ) -> Result<Vec<Bill>, Error> {
        if bills.is_empty() {
            return Ok(Vec::new());
        }
        let details = bills
            .iter()
            .map(|it| &it.customer)
            .filter(|it| !it.is_empty());
        let customers = self
            .payments
            .save_customers_in(tx, &Vec::from_iter(details))
            .await?;
        let (mut customers, now) = (customers.into_iter(), tx.now());
        // Lists go by id, and should keep the order in which the bills were given.
        let mut ids = Vec::from_iter(bills.iter().map(|_| BillId::new(now)));
        ids.sort();
        let rows = ids.into_iter().zip(bills).map(|(id, bill)| {
            let has_customer = !bill.customer.is_empty();
            (id, bill, has_customer.then(|| customers.next()).flatten())
        });
        let rows: Vec<(BillId, &NewBill, Option<CustomerId>)> = rows.collect();
        let names = [
            "id",
            "reference",
            "token",
            "amount",
            "description",
            "customer_id",
            "language",
            "due_on",
            "first_terms",
        ];
        let batch = Batch::of(&rows).columns(names, |(id, bill, customer)| {
            Ok::<_, Error>([
                str::encode(Some(id.as_str())),
                String::encode(Some(&bill.reference)),
                String::encode(Some(&new_token())),
                i64::encode(Some(&centimes(bill.amount))),
                String::encode(bill.description.as_ref()),
                str::encode(customer.as_ref().map(CustomerId::as_str)),
                str::encode(Some(bill.language.as_str())),
                String::encode(bill.due_on.map(|it| it.to_string()).as_ref()),
                String::encode(Some(&bill.terms())),
            ])
        })?;
        let insert = tx.scoped(INSERT).bind(import).bind(now).with_batch(batch);
        insert
            .all()
            .await?
            .iter()
            .map(|row| self.read_bill(row))
            .collect()
    }
}
