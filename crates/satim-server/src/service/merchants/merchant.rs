//! One merchant, open. It never changes: a change to its settings opens another.

use std::any::Any;
use std::sync::Arc;

use anyhow::Context;
use jiff::SignedDuration;
use satim_billing::Billing;
use satim_inbox::{Database, Executor, Intake, Outbox, Worker};
use satim_payments::Payments;
use secrecy::ExposeSecret;
use tokio::sync::Semaphore;

use super::once::Once;
use super::{Record, Status};
use crate::notices::receipt::Receipts;
use crate::service::{Commons, Gateway, Vault, webhooks};
use crate::settings::Settings;
use crate::settings::merchant::Document;
use crate::text::i18n::Texts;

/// The name of a stored merchant's [`Document`] in the vault.
pub(super) const SETTINGS_SECRET: &str = "settings";
/// By then every instance has followed a change, and has its answer to any order that it had begun.
const CHANGE_SETTLED_AFTER: SignedDuration = SignedDuration::from_mins(10);
/// Reading one decodes its logo, and after a restart every merchant may have work due.
static READING: Semaphore = Semaphore::const_new(4);

/// All that a request or a job may reach of one merchant, and nothing of another (M2).
pub(crate) struct Merchant {
    pub settings: Arc<Settings>,
    pub database: Database,
    pub outbox: Outbox,
    pub intake: Intake,
    pub texts: Texts,
    pub receipts: Receipts,
    /// None for a home merchant without `[gateway]`, which is an inbox alone.
    pub gateway: Option<Gateway>,
    pub is_home: bool,
    pub is_suspended: bool,
    /// What the checkout pages make of these settings. Its type belongs to them.
    pub pages: Once<Box<dyn Any + Send + Sync>>,
    pub(in crate::service) work: Once<Worker>,
    pub(in crate::service) revision: i64,
}

impl Merchant {
    pub(super) async fn open(
        commons: &Commons,
        name: &str,
        record: Option<&Record>,
    ) -> anyhow::Result<Self> {
        let database = commons.database.for_app(name)?;
        let is_home = name == commons.name();
        let is_suspended = record.is_some_and(|it| it.status == Status::Suspended);
        let settings = if is_home {
            Arc::clone(&commons.settings)
        } else {
            let mut settings = commons.stored_settings(name).await?;
            if record.is_none_or(|it| database.now() > it.changed_at + CHANGE_SETTLED_AFTER) {
                forget_unused_accounts(&mut settings, &database).await?;
            }
            Arc::new(settings)
        };
        let outbox = outbox(commons, &settings, &database).await?;
        let mut intake = Intake::new(outbox.clone());
        for source in &settings.sources {
            intake = intake.with_source(source.build()?)?;
        }
        let gateway = match &settings.gateway {
            Some(account) => {
                Some(Gateway::open(commons, &settings, account, &outbox, is_suspended).await?)
            }
            None => None,
        };
        let texts = settings.texts()?;
        Ok(Self {
            receipts: Receipts::new(&settings.shop, texts.clone()),
            settings,
            database,
            outbox,
            intake,
            texts,
            gateway,
            is_home,
            is_suspended,
            pages: Once::new(),
            work: Once::new(),
            revision: record.map_or(0, |it| it.revision),
        })
    }

    pub(crate) fn name(&self) -> &str {
        &self.settings.app
    }

    pub(crate) fn gateway(&self) -> anyhow::Result<&Gateway> {
        let gateway = self.gateway.as_ref();
        gateway.context("the settings have no [gateway], so their merchant has no payments: --merchant chooses another")
    }

    pub(crate) fn payments(&self) -> anyhow::Result<&Payments> {
        Ok(&self.gateway()?.payments)
    }

    pub(crate) fn billing(&self) -> anyhow::Result<&Billing> {
        Ok(&self.gateway()?.billing)
    }
}

/// A login that was mistyped is refused by the gateway, and would hold up the search after a restore.
async fn forget_unused_accounts(
    settings: &mut Settings,
    database: &Database,
) -> anyhow::Result<()> {
    if let Some(gateway) = &mut settings.gateway {
        for former in std::mem::take(&mut gateway.former) {
            if satim_payments::has_orders(database.into(), former.username.expose()).await? {
                gateway.former.push(former);
            }
        }
    }
    Ok(())
}

async fn outbox(
    commons: &Commons,
    settings: &Settings,
    database: &Database,
) -> anyhow::Result<Outbox> {
    let mut outbox = Outbox::new(database.clone());
    for webhook in &settings.webhooks {
        outbox = outbox.with_webhook(webhook.build()?)?;
    }
    for stored in webhooks::list(&commons.vault, database.into()).await? {
        let webhook = stored.document.settings();
        match webhook.and_then(|it| it.build_stored(&commons.settings)) {
            Ok(webhook) => outbox = outbox.with_stored_webhook(webhook)?,
            // The service no longer allows its address. Its deliveries wait, and payments go on.
            Err(cause) => tracing::error!(
                merchant = settings.app,
                webhook = stored.name,
                %cause,
                "a webhook cannot be used"
            ),
        }
    }
    Ok(outbox)
}

impl Commons {
    /// A stored merchant's settings as they were last applied, without its webhooks.
    pub(crate) async fn document(&self, name: &str) -> anyhow::Result<Document> {
        let database = self.database.for_app(name)?;
        let document = read_document(&self.vault, (&database).into()).await?;
        document.context("its settings are not in the database")
    }

    async fn stored_settings(&self, name: &str) -> anyhow::Result<Settings> {
        let turn = READING.acquire().await?;
        let document = self.document(name).await?;
        let (name, service) = (name.to_owned(), Arc::clone(&self.settings));
        let read = tokio::task::spawn_blocking(move || {
            let _until_read = turn;
            document.settings(&name, &service)
        });
        Ok(read.await??)
    }
}

pub(super) async fn read_document(
    vault: &Vault,
    on: Executor<'_>,
) -> anyhow::Result<Option<Document>> {
    let Some(text) = vault.get(on, SETTINGS_SECRET).await? else {
        return Ok(None);
    };
    // The parser's error would quote a secret.
    let table = text.expose_secret().parse().ok();
    Ok(Some(Document(
        table.context("its stored settings cannot be read")?,
    )))
}
