//! `[gateway]`: the merchant's account at SATIM.

use anyhow::{Context, ensure};
use jiff::Timestamp;
use satim::callback::Verifier;
use satim::{Client, ClientBuilder, Credentials, Environment};
use serde::Deserialize;
use url::Url;

use super::{FilePath, Secret, Secrets, Wait};

const LIVE_HOSTS: [&str; 2] = ["cib.satim.dz", "epg.satim.dz"];

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Gateway {
    pub base_url: Option<String>,
    pub username: Secret,
    pub password: Secret,
    pub terminal_id: Secret,
    pub timeout: Option<Wait>,
    pub ca_file: Option<FilePath>,
    pub proxy: Option<Secret>,
    #[serde(default)]
    pub allow_centimes: bool,
    pub poll_interval: Option<Wait>,
    pub settling_period: Option<Wait>,
    pub reads_per_second: Option<u32>,
    #[serde(default)]
    pub send_expected_deposited_amount: bool,
    #[serde(default)]
    pub callback_secrets: Secrets,
    pub callback_public_key: Option<Secret>,
    #[serde(default)]
    pub allow_unverified_callbacks: bool,
    #[serde(default)]
    pub former: Vec<FormerAccount>,
    #[serde(default)]
    pub renamed_from: Vec<Secret>,
    #[serde(default)]
    pub retired_terminals: Vec<String>,
    /// `check` sets it, so that a wrong login leaves no trace in the books.
    #[serde(skip)]
    pub is_trial: bool,
}

/// An account that takes no new order, and whose orders are still read and refunded (M4).
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct FormerAccount {
    pub base_url: Option<String>,
    pub username: Secret,
    pub password: Secret,
    pub terminal_id: Secret,
}

impl Gateway {
    /// Each former account, with the rest of these settings.
    pub(crate) fn former_accounts(&self) -> impl Iterator<Item = Self> {
        self.former.iter().cloned().map(|former| Self {
            base_url: former.base_url.or_else(|| self.base_url.clone()),
            username: former.username,
            password: former.password,
            terminal_id: former.terminal_id,
            former: Vec::new(),
            ..self.clone()
        })
    }

    pub(crate) fn client(&self, environment: Environment) -> anyhow::Result<ClientBuilder> {
        let (username, password, terminal) = (&self.username, &self.password, &self.terminal_id);
        let credentials = Credentials::new(username.expose(), password.expose(), terminal.expose());
        let mut client = Client::builder(environment, credentials.context("[gateway]")?);
        if let Some(base_url) = &self.base_url {
            ensure!(
                environment == Environment::Live || !is_live_platform(base_url),
                r#"gateway.base_url is SATIM's live platform, where money moves: set environment = "live", or remove it"#
            );
            client = client.base_url(base_url);
        }
        if let Some(Wait(timeout)) = self.timeout {
            client = client.timeout(timeout);
        }
        if let Some(FilePath(ca_file)) = &self.ca_file {
            client = client.ca_file(ca_file);
        }
        if let Some(proxy) = &self.proxy {
            client = client.proxy(proxy.expose());
        }
        Ok(client.allow_centimes(self.allow_centimes))
    }

    /// How many of the three ways to treat callbacks are set. With none, they are off.
    pub(crate) fn callback_modes(&self) -> usize {
        let modes = [
            !self.callback_secrets.is_empty(),
            self.callback_public_key.is_some(),
            self.allow_unverified_callbacks,
        ];
        modes.into_iter().filter(|is_set| *is_set).count()
    }

    /// What checks a callback that arrives at `now`. None if callbacks are off, or if all their
    /// secrets have expired.
    pub(crate) fn callback_verifier(&self, now: Timestamp) -> anyhow::Result<Option<Verifier>> {
        let secrets: Vec<_> = self
            .callback_secrets
            .live_at(now)
            .map(Secret::expose)
            .collect();
        Ok(if !secrets.is_empty() {
            Some(Verifier::hmac(secrets).context("gateway.callback_secrets")?)
        } else if let Some(key) = &self.callback_public_key {
            Some(Verifier::rsa(key.expose()).context("gateway.callback_public_key")?)
        } else {
            self.allow_unverified_callbacks.then(Verifier::unverified)
        })
    }
}

fn is_live_platform(base_url: &str) -> bool {
    let url = Url::parse(base_url).ok();
    let host = url.as_ref().and_then(Url::host_str);
    host.is_some_and(|host| LIVE_HOSTS.contains(&host.trim_end_matches('.')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_live_platform_is_refused_in_test() {
        let is_taken = |environment, base_url: &str| {
            let keys = format!(
                "base_url = '{base_url}'\nusername = 'u'\npassword = 'p'\nterminal_id = 'E1'"
            );
            toml::from_str::<Gateway>(&keys)
                .unwrap()
                .client(environment)
                .is_ok()
        };
        for live in [
            Environment::Live.base_url(),
            " https://EPG.satim.dz./payment/rest",
        ] {
            assert!(is_taken(Environment::Live, live) && !is_taken(Environment::Test, live));
        }
        assert!(is_taken(Environment::Test, Environment::Test.base_url()));
    }
}
