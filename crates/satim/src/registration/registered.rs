use std::fmt;

use crate::address::BaseUrl;
use crate::reply::Reply;
use crate::{Error, OrderId, OrderNumber};

/// An order that the gateway has created, and nobody has paid yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegisteredOrder {
    order_id: OrderId,
    order_number: OrderNumber,
    form_url: FormUrl,
}

impl RegisteredOrder {
    pub(crate) fn from_reply(
        reply: &Reply,
        order_number: OrderNumber,
        base_url: &BaseUrl,
    ) -> Result<Self, Error> {
        let order_id = reply.verbatim(&["/orderId"]).and_then(|id| id.parse().ok());
        let order_id = order_id.ok_or_else(|| Error::unreadable("has no usable orderId"))?;
        let form_url = reply
            .verbatim(&["/formUrl"])
            .ok_or_else(|| Error::unreadable("has no formUrl"))?;
        Ok(Self {
            order_id,
            order_number,
            form_url: FormUrl(base_url.trust_form_url(&form_url)?),
        })
    }

    /// The gateway's id, which every later call needs. Store it before redirecting the customer.
    pub fn order_id(&self) -> &OrderId {
        &self.order_id
    }

    /// The number that the order was registered under.
    pub fn order_number(&self) -> &OrderNumber {
        &self.order_number
    }

    /// The payment page to send the customer to.
    pub fn form_url(&self) -> &FormUrl {
        &self.form_url
    }
}

/// A payment page that is SATIM's over HTTPS, or on the client's own base URL.
///
/// Only a registration makes one, after that check (A10):
///
/// ```compile_fail,E0277
/// let url: satim::FormUrl = "https://elsewhere.example/pay".parse().unwrap();
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FormUrl(String);

impl FormUrl {
    /// The normalised URL, fit for a `Location` header.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for FormUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
