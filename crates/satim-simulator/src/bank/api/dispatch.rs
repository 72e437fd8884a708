//! What each endpoint does.

use axum::http::StatusCode;
use serde_json::{Value, json};

use super::reply::Reply;
use super::{Request, reading};
use crate::bank::Gateway;
use crate::bank::ledger::Key;
use crate::bank::money::Refusal;
use crate::bank::outcome::Outcome;
use crate::{Access, Endpoint};

pub(super) const ACCESS_DENIED: Refusal = Refusal(5, "Access denied");
pub(super) const BAD_AMOUNT: Refusal = Refusal(5, "Amount is invalid");
pub(super) const UNKNOWN_ORDER: Refusal = Refusal(6, "Order not found");

impl Gateway {
    /// Carries out a recorded call, and notes in the ledger how that went.
    pub(crate) fn apply(&mut self, call: usize, request: &Request) -> Reply {
        let access = if request.endpoint.is_documented() {
            Access::Allowed
        } else {
            self.switches.undocumented_endpoints
        };
        let logged_in = (self.logins.find(request.login()))
            .is_ok_and(|login| request.form.get("password") == Some(&login.password));
        let result = match access {
            Access::Absent => return Reply::Page(StatusCode::NOT_FOUND),
            Access::Allowed if logged_in => self.dispatch(call, request),
            Access::Allowed | Access::Denied => Err(ACCESS_DENIED),
        };
        let call = &mut self.ledger.calls[call];
        call.applied = result.is_ok();
        call.error_code = result.as_ref().err().map(|Refusal(code, _)| *code);
        tracing::debug!(endpoint = %call.endpoint, order = call.order_id, error = call.error_code, "simulated call");
        match result {
            Ok(body) => Reply::Json(StatusCode::OK, body),
            Err(refusal) => Reply::refusal(request.endpoint, refusal),
        }
        .written(self.switches.numbers)
    }

    /// Each endpoint reads only its own field, so a client that sends the wrong one finds out.
    /// Another login's order is as unknown as one that does not exist.
    pub(super) fn named_order(&self, request: &Request) -> Option<Key> {
        let Request { endpoint, form, .. } = request;
        let key = match (endpoint, form.get("orderId")) {
            (Endpoint::Acknowledge, _) => self.ledger.by_id(form.get("mdOrder")?),
            (Endpoint::Register | Endpoint::RegisterPreAuth, _)
            | (Endpoint::StatusExtended | Endpoint::Decline, None) => self
                .ledger
                .by_number(request.login(), form.get("orderNumber")?),
            (_, id) => self.ledger.by_id(id?),
        };
        key.filter(|key| self.ledger[*key].terms.login == request.login())
    }

    fn dispatch(&mut self, call: usize, request: &Request) -> Result<Value, Refusal> {
        let order = self.named_order(request).ok_or(UNKNOWN_ORDER);
        let amount = || {
            let amount = request.form.get("amount").ok_or(BAD_AMOUNT)?;
            amount.parse::<u64>().map_err(|_| BAD_AMOUNT)
        };
        match request.endpoint {
            Endpoint::Register | Endpoint::RegisterPreAuth => {
                let key = self.register(request)?;
                self.ledger.attach(call, key);
                let entry = &self.ledger[key];
                return Ok(
                    json!({"errorCode": 0, "orderId": entry.id, "formUrl": entry.form_url()}),
                );
            }
            Endpoint::Acknowledge => {
                self.acknowledge(order?);
                return Ok(reading::status(&self.ledger[order?]));
            }
            Endpoint::ConfirmOrder => {
                let repeated = self.acknowledge(order?);
                return Ok(reading::older_confirmation(&self.ledger[order?], repeated));
            }
            Endpoint::Status => return Ok(reading::status(&self.ledger[order?])),
            Endpoint::StatusExtended => {
                if request.form.get("orderId").is_none() && !self.switches.status_by_order_number {
                    return Err(Refusal(4, "Order id is not specified"));
                }
                return Ok(reading::extended(
                    &self.ledger[order?],
                    self.switches.extended_totals,
                ));
            }
            Endpoint::Deposit => self.deposit(order?, amount()?)?,
            Endpoint::Refund => {
                self.check_balance(order?, request.form.get("expectedDepositedAmount"))?;
                self.refund(order?, amount()?)?;
            }
            Endpoint::Reverse => self.reverse(order?)?,
            Endpoint::Decline if !self.switches.decline_allowed => return Err(ACCESS_DENIED),
            Endpoint::Decline => self.decline(order?, request.form.get("orderNumber"))?,
        }
        Ok(json!({"errorCode": "0", "errorMessage": "Success"}))
    }

    /// Tells whether the order had been acknowledged before.
    fn acknowledge(&mut self, key: Key) -> bool {
        let entry = &mut self.ledger[key];
        let before = entry.acknowledged;
        let money_is_there =
            entry.standing.paid_at.is_some() && entry.standing.status != crate::Status::Reversed;
        let early = entry.check_open().is_ok();
        entry.acknowledged |=
            money_is_there || (early && self.switches.early_acknowledgement_counts);
        before
    }

    fn check_balance(&self, key: Key, expected: Option<&str>) -> Result<(), Refusal> {
        let remaining = self.ledger[key].standing.remaining();
        let differs = expected.is_some_and(|expected| expected.parse() != Ok(remaining));
        if differs && self.switches.honour_expected_deposited_amount {
            return Err(Refusal(7, "Deposited amount is not the expected one"));
        }
        Ok(())
    }

    fn decline(&mut self, key: Key, number: Option<&str>) -> Result<(), Refusal> {
        if number.is_some_and(|number| number != self.ledger[key].terms.number) {
            return Err(UNKNOWN_ORDER);
        }
        self.abandon(key, Outcome::DeclinedByMerchant)
            .map_err(|_| Refusal(7, "Decline is impossible for current transaction state"))?;
        self.ledger[key].closed = !self.switches.declined_order_stays_payable;
        Ok(())
    }
}
