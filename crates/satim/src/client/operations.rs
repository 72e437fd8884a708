//! The calls that move money or close an order. Each is sent at most once (A7).

use std::fmt;
use std::sync::Arc;

use super::Client;
use crate::reply::Reply;
use crate::{Amount, Balance, Currency, Endpoint, Error, OrderId, OrderNumber};

/// The gateway's explicit yes to an operation. It says nothing of the order: read that anew.
#[derive(Clone)]
pub struct Accepted(Arc<Reply>);

impl Accepted {
    /// The reply as it came.
    pub fn raw_body(&self) -> &str {
        self.0.body()
    }
}

impl fmt::Debug for Accepted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Accepted")
    }
}

impl Client {
    /// Gives back all or part of a payment.
    ///
    /// # Errors
    ///
    /// Fails unless the gateway says yes. If the [`outcome`](Error::outcome) is unknown the refund
    /// may have been made, and **repeating it may refund twice**: watch [`Order::refunded`](crate::Order::refunded).
    pub async fn refund(
        &self,
        id: &OrderId,
        amount: Amount,
        currency: Currency,
    ) -> Result<Accepted, Error> {
        self.move_money(Endpoint::Refund, id, amount.centimes(), currency)
            .await
    }

    /// As [`refund`](Self::refund), and asks the gateway to refuse unless `remaining` is what the
    /// order still has. The field, `expectedDepositedAmount`, may be one that SATIM ignores.
    ///
    /// # Errors
    ///
    /// Fails as [`refund`](Self::refund) does.
    pub async fn refund_expecting(
        &self,
        id: &OrderId,
        amount: Amount,
        currency: Currency,
        remaining: Balance,
    ) -> Result<Accepted, Error> {
        let [amount, remaining] =
            [amount.centimes(), remaining.centimes()].map(|it| it.to_string());
        let fields = [
            ("orderId", id.as_str()),
            ("amount", &amount),
            ("currency", currency.code()),
            ("expectedDepositedAmount", &remaining),
        ];
        self.operate(Endpoint::Refund, &fields).await
    }

    /// Captures held money: so much, or with `None` all of it.
    ///
    /// # Errors
    ///
    /// Fails unless the gateway says yes. See [`Error::outcome`] before repeating it.
    pub async fn deposit(
        &self,
        id: &OrderId,
        amount: Option<Amount>,
        currency: Currency,
    ) -> Result<Accepted, Error> {
        self.move_money(
            Endpoint::Deposit,
            id,
            amount.map_or(0, Amount::centimes),
            currency,
        )
        .await
    }

    /// Voids a hold, or a payment that the bank has not settled yet.
    ///
    /// # Errors
    ///
    /// Fails unless the gateway says yes. The gateway takes no second reversal after an error: if
    /// the money stays, [`refund`](Self::refund) it, after [`deposit`](Self::deposit) if it is a hold.
    pub async fn reverse(&self, id: &OrderId) -> Result<Accepted, Error> {
        self.operate(Endpoint::Reverse, &[("orderId", id.as_str())])
            .await
    }

    /// Closes an order that is not paid, so that nobody can pay it.
    ///
    /// # Errors
    ///
    /// Fails unless the gateway says yes. See [`Error::outcome`] before repeating it.
    pub async fn decline(&self, id: &OrderId, number: &OrderNumber) -> Result<Accepted, Error> {
        self.operate(
            Endpoint::Decline,
            &[("orderId", id.as_str()), ("orderNumber", number.as_str())],
        )
        .await
    }

    async fn move_money(
        &self,
        endpoint: Endpoint,
        id: &OrderId,
        centimes: u64,
        currency: Currency,
    ) -> Result<Accepted, Error> {
        let amount = centimes.to_string();
        self.operate(
            endpoint,
            &[
                ("orderId", id.as_str()),
                ("amount", &amount),
                ("currency", currency.code()),
            ],
        )
        .await
    }

    async fn operate(
        &self,
        endpoint: Endpoint,
        fields: &[(&str, &str)],
    ) -> Result<Accepted, Error> {
        self.call(endpoint, self.language, fields)
            .await
            .map(Accepted)
    }
}
