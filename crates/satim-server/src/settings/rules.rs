//! What is wrong with settings that each parse: the rules that span several keys.

use std::time::Duration;

use jiff::Timestamp;
use satim::ReturnUrl;
use url::Url;

use super::{Gateway, MailRoute, Settings, Wait};

/// A shorter key could be guessed.
const MIN_LIVE_API_KEY_CHARS: usize = 16;
/// Sooner than this, a refund that is still on its way could be written off, and then sent again.
const MIN_LIVE_SETTLING_PERIOD: Duration = Duration::from_secs(60);
const MIN_LIVE_POLL_INTERVAL: Duration = Duration::from_secs(1);

impl Settings {
    /// Every reason not to start, each with its key and how to mend it. Opens no connection.
    pub(crate) fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        faults.extend(self.scope().err().map(|error| format!("app: {error}")));
        self.check_public_url(&mut faults);
        self.check_api_keys(&mut faults);
        self.check_events(&mut faults);
        if self.mail.is_none() && !self.alerts.to.is_empty() {
            faults.push("alerts.to needs a mail server: add [mail] to the settings file".into());
        }
        faults.extend(super::backups::fault(self).map(String::from));
        faults.extend(super::operators::faults(&self.operators));
        faults.extend(self.texts().err().map(|error| format!("{error:#}")));
        if let Some(gateway) = &self.gateway {
            self.check_gateway(gateway, &mut faults);
        }
        if self.is_live() {
            let tests_only = self
                .settings_for_tests()
                .into_iter()
                .filter(|(is_set, _)| *is_set);
            faults.extend(
                tests_only.map(|(_, what)| format!("{what} is for tests, and refused when live")),
            );
        }
        faults
    }

    fn settings_for_tests(&self) -> Vec<(bool, &'static str)> {
        let gateway = self.gateway.as_ref();
        let base_url = gateway.and_then(|gateway| gateway.base_url.as_deref());
        let is_under = |wait: Option<Wait>, least| wait.is_some_and(|Wait(wait)| wait < least);
        vec![
            (!self.checkout.captcha, "checkout.captcha = false"),
            (
                self.mail
                    .as_ref()
                    .is_some_and(|mail| matches!(mail.route, MailRoute::Directory(_))),
                "mail.directory",
            ),
            (
                self.allow_private_urls && gateway.is_some(),
                "allow_private_urls = true",
            ),
            (
                base_url.is_some_and(is_test_gateway),
                "this gateway.base_url",
            ),
            (
                gateway.is_some_and(|gateway| gateway.terminal_id.is(satim_simulator::TERMINAL_ID)),
                "the simulator's gateway.terminal_id",
            ),
            (
                gateway.is_some_and(|it| is_under(it.settling_period, MIN_LIVE_SETTLING_PERIOD)),
                "a gateway.settling_period under a minute",
            ),
            (
                gateway.is_some_and(|it| is_under(it.poll_interval, MIN_LIVE_POLL_INTERVAL)),
                "a gateway.poll_interval under a second",
            ),
        ]
    }

    fn check_public_url(&self, faults: &mut Vec<String>) {
        let needs_https = self.is_live() && self.gateway.is_some();
        let Some(url) = &self.public_url else {
            faults.extend(needs_https.then(|| "public_url is required when live".into()));
            return;
        };
        match ReturnUrl::allow_private(url) {
            Err(error) => faults.push(format!("public_url: {error}")),
            Ok(url) if url.as_str().contains(['?', '#']) => {
                faults.push("public_url must have no query".into())
            }
            Ok(url) if needs_https && !url.as_str().starts_with("https:") => {
                faults.push("public_url must be HTTPS when live".into());
            }
            Ok(_)
                if self.gateway.is_some()
                    && !self.allow_private_urls
                    && ReturnUrl::public(url).is_err() =>
            {
                faults.push(
                    "public_url is on a private host: in test, set allow_private_urls = true"
                        .into(),
                );
            }
            Ok(_) => {}
        }
    }

    fn check_api_keys(&self, faults: &mut Vec<String>) {
        let any_key =
            |is_bad: &dyn Fn(&str) -> bool| self.api_keys.all().any(|key| is_bad(key.expose()));
        if any_key(&|key| !key.bytes().all(|byte| byte.is_ascii_graphic())) {
            faults.push(
                "api_keys: a key goes in an HTTP header, so it must be ASCII with no space".into(),
            );
        }
        if self.is_live() && any_key(&|key| key.len() < MIN_LIVE_API_KEY_CHARS) {
            faults.push(format!(
                "api_keys: when live, a key needs at least {MIN_LIVE_API_KEY_CHARS} characters"
            ));
        }
        let signing = (self.webhooks.iter().map(|webhook| &webhook.secrets))
            .chain(self.sources.iter().map(|source| &source.secrets))
            .chain(self.gateway.iter().map(|gateway| &gateway.callback_secrets));
        if signing
            .flat_map(super::Secrets::all)
            .any(|secret| any_key(&|key| secret.is(key)))
        {
            faults.push(
                "api_keys: an API key is also used as a signing secret; give each its own value"
                    .into(),
            );
        }
    }

    fn check_events(&self, faults: &mut Vec<String>) {
        for webhook in &self.webhooks {
            faults.extend(
                webhook
                    .build()
                    .err()
                    .map(|error| format!("the webhook {:?}: {error}", webhook.name)),
            );
        }
        for source in &self.sources {
            faults.extend(
                source
                    .build()
                    .err()
                    .map(|error| format!("the source {:?}: {error}", source.name)),
            );
        }
    }

    fn check_gateway(&self, gateway: &Gateway, faults: &mut Vec<String>) {
        let client = gateway
            .client(self.environment)
            .and_then(|client| anyhow::Context::context(client.build(), "[gateway]"));
        faults.extend(client.err().map(|error| format!("{error:#}")));
        for former in gateway.former_accounts() {
            let client = former.client(self.environment);
            let client = client.and_then(|client| Ok(client.build()?));
            faults.extend(
                client
                    .err()
                    .map(|error| format!("gateway.former: {error:#}")),
            );
        }
        faults.extend(
            gateway
                .callback_verifier(Timestamp::MIN)
                .err()
                .map(|error| format!("{error:#}")),
        );
        if gateway.callback_modes() > 1 {
            faults.push("[gateway]: set only one of callback_secrets, callback_public_key and allow_unverified_callbacks".into());
        }
    }
}

/// SATIM's test platform, or anything on this machine or its network.
fn is_test_gateway(base_url: &str) -> bool {
    let host = |url: &str| Url::parse(url).ok()?.host_str().map(str::to_owned);
    let is_satim_test =
        host(base_url).is_some_and(|host| host.starts_with("test") && host.ends_with(".satim.dz"));
    is_satim_test || ReturnUrl::public(base_url).is_err()
}
