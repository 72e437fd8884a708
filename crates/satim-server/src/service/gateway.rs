//! The merchant's account at the gateway, and the payments made through it.

use std::time::Duration;

use anyhow::Context;
use satim::{Client, Endpoint};
use satim_inbox::Outbox;
use satim_payments::Payments;

use crate::settings::{self, Settings, Wait};

/// Where, under `public_url`, the gateway is told to send its callbacks.
pub(crate) const CALLBACK_PATH: &str = "/callbacks/satim";

pub(crate) struct Gateway {
    pub client: Client,
    pub payments: Payments,
}

impl Gateway {
    pub(super) async fn open(
        settings: &Settings,
        account: &settings::Gateway,
        outbox: &Outbox,
        observer: impl Fn(Endpoint, Duration, Option<&satim::Error>) + Send + Sync + 'static,
    ) -> anyhow::Result<Self> {
        let client = account.client(settings.environment)?.observer(observer);
        let client = client.build().context("[gateway]")?;
        let public_url = settings.public_url();
        let mut payments = Payments::builder(client.clone(), &public_url)
            .allow_private_urls(settings.allow_private_urls)
            .send_expected_deposited_amount(account.send_expected_deposited_amount);
        if account.callback_modes() > 0 {
            payments = payments.callback_url(format!("{public_url}{CALLBACK_PATH}"));
        }
        if let Some(Wait(interval)) = account.poll_interval {
            payments = payments.poll_interval(interval);
        }
        if let Some(Wait(period)) = account.settling_period {
            payments = payments.settling_period(period);
        }
        if let Some(cap) = account.reads_per_second {
            payments = payments.reads_per_second(cap);
        }
        Ok(Self {
            client,
            payments: payments.open(outbox.clone()).await?,
        })
    }
}
