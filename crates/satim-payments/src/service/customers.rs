//! Checking and finding customers.

use std::collections::HashMap;

use satim_inbox::Transaction;

use super::text;
use crate::limits::MAX_NAME_CHARS;
use crate::model::{Customer, CustomerDetails, CustomerId, Payment, PaymentId, contact};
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
    /// gives all. The cursor is the last id of the page before.
    #[doc(hidden)]
    pub async fn find_customers(
        &self,
        text: &str,
        cursor: Option<&str>,
        limit: usize,
    ) -> Result<Vec<Customer>, Error> {
        let before = cursor.map(str::parse::<CustomerId>).transpose();
        let before =
            before.map_err(|_| Error::invalid("cursor", "is not one that this list gave"))?;
        let store = &self.inner.store;
        store.find_customers(text, before.as_ref(), limit).await
    }

    /// Takes these payments' customers, answers and items out of the search index.
    #[doc(hidden)]
    pub async fn forget_words_in(
        &self,
        tx: &mut Transaction,
        ids: &[&PaymentId],
    ) -> Result<(), Error> {
        self.inner.store.forget_words(tx, ids).await
    }

    /// Stores [checked](CustomerDetails::checked) details unless they are there, and gives their ids in order.
    #[doc(hidden)]
    pub async fn save_customers_in(
        &self,
        tx: &mut Transaction,
        customers: &[&CustomerDetails],
    ) -> Result<Vec<CustomerId>, Error> {
        self.inner.store.save_customers(tx, customers).await
    }
}
