//! Finds out which calls a terminal may make.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use strum::{Display, VariantArray, VariantNames};

use super::Client;
use super::breaker::Breaker;
use crate::registration::MIN_CENTIMES;
use crate::text::stable_names;
use crate::{Amount, Currency, Endpoint, Error, ErrorKind, Order, OrderId, OrderNumber};

/// Whether a terminal may make a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum Capability {
    /// The gateway took the call, and judged its arguments.
    Available,
    /// The terminal is not entitled to it. SATIM can change that.
    NotPermitted,
    /// The gateway does not have it.
    Unavailable,
    /// The reply does not tell, or the call was not tried.
    Unknown,
}

stable_names!(Capability, "capability");

impl Capability {
    fn of<T>(result: &Result<T, Error>) -> Self {
        let Err(error) = result else {
            return Self::Available;
        };
        match (error.kind(), error.gateway_code(), error.http_status()) {
            (ErrorKind::UnknownOrder, ..) | (_, Some(1 | 3 | 4 | 7), _) => Self::Available,
            (ErrorKind::InvalidCredentials, ..) => Self::NotPermitted,
            (.., Some(404)) => Self::Unavailable,
            _ => Self::Unknown,
        }
    }
}

/// What [`Client::check_capabilities`] found. It is advice: only a real call is proof.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Capabilities(BTreeMap<Endpoint, Capability>);

impl Capabilities {
    /// What was found of one call. Registrations are never tried, since they would create orders.
    pub fn get(&self, endpoint: Endpoint) -> Capability {
        self.0
            .get(&endpoint)
            .copied()
            .unwrap_or(Capability::Unknown)
    }

    /// The calls that were tried.
    pub fn iter(&self) -> impl Iterator<Item = (Endpoint, Capability)> {
        self.0
            .iter()
            .map(|(endpoint, capability)| (*endpoint, *capability))
    }
}

impl Client {
    /// The first step of [`check_capabilities`](Self::check_capabilities), which fails as it does.
    #[doc(hidden)]
    pub async fn check_credentials(&self) -> Result<(), Error> {
        self.for_checks().log_in().await.map(drop)
    }

    /// Calls that the shop never makes must not open the circuit for those it does.
    fn for_checks(&self) -> Self {
        Self {
            breaker: Arc::new(Breaker::new(u32::MAX, Duration::ZERO)),
            ..self.without_retries()
        }
    }

    /// Gives what the terminal may do with the status call.
    async fn log_in(&self) -> Result<Capability, Error> {
        let id = OrderId::sentinel();
        let status = Capability::of(&self.status(&id).await.and_then(Order::explicit));
        if status != Capability::Available {
            // Every terminal may acknowledge, so this tells bad credentials from a missing right.
            let acknowledged = self.acknowledge(&id).await.and_then(Order::explicit);
            if Capability::of(&acknowledged) != Capability::Available {
                acknowledged?;
            }
        }
        Ok(status)
    }

    /// Checks the credentials, then tries each optional call once on an order that does not exist.
    /// No money can move, and the circuit breaker is left out of it.
    ///
    /// # Errors
    ///
    /// Fails if neither the status call nor the acknowledgement accepts the credentials, with the
    /// acknowledgement's error: [`InvalidCredentials`](ErrorKind::InvalidCredentials) if they are wrong.
    pub async fn check_capabilities(&self) -> Result<Capabilities, Error> {
        let client = self.for_checks();
        let (id, amount, dinars) = (
            OrderId::sentinel(),
            Amount::from_centimes(MIN_CENTIMES)?,
            Currency::Dzd,
        );

        let status = client.log_in().await?;
        let mut found = BTreeMap::from([(Endpoint::Status, status)]);
        if status != Capability::Available {
            found.insert(Endpoint::Acknowledge, Capability::Available);
        }
        found.extend([
            (
                Endpoint::StatusExtended,
                Capability::of(&client.status_extended(&id).await.and_then(Order::explicit)),
            ),
            (
                Endpoint::Deposit,
                Capability::of(&client.deposit(&id, Some(amount), dinars).await),
            ),
            (
                Endpoint::Refund,
                Capability::of(&client.refund(&id, amount, dinars).await),
            ),
            (
                Endpoint::Reverse,
                Capability::of(&client.reverse(&id).await),
            ),
            (
                Endpoint::Decline,
                Capability::of(&client.decline(&id, &OrderNumber::from_index(0)).await),
            ),
        ]);
        Ok(Capabilities(found))
    }
}
