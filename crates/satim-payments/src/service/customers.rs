//! Checking and finding customers.

use std::collections::{BTreeMap, HashMap};

use satim_inbox::Transaction;

use super::text;
use crate::limits::{MAX_NAME_CHARS, MAX_PAGE_SIZE};
use crate::model::{Customer, CustomerDetails, CustomerId, Payment, contact};
use crate::{Error, Payments};

impl CustomerDetails {
    /// The details as they would be stored. A blank one is left out.
    ///
    /// # Errors
    /// `invalid_field`, which never quotes the detail.
    pub fn checked(&self) -> Result<Self, Error> {
        fn given(detail: &Option<String>) -> Option<&str> {
            detail.as_deref().filter(|it| !it.trim().is_empty())
        }
        let name = given(&self.name).map(|it| text::line("customer.name", it, MAX_NAME_CHARS));
        let email = given(&self.email).map(|it| {
            let cause = "must be one address, such as client@example.dz";
            contact::email(it).ok_or_else(|| Error::invalid("customer.email", cause))
        });
        let phone = given(&self.phone).map(|it| {
            let cause = "must be one number, such as 0550 00 00 00 or +33 6 39 98 00 00";
            contact::phone(it).ok_or_else(|| Error::invalid("customer.phone", cause))
        });
        Ok(Self {
            name: name.transpose()?.map(String::from),
            email: email.transpose()?.map(String::from),
            phone: phone.transpose()?,
        })
    }
}

impl Payments {
    /// The customer with this id.
    ///
    /// # Errors
    /// `not_found`, also once they have been erased.
    pub async fn customer(&self, id: &CustomerId) -> Result<Customer, Error> {
        let found = self.customers(&[id]).await?.remove(id);
        found.ok_or_else(|| Error::not_found("customer"))
    }

    /// A payment's customer, unless it has none or they have been erased.
    #[doc(hidden)]
    pub async fn customer_of(&self, payment: &Payment) -> Result<Option<Customer>, Error> {
        let found = self
            .customers(&Vec::from_iter(&payment.customer_id))
            .await?;
        Ok(found.into_values().next())
    }

    /// Those of the customers that exist.
    #[doc(hidden)]
    pub async fn customers(
        &self,
        ids: &[&CustomerId],
    ) -> Result<HashMap<CustomerId, Customer>, Error> {
        self.inner
            .store
            .customers(self.database().into(), ids)
            .await
    }

    /// The same, as a transaction sees them.
    #[doc(hidden)]
    pub async fn customers_in(
        &self,
        tx: &mut Transaction,
        ids: &[&CustomerId],
    ) -> Result<HashMap<CustomerId, Customer>, Error> {
        self.inner.store.customers(tx.into(), ids).await
    }

    /// Those whose name, e-mail address or phone number holds the text, newest first. An empty text
    /// gives all. With them comes the cursor of the next page, if there is one.
    #[doc(hidden)]
    pub async fn find_customers(
        &self,
        text: &str,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<(Vec<Customer>, Option<String>), Error> {
        if !(1..=MAX_PAGE_SIZE).contains(&limit) {
            return Err(Error::invalid(
                "limit",
                format!("must be from 1 to {MAX_PAGE_SIZE}"),
            ));
        }
        let before = cursor.map(str::parse::<CustomerId>).transpose();
        let before =
            before.map_err(|_| Error::invalid("cursor", "is not one that this list gave"))?;
        let store = &self.inner.store;
        let mut found = store
            .find_customers(text, before.as_ref(), limit + 1)
            .await?;
        let next_cursor = (found.len() > limit).then(|| found[limit - 1].id.to_string());
        found.truncate(limit);
        Ok((found, next_cursor))
    }

    /// The others who have this customer's e-mail address or phone number: the same person under
    /// another spelling, or somebody of their family.
    #[doc(hidden)]
    pub async fn customers_like(&self, customer: &Customer) -> Result<Vec<Customer>, Error> {
        let email = |it: &Customer| it.details.email.as_deref().map(str::to_lowercase);
        let phone = |it: &Customer| it.details.phone.as_deref().map(contact::international);
        let mut others = BTreeMap::new();
        for shared in [email(customer), phone(customer)].into_iter().flatten() {
            let (found, _) = self.find_customers(&shared, None, MAX_PAGE_SIZE).await?;
            let has_it = |it: &Customer| {
                [email(it), phone(it)]
                    .iter()
                    .flatten()
                    .any(|it| *it == shared)
            };
            others.extend(
                found
                    .into_iter()
                    .filter(has_it)
                    .map(|it| (it.id.clone(), it)),
            );
        }
        others.remove(&customer.id);
        Ok(others.into_values().rev().collect())
    }

    /// Stores [checked](CustomerDetails::checked) details unless they are there, and gives their ids in order.
    #[doc(hidden)]
    pub async fn save_customers_in(
        &self,
        tx: &mut Transaction,
        customers: &[&CustomerDetails],
    ) -> Result<Vec<CustomerId>, Error> {
        let ids = self.inner.store.save_customers(tx, customers).await?;
        self.inner.store.note_rows_later(ids.len());
        Ok(ids)
    }
}
