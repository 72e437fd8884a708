//! Safe registration. Every byte hashed here is the TypeScript SDK's, so that a shop which moves
//! from it finds its orders under the same numbers.

use sha2::{Digest, Sha256};

use super::Registration;
use crate::{Endpoint, Error, OrderNumber};

impl Registration {
    pub(crate) fn for_reference(&self, endpoint: Endpoint, reference: &str) -> Result<Self, Error> {
        let reference = reference.trim_matches(is_javascript_space);
        if reference.is_empty() {
            return Err(Error::invalid("reference", "must not be empty"));
        }
        if self.order_number.is_some() || self.request_id.is_some() {
            let problem = "decides the order number and the external request id: set neither";
            return Err(Error::invalid("reference", problem));
        }
        let mode = if endpoint == Endpoint::RegisterPreAuth {
            "preauth"
        } else {
            "register"
        };
        let (centimes, currency) = (self.amount.centimes(), self.currency.code());
        let key = Sha256::digest(format!("{mode}|{reference}|{centimes}|{currency}"));
        // The amount is left out, so that a cart whose total changed cannot be paid twice.
        let number = Sha256::digest(format!("ordnum|{mode}|{reference}|{currency}"));
        let index = u64::from_be_bytes(std::array::from_fn(|place| number[place]));
        self.order_number(OrderNumber::from_index(index))
            .external_request_id(format!("dk_{}", hex::encode(key)))
    }
}

fn is_javascript_space(character: char) -> bool {
    character == '\u{FEFF}' || (character.is_whitespace() && character != '\u{85}')
}
