use super::{Order, OrderNumber};
use crate::text::quote;
use crate::{Amount, Currency, Error};

/// What an order should be, by the shop's own records. A bare [`Amount`] stands for so many dinars.
///
/// ```
/// use satim::{Amount, Currency, ErrorKind, Expected, Order};
///
/// let order = Order::from_json(r#"{"OrderStatus": 2, "Amount": 9000, "currency": "978"}"#)?;
/// let ninety = Amount::from_dinars(90)?;
/// assert!(order.verify(Expected::new(ninety).currency(Currency::Eur)).is_ok());
/// assert_eq!(order.verify(ninety).unwrap_err().kind(), ErrorKind::Mismatch);
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expected {
    amount: Amount,
    currency: Currency,
    order_number: Option<OrderNumber>,
}

impl Expected {
    /// This amount, in dinars, under any order number.
    pub fn new(amount: Amount) -> Self {
        Self {
            amount,
            currency: Currency::default(),
            order_number: None,
        }
    }

    /// Expects another currency than the dinar.
    #[must_use]
    pub fn currency(self, currency: Currency) -> Self {
        Self { currency, ..self }
    }

    /// Also expects this order number, so that one paid order cannot pass for another of the same
    /// amount.
    #[must_use]
    pub fn order_number(self, order_number: OrderNumber) -> Self {
        Self {
            order_number: Some(order_number),
            ..self
        }
    }
}

impl From<Amount> for Expected {
    fn from(amount: Amount) -> Self {
        Self::new(amount)
    }
}

impl Order {
    /// Compares the order with the shop's records, whatever its state.
    ///
    /// # Errors
    ///
    /// Fails with [`Mismatch`](crate::ErrorKind::Mismatch) if the amount, or an expected order
    /// number, is different or missing, or if the reply names another currency.
    pub fn verify(&self, expected: impl Into<Expected>) -> Result<(), Error> {
        let Expected {
            amount,
            currency,
            order_number,
        } = expected.into();
        let mismatch = |field, found: Option<&str>, wanted: &str| {
            let found = found.map_or_else(|| "missing".to_owned(), quote);
            let message = format!("the order's {field} is {found}, but {wanted} was expected");
            Err(Error::mismatch(self, field, message))
        };
        if self.amount() != Some(amount.into()) {
            let found = self.amount().map(|found| found.to_string());
            return mismatch("amount", found.as_deref(), &amount.to_string());
        }
        if self.currency_code().is_some() && self.currency() != Some(currency) {
            let found = self
                .currency()
                .map(Currency::as_str)
                .or(self.currency_code());
            return mismatch("currency", found, currency.as_str());
        }
        match order_number {
            Some(number) if self.order_number() != Some(number.as_str()) => {
                mismatch("order_number", self.order_number(), number.as_str())
            }
            _ => Ok(()),
        }
    }

    /// An order that is not paid is only news; a paid one must match before it is handed on.
    pub(crate) fn verified_if_paid(self, expected: Expected) -> Result<Self, Error> {
        if self.is_successful() {
            self.verify(expected)?;
        }
        Ok(self)
    }
}
