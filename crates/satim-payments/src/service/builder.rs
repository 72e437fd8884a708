use std::sync::Arc;
use std::time::Duration;

use jiff::SignedDuration;
use satim::Client;
use satim_inbox::Outbox;

use super::Inner;
use super::visitors::Visitors;
use crate::job::Logins;
use crate::model::Links;
use crate::rules::Timing;
use crate::store::Store;
use crate::{Error, Payments};

const SHORTEST_WAIT: Duration = Duration::from_millis(10);
/// The gateway cancels a payment that is not acknowledged soon.
/// See [`PaymentsBuilder::reads_per_second`].
pub const DEFAULT_READS_PER_SECOND: u32 = 50;
const LONGEST_POLL_INTERVAL: Duration = Duration::from_secs(3600);
const LONGEST_SETTLING_PERIOD: Duration = Duration::from_secs(24 * 3600);

/// Sets up [`Payments`]. Give every process on one database the same settings.
#[derive(Clone, Debug)]
#[must_use = "call `open` to get the payments"]
pub struct PaymentsBuilder {
    client: Client,
    /// Account ids, oldest first, each with the client that answers for it.
    former: Vec<(String, Client)>,
    is_suspended: bool,
    is_trial: bool,
    public_url: String,
    callback_url: Option<String>,
    allow_private_urls: bool,
    return_schemes: Vec<String>,
    poll_interval: Duration,
    settling_period: Duration,
    reads_per_second: u32,
    reads_per_second_on_host: u32,
    max_wait: Duration,
    sends_expected_balance: bool,
}

impl Payments {
    /// Starts the set-up. Customers are sent to `<public_url>/pay/<checkout token>`, and come back
    /// from the gateway to that address with `/return` added: the application serves both.
    pub fn builder(client: Client, public_url: impl Into<String>) -> PaymentsBuilder {
        PaymentsBuilder {
            client,
            former: Vec::new(),
            is_suspended: false,
            is_trial: false,
            public_url: public_url.into(),
            callback_url: None,
            allow_private_urls: false,
            return_schemes: Vec::new(),
            poll_interval: Duration::from_secs(15),
            settling_period: Duration::from_secs(15 * 60),
            reads_per_second: DEFAULT_READS_PER_SECOND,
            reads_per_second_on_host: 0,
            max_wait: Duration::from_secs(5),
            sends_expected_balance: false,
        }
    }
}

impl PaymentsBuilder {
    /// Adds a gateway account that made orders before the present one. Call it once for each,
    /// oldest first.
    ///
    /// Every call about an order uses the login that made it. Without that login the order cannot
    /// be read or refunded, and waits. A new password or terminal id for the same login is not a
    /// new account.
    pub fn former_account(mut self, client: Client) -> Self {
        self.former.push((client.account_id(), client));
        self
    }

    /// Says that the present login used to have this name, so that it answers for the orders that
    /// were made under it. If the gateway does not know them, each goes to review.
    pub fn renamed_from(mut self, username: &str) -> Self {
        let account = Client::account_id_of(username);
        self.former.push((account, self.client.clone()));
        self
    }

    /// Whether new payments, renewals and attempts are refused with `merchant_suspended`. Existing
    /// orders are still read, captured and refunded. No by default.
    pub fn suspended(self, is_suspended: bool) -> Self {
        Self {
            is_suspended,
            ..self
        }
    }

    /// For a check of settings that may be wrong: opening does not make the login known to the
    /// books. Use the result only to read them.
    #[doc(hidden)]
    pub fn trial(self, is_trial: bool) -> Self {
        Self { is_trial, ..self }
    }

    /// Where the gateway should send callbacks. Hand each to [`Payments::wake`]. None by default.
    pub fn callback_url(self, url: impl Into<String>) -> Self {
        Self {
            callback_url: Some(url.into()),
            ..self
        }
    }

    /// Whether a payment's `return_url` may be on a private host. No by default.
    pub fn allow_private_urls(self, allow_private_urls: bool) -> Self {
        Self {
            allow_private_urls,
            ..self
        }
    }

    /// The schemes, such as `myshop`, with which a payment's three return URLs may open a mobile app.
    /// None by default. One that a browser acts on itself, such as `javascript`, fails the opening.
    pub fn return_schemes(self, schemes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            return_schemes: schemes.into_iter().map(Into::into).collect(),
            ..self
        }
    }

    /// How often an attempt is read while it can be paid: from 10 ms to an hour, 15 s by default.
    pub fn poll_interval(self, poll_interval: Duration) -> Self {
        Self {
            poll_interval,
            ..self
        }
    }

    /// How long an unanswered request may still land, and how long an odd reading may be a
    /// glitch: from 10 ms to a day, 15 minutes by default.
    pub fn settling_period(self, settling_period: Duration) -> Self {
        Self {
            settling_period,
            ..self
        }
    }

    /// The cap on timed reads of the gateway, for each worker. 50 by default; 0 lifts it.
    pub fn reads_per_second(self, reads_per_second: u32) -> Self {
        Self {
            reads_per_second,
            ..self
        }
    }

    /// The cap on the timed reads that one worker makes of this gateway's host, for all its apps
    /// together. 0, the default, lifts it.
    pub fn reads_per_second_on_host(self, reads_per_second_on_host: u32) -> Self {
        Self {
            reads_per_second_on_host,
            ..self
        }
    }

    /// How long a sync or an operation waits for the job before it answers: at most an hour,
    /// 5 s by default.
    pub fn max_wait(self, max_wait: Duration) -> Self {
        Self {
            max_wait: max_wait.min(LONGEST_POLL_INTERVAL),
            ..self
        }
    }

    /// Whether each refund carries the balance just read, as `expectedDepositedAmount`, so that a
    /// gateway which honours it refuses a refund that lands after another. No by default.
    pub fn send_expected_deposited_amount(self, send: bool) -> Self {
        Self {
            sends_expected_balance: send,
            ..self
        }
    }

    /// Creates or migrates the `pay_…` tables in the outbox's database. Events go to that outbox.
    ///
    /// # Errors
    /// `invalid_field` for a bad URL or duration; a storage error if the database fails, or was
    /// written by a newer release.
    pub async fn open(self, outbox: Outbox) -> Result<Payments, Error> {
        let (links, timing) = self.checked()?;
        let former: Vec<_> = self.former.iter().map(|(id, _)| id.clone()).collect();
        let account = self.client.account_id();
        let store = Store::open(
            outbox,
            timing,
            links.clone(),
            &former,
            &account,
            self.is_trial,
        )
        .await?;
        let logins = Logins::new(&self.client, &self.former, self.sends_expected_balance);
        let inner = Inner {
            store: Arc::new(store),
            // A registration that got no reply costs a new order number, not a second request.
            client: self.client.without_retries(),
            links,
            reads_per_second: self.reads_per_second,
            max_wait: self.max_wait,
            visitors: Visitors::new(),
            logins: Arc::new(logins),
            reads_per_second_on_host: self.reads_per_second_on_host,
            is_suspended: self.is_suspended,
        };
        Ok(Payments {
            inner: Arc::new(inner),
        })
    }

    /// Fails as [`open`](Self::open) would on these settings, and touches no database.
    #[doc(hidden)]
    pub fn check(&self) -> Result<(), Error> {
        self.checked().map(drop)
    }

    fn checked(&self) -> Result<(Links, Timing), Error> {
        let links = Links::new(
            &self.public_url,
            self.callback_url.as_deref(),
            self.allow_private_urls,
        )?;
        let links = links.opening_apps(&self.return_schemes)?;
        let timing = Timing {
            poll_interval: within("poll_interval", self.poll_interval, LONGEST_POLL_INTERVAL)?,
            gateway_timeout: within("timeout", self.client.timeout(), LONGEST_SETTLING_PERIOD)?,
            settling_period: within(
                "settling_period",
                self.settling_period,
                LONGEST_SETTLING_PERIOD,
            )?,
        };
        Ok((links, timing))
    }
}

fn within(field: &'static str, wait: Duration, longest: Duration) -> Result<SignedDuration, Error> {
    let allowed = Some(wait).filter(|wait| (SHORTEST_WAIT..=longest).contains(wait));
    let cause = || format!("must be from {SHORTEST_WAIT:?} to {longest:?}");
    allowed
        .and_then(|wait| wait.try_into().ok())
        .ok_or_else(|| Error::invalid(field, cause()))
}
