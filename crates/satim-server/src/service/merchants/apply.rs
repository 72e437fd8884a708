//! Adding a merchant, changing its settings, and suspending it.

use std::sync::Arc;

use tokio::sync::Semaphore;
use url::Url;

use super::Status;
use super::merchant::{SETTINGS_SECRET, read_document};
use crate::service::{Change, Gateway, Refusal, Service};
use crate::settings::Settings;
use crate::settings::merchant::{Document, Fault};

/// Checking decodes images, and any merchant can ask for it.
static CHECKING: Semaphore = Semaphore::const_new(1);

/// Where a document comes from, which decides what it may replace.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Edition {
    /// It adds or updates the merchant, and replaces the webhooks that earlier files declared.
    File,
    /// The console's form, for a merchant that must not exist yet. No file will remove its webhook.
    New,
    /// The console's form, which showed the merchant at this [edition](super::Record::edition). Webhooks stay as they are.
    Since(i64),
}

pub(crate) struct Applied {
    pub is_new: bool,
    /// The keys whose values changed.
    pub changes: Vec<String>,
}

impl Service {
    /// The one validation of a merchant's settings. It stores nothing.
    pub(crate) async fn check_merchant(
        &self,
        name: &str,
        document: &Document,
    ) -> anyhow::Result<Settings> {
        self.check_name(name)?;
        let (name, document, service) = (
            name.to_owned(),
            document.clone(),
            Arc::clone(&self.settings),
        );
        let turn = CHECKING.acquire().await?;
        let checked = tokio::task::spawn_blocking(move || {
            let _until_checked = turn;
            document.check(&name, &service)
        });
        let settings = checked.await?.map_err(Refusal::Invalid)?;
        Gateway::check(self, &settings).map_err(|fault| Refusal::Invalid(vec![fault]))?;
        for declared in &settings.webhooks {
            let webhook = declared.build_stored(&self.settings)?;
            if let Err(error) = webhook.check_address().await {
                let message = format!("the webhook {:?}: {error}", declared.name);
                return Err(Refusal::Invalid(vec![Fault::new("", message)]).into());
            }
        }
        Ok(settings)
    }

    fn check_name(&self, name: &str) -> Result<(), Refusal> {
        if name == self.name() {
            let sentence = format!(
                "{name:?} is the merchant of the settings file: change that file, or choose another name"
            );
            return Err(Refusal::Conflict("home_merchant", sentence));
        }
        // The name goes into addresses, where "." and ".." mean something else.
        let message = match self.database.for_app(name) {
            Ok(_) if name.starts_with(|c: char| c.is_ascii_alphanumeric()) => return Ok(()),
            Ok(_) => "must begin with a letter or a digit".into(),
            Err(error) => error
                .to_string()
                .replace("the app name", "the merchant's name"),
        };
        Err(Refusal::Invalid(vec![Fault::new("name", message)]))
    }

    /// Stores the merchant's settings, all or nothing. The same ones again change nothing.
    pub(crate) async fn apply_merchant(
        &self,
        name: &str,
        mut document: Document,
        edition: Edition,
        actor: &str,
    ) -> anyhow::Result<Applied> {
        if let Edition::Since(_) = edition {
            self.pace.admit(name)?;
        }
        let settings = self.check_merchant(name, &document).await?;
        let declared = document.take_webhooks();
        let mut change = Change::begin(self, Some(name), actor).await?;
        let status = change.admit(name, edition).await?;
        let earlier = match status {
            // Settings that cannot be read are replaced, which is how they are mended.
            Some(_) => read_document(&self.vault, (&mut change.tx).into())
                .await
                .ok()
                .flatten(),
            None => None,
        };
        let earlier = earlier.unwrap_or_default();
        let used = change.logins_with_orders(&earlier).await?;
        document.keep_accounts_of(&earlier, |login| used.contains(&login));
        document.pin_former_addresses(&earlier, &self.settings);
        document
            .check_former_accounts()
            .map_err(|fault| Refusal::Invalid(vec![fault]))?;

        let mut changes = document.changes_from(&earlier);
        if !changes.is_empty() {
            let host = change.claim_host(name, &settings).await?;
            let (title, status) = (&settings.shop.name, status.unwrap_or(Status::Active));
            change.write_record(title, host.as_deref(), status).await?;
            let text = document.0.to_string();
            self.vault
                .put(&mut change.tx, SETTINGS_SECRET, &text)
                .await?;
        }
        if changes.iter().any(|key| key.starts_with("gateway.")) {
            change.forget_check().await?;
        }
        match status {
            None => change.audit("merchant.added", name, "").await?,
            Some(_) if changes.is_empty() => {}
            Some(_) => {
                change
                    .audit("merchant.changed", name, &changes.join(", "))
                    .await?
            }
        }
        if edition == Edition::File && change.declare_webhooks(&declared).await? {
            changes.push("webhooks".into());
        }
        for first in declared.iter().filter(|_| edition == Edition::New) {
            change.put_webhook(first, false).await?;
            (change.audit("webhook.added", first.name(), &first.origin())).await?;
        }
        if !changes.is_empty() {
            change.commit().await?;
            // V1: opening stores the key of its order numbers, which the next backup must have.
            if let Err(error) = self.merchant(name).await {
                tracing::warn!(%error, "the settings are stored, and the merchant is not open yet");
            }
        }
        Ok(Applied {
            is_new: status.is_none(),
            changes,
        })
    }

    /// M8. Gives false if the merchant was so already.
    pub(crate) async fn suspend_merchant(
        &self,
        name: &str,
        is_suspended: bool,
        actor: &str,
    ) -> anyhow::Result<bool> {
        let (status, action) = match is_suspended {
            true => (Status::Suspended, "merchant.suspended"),
            false => (Status::Active, "merchant.resumed"),
        };
        let mut change = self.change_merchant(name, actor).await?;
        let Some(record) = change.record().await?.filter(|it| it.status != status) else {
            return Ok(false);
        };
        (change.write_record(&record.title, record.host.as_deref(), status)).await?;
        change.audit(action, name, "").await?;
        if !is_suspended {
            crate::service::mailing::resume(&mut change.tx).await?;
        }
        change.commit().await?;
        Ok(true)
    }
}

impl Change<'_> {
    /// Gives the merchant's status, or none if it is new.
    async fn admit(&mut self, name: &str, edition: Edition) -> anyhow::Result<Option<Status>> {
        let conflict = |code, sentence: String| Err(Refusal::Conflict(code, sentence).into());
        match (self.record().await?, edition) {
            (Some(record), _) if record.service != self.service.name() => {
                Err(Refusal::name_taken(name).into())
            }
            (Some(record), _) if record.status == Status::Moving => conflict(
                "merchant_moving",
                format!("{name:?} is being imported or removed: finish that first"),
            ),
            (Some(_), Edition::New) => conflict(
                "merchant_exists",
                format!("there is a merchant named {name:?} already"),
            ),
            (Some(record), Edition::Since(seen)) if record.edition() != seen => conflict(
                "merchant_changed",
                format!("{name:?} has been changed since this form was opened"),
            ),
            (Some(record), _) => Ok(Some(record.status)),
            (None, Edition::Since(_)) => Err(Refusal::NoSuchMerchant(name.into()).into()),
            (None, _) => self.ensure_name_unused(name).await.map(|()| None),
        }
    }

    /// A new merchant would be shown whatever another service has stored under its name.
    pub(super) async fn ensure_name_unused(&mut self, name: &str) -> anyhow::Result<()> {
        let sql = "SELECT app FROM server_merchants WHERE service = $1 AND environment = $2 AND lower(app) = lower($3)";
        if let Some(alike) = self.on_service(sql).bind(name).optional().await? {
            let alike: String = alike.get("app")?;
            let sentence = format!(
                "there is a merchant named {alike:?} already, and capitals alone make no new name"
            );
            return Err(Refusal::Conflict("merchant_exists", sentence).into());
        }
        for (table, indexed) in [
            ("server_services", ""),
            ("inbox_jobs", "AND finished_at IS NULL"),
            ("inbox_events", ""),
            ("pay_payments", ""),
            ("pay_accounts", ""),
        ] {
            let any = format!(
                "SELECT app FROM {table} WHERE app = $1 AND environment = $2 {indexed} LIMIT 1"
            );
            if self.tx.scoped(any).optional().await?.is_some() {
                return Err(Refusal::name_taken(name).into());
            }
        }
        Ok(())
    }

    async fn logins_with_orders<'d>(
        &mut self,
        earlier: &'d Document,
    ) -> anyhow::Result<Vec<&'d str>> {
        let mut used = Vec::new();
        for login in earlier.former_logins() {
            if satim_payments::has_orders((&mut self.tx).into(), login).await? {
                used.push(login);
            }
        }
        Ok(used)
    }

    /// The host of the merchant's own address, unless that is the service's or another merchant's.
    pub(super) async fn claim_host(
        &mut self,
        name: &str,
        settings: &Settings,
    ) -> anyhow::Result<Option<String>> {
        let host_of = |settings: &Settings| {
            Some(
                Url::parse(&settings.public_url())
                    .ok()?
                    .host_str()?
                    .to_owned(),
            )
        };
        let host =
            host_of(settings).filter(|it| Some(it) != host_of(&self.service.settings).as_ref());
        let sql = "SELECT app FROM server_merchants WHERE service = $1 AND environment = $2 AND host = $3 AND app <> $4";
        let holder = self.on_service(sql).bind(host.as_deref()).bind(name);
        if holder.optional().await?.is_some() {
            let fault = Fault::new("public_url", "is the address of another merchant");
            return Err(Refusal::Invalid(vec![fault]).into());
        }
        Ok(host)
    }
}
