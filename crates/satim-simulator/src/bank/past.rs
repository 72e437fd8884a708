//! Bringing the ledger in line with a shop that has a longer memory, or that has moved.

use std::collections::BTreeMap;

use url::Url;

use super::Gateway;
use super::language::Language;
use super::ledger::Terms;
use super::outcome::Outcome;
use crate::{Error, Status, USERNAME, cards};

/// An order as its shop remembers it. Amounts are in centimes.
#[doc(hidden)]
#[derive(Debug)]
pub struct PastOrder {
    pub id: String,
    pub order_number: String,
    pub amount: u64,
    pub currency: &'static str,
    pub pre_auth: bool,
    pub status: Status,
    pub captured: u64,
    pub refunded: u64,
    pub approval_code: u32,
    pub return_url: Url,
}

impl Gateway {
    /// Takes a new order through the same steps. One without money ends as timed out.
    pub(crate) fn recreate(&mut self, order: PastOrder, origin: &str) -> Result<(), Error> {
        if self.ledger.by_id(&order.id).is_some() {
            return Err(Error::Refused("the ledger has this order already"));
        }
        let terms = Terms {
            login: USERNAME.into(),
            number: order.order_number,
            amount: order.amount,
            currency: order.currency.to_owned(),
            language: Language::default(),
            pre_auth: order.pre_auth,
            description: String::new(),
            params: BTreeMap::new(),
            return_url: order.return_url,
            fail_url: None,
            callback_url: None,
            request_id: None,
            origin: origin.to_owned(),
            registered_at: self.now,
            expires_at: self.now,
        };
        let key = self.ledger.insert(order.id, order.approval_code, terms);
        if let Status::Registered | Status::Authenticating | Status::Declined = order.status {
            return self.abandon(key, Outcome::TimedOut);
        }
        self.pay(key, cards::ACCEPTED)?;
        self.ledger[key].acknowledged = true;
        match order.status {
            Status::Reversed => self.reverse(key)?,
            Status::Paid | Status::Refunded if order.pre_auth => {
                self.deposit(key, order.captured)?;
            }
            _ => {}
        }
        if order.status == Status::Refunded {
            self.refund(key, order.refunded)?;
        }
        Ok(())
    }

    /// Sends the customers and the callbacks of existing orders to the shop's new address.
    pub(crate) fn move_shop(&mut self, old_origin: &str, new_origin: &str) {
        let Ok(old) = Url::parse(old_origin) else {
            return;
        };
        for key in self.ledger.keys() {
            let terms = &mut self.ledger[key].terms;
            let others = terms.fail_url.iter_mut().chain(&mut terms.callback_url);
            for url in others.chain([&mut terms.return_url]) {
                let moved = format!("{new_origin}{}", &url[url::Position::BeforePath..]);
                if url.origin() == old.origin()
                    && let Ok(moved) = moved.parse()
                {
                    *url = moved;
                }
            }
        }
    }
}
