//! The calls that create an order.

use super::Client;
use crate::registration::MIN_CENTIMES;
use crate::{Amount, Endpoint, Error, ErrorKind, OrderNumber, RegisteredOrder, Registration};

impl Client {
    /// Creates an order. Keep its id, then send the customer to its [`form_url`](RegisteredOrder::form_url).
    ///
    /// It is retried only if it has an [`external_request_id`](Registration::external_request_id).
    ///
    /// # Errors
    ///
    /// Fails as [`check_amount`](Self::check_amount) does, if the gateway refuses or cannot be
    /// reached, or if its payment page is not SATIM's. [`Error::order_number`] gives the number tried.
    pub async fn register(&self, registration: &Registration) -> Result<RegisteredOrder, Error> {
        self.create(Endpoint::Register, registration).await
    }

    /// Creates an order that only holds the money, until a [`deposit`](Self::deposit) or a
    /// [`reverse`](Self::reverse).
    ///
    /// # Errors
    ///
    /// Fails as [`register`](Self::register) does, and if the terminal lacks this call.
    pub async fn register_pre_auth(
        &self,
        registration: &Registration,
    ) -> Result<RegisteredOrder, Error> {
        self.create(Endpoint::RegisterPreAuth, registration).await
    }

    /// Creates at most one order for `reference`, the shop's own name for a cart or an invoice,
    /// however often it is called. The order number and the request id derive from the reference.
    ///
    /// # Errors
    ///
    /// Fails as [`register`](Self::register) does; if the reference is blank; if the registration
    /// has its own number or request id; and with [`DuplicateOrder`](ErrorKind::DuplicateOrder) if
    /// the order exists and the gateway does not hand it out again.
    pub async fn safe_register(
        &self,
        registration: &Registration,
        reference: &str,
    ) -> Result<RegisteredOrder, Error> {
        self.create_once(Endpoint::Register, registration, reference)
            .await
    }

    /// [`safe_register`](Self::safe_register) for a hold. Its order is not that of a payment with
    /// the same reference.
    ///
    /// # Errors
    ///
    /// Fails as [`safe_register`](Self::safe_register) does.
    pub async fn safe_register_pre_auth(
        &self,
        registration: &Registration,
        reference: &str,
    ) -> Result<RegisteredOrder, Error> {
        self.create_once(Endpoint::RegisterPreAuth, registration, reference)
            .await
    }

    /// Tells whether an order can be registered for `amount`, without sending anything.
    ///
    /// # Errors
    ///
    /// Fails under 50.00, and on centimes unless [they are allowed](crate::ClientBuilder::allow_centimes).
    pub fn check_amount(&self, amount: Amount) -> Result<(), Error> {
        if amount.centimes() < MIN_CENTIMES {
            return Err(Error::invalid(
                "amount",
                "must be at least 50.00, the gateway's minimum",
            ));
        }
        if !self.shared.allow_centimes && !amount.centimes().is_multiple_of(100) {
            return Err(Error::invalid(
                "amount",
                "must be whole dinars, unless allow_centimes is set",
            ));
        }
        Ok(())
    }

    async fn create_once(
        &self,
        endpoint: Endpoint,
        registration: &Registration,
        reference: &str,
    ) -> Result<RegisteredOrder, Error> {
        let registration = registration.for_reference(endpoint, reference)?;
        self.create(endpoint, &registration)
            .await
            .map_err(|error| match error.kind() {
                ErrorKind::DuplicateOrder => error.with_note(
                    "this reference already has an order, which status_by_number() finds",
                ),
                _ => error,
            })
    }

    async fn create(
        &self,
        endpoint: Endpoint,
        registration: &Registration,
    ) -> Result<RegisteredOrder, Error> {
        self.check_amount(registration.amount)?;
        let number = registration
            .order_number
            .clone()
            .unwrap_or_else(OrderNumber::random);
        let form = registration.form(&number, self.shared.credentials.terminal_id())?;
        let fields: Vec<_> = form
            .iter()
            .map(|(name, value)| (*name, value.as_str()))
            .collect();
        let reply = self
            .call(
                endpoint,
                registration.language.unwrap_or(self.language),
                &fields,
            )
            .await;
        reply
            .and_then(|reply| {
                RegisteredOrder::from_reply(&reply, number.clone(), &self.shared.base_url)
            })
            .map_err(|error| error.with_order_number(number))
    }
}
