//! A merchant's account at the gateway, and the payments made through it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Context;
use satim::Client;
use satim_billing::Billing;
use satim_inbox::Outbox;
use satim_payments::internal::DEFAULT_READS_PER_SECOND;
use satim_payments::{Payments, PaymentsBuilder};

use super::Commons;
use super::postman::Postman;
use crate::settings::merchant::Fault;
use crate::settings::{self, Settings, Wait};

/// Where, under `public_url`, the gateway is told to send its callbacks. A stored merchant's name
/// follows it.
pub(crate) const CALLBACK_PATH: &str = "/callbacks/satim";
/// SATIM has a few addresses. Past this many, somebody is making them up.
const REMEMBERED_GATEWAYS: usize = 16;

pub(crate) struct Gateway {
    pub client: Client,
    pub payments: Payments,
    pub billing: Billing,
}

/// One client for each gateway and timeout, whose connections the other merchants' clients use. The
/// time allowed to connect comes with the connections.
#[derive(Default)]
pub(super) struct Connections(Mutex<HashMap<BaseUrlAndTimeout, Client>>);

type BaseUrlAndTimeout = (Option<String>, Option<Duration>);

impl Gateway {
    pub(super) async fn open(
        commons: &Commons,
        settings: &Settings,
        account: &settings::Gateway,
        outbox: &Outbox,
        is_suspended: bool,
    ) -> anyhow::Result<Self> {
        let (client, payments) = Self::prepare(commons, settings, account)?;
        let payments = payments.suspended(is_suspended);
        let payments = payments.open(outbox.clone()).await?;
        payments.add_follower(Arc::new(Postman {
            has_a_mail_server: settings.mail.is_some(),
        }));
        Ok(Self {
            client,
            billing: Billing::open(payments.clone()).await?,
            payments,
        })
    }

    /// Finds what would keep these settings from opening, and stores nothing.
    pub(super) fn check(commons: &Commons, settings: &Settings) -> Result<(), Fault> {
        let Some(account) = &settings.gateway else {
            return Ok(());
        };
        let prepared = Self::prepare(commons, settings, account);
        let (_, payments) = prepared.map_err(|error| Fault::new("", format_args!("{error:#}")))?;
        payments
            .check()
            .map_err(|error| Fault::new("gateway", error))
    }

    fn prepare(
        commons: &Commons,
        settings: &Settings,
        account: &settings::Gateway,
    ) -> anyhow::Result<(Client, PaymentsBuilder)> {
        let client = commons.client(account, Some(&settings.app));
        let client = client.context("[gateway]")?;
        let public_url = settings.public_url();
        let ours = commons.settings.gateway.as_ref();
        let host_cap = ours.and_then(|it| it.reads_per_second);
        let host_cap = host_cap.unwrap_or(DEFAULT_READS_PER_SECOND);
        let mut payments = Payments::builder(client.clone(), &public_url)
            .trial(account.is_trial)
            .allow_private_urls(settings.allow_private_urls)
            .return_schemes(&settings.return_schemes.0)
            .reads_per_second(account.reads_per_second.unwrap_or(host_cap))
            .reads_per_second_on_host(host_cap)
            .send_expected_deposited_amount(account.send_expected_deposited_amount);
        for former in account.former_accounts() {
            let former = commons.client(&former, None).context("gateway.former")?;
            payments = payments.former_account(former);
        }
        for username in &account.renamed_from {
            payments = payments.renamed_from(username.expose());
        }
        if account.callback_modes() > 0 {
            let mut url = format!("{public_url}{CALLBACK_PATH}");
            if settings.app != commons.name() {
                url = format!("{url}/{}", settings.app);
            }
            payments = payments.callback_url(url);
        }
        if let Some(Wait(interval)) = account.poll_interval {
            payments = payments.poll_interval(interval);
        }
        if let Some(Wait(period)) = account.settling_period {
            payments = payments.settling_period(period);
        }
        Ok((client, payments))
    }
}

impl Commons {
    /// Every merchant has the settings file's proxy and authority. The alerts of `merchant` learn
    /// how each call ends.
    fn client(
        &self,
        account: &settings::Gateway,
        merchant: Option<&str>,
    ) -> anyhow::Result<Client> {
        let builder = account.client(self.settings.environment)?;
        let count = self.metrics.gateway_observer();
        let (signs, merchant) = (self.gateway_signs.clone(), merchant.map(String::from));
        let builder = builder.observer(move |endpoint, took, error| {
            count(endpoint, took, error);
            if let Some(merchant) = &merchant {
                signs.note_call(merchant, endpoint, error);
            }
        });
        let way = (account.base_url.clone(), account.timeout.map(|it| it.0));
        let mut known = (self.connections.0.lock()).unwrap_or_else(PoisonError::into_inner);
        if let Some(first) = known.get(&way) {
            return Ok(builder.sharing_connections(first).build()?);
        }
        let client = builder.build()?;
        if known.len() >= REMEMBERED_GATEWAYS {
            known.clear();
        }
        known.insert(way, client.clone());
        Ok(client)
    }
}
