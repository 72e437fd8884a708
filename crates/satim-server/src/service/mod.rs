//! The libraries, joined as the settings say.

mod gateway;
mod metrics;
pub(crate) mod tables;

use std::ops::Deref;
use std::sync::Arc;

use anyhow::Context;
use satim_inbox::{Database, Intake, Outbox, Retention, Worker};
use satim_payments::Payments;
use secrecy::SecretString;

pub(crate) use self::gateway::{CALLBACK_PATH, Gateway};
pub(crate) use self::metrics::Metrics;
use crate::notices::mail::Mailer;
use crate::notices::receipt::Receipts;
use crate::settings::{Settings, Wait};
use crate::text::i18n::Texts;

/// What routes, jobs and commands work with. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Service(Arc<Parts>);

pub(crate) struct Parts {
    pub settings: Settings,
    pub database: Database,
    pub outbox: Outbox,
    pub intake: Intake,
    pub metrics: Metrics,
    pub texts: Texts,
    pub receipts: Receipts,
    pub captcha_key: SecretString,
    /// None without `[gateway]`: the service is then an inbox alone.
    pub gateway: Option<Gateway>,
}

impl Service {
    /// Opens the database, and migrates it.
    pub(crate) async fn open(settings: Settings) -> anyhow::Result<Self> {
        let database = Database::open(settings.database.expose(), settings.scope()?).await;
        let database = database.context("cannot open the database")?;
        tables::migrate(&database).await?;
        let captcha_key = tables::captcha_key(&database).await?;
        let mut outbox = Outbox::new(database.clone());
        for webhook in &settings.webhooks {
            outbox = outbox.with_webhook(webhook.build()?)?;
        }
        let mut intake = Intake::new(outbox.clone());
        for source in &settings.sources {
            intake = intake.with_source(source.build()?)?;
        }
        let metrics = Metrics::new();
        let texts = settings.texts()?;
        let receipts = Receipts::new(&settings.shop, texts.clone());
        let gateway = match &settings.gateway {
            Some(account) => {
                let observer = metrics.gateway_observer();
                Some(Gateway::open(&settings, account, &outbox, observer).await?)
            }
            None => None,
        };
        Ok(Self(Arc::new(Parts {
            settings,
            database,
            outbox,
            intake,
            metrics,
            texts,
            receipts,
            captcha_key,
            gateway,
        })))
    }

    pub(crate) fn gateway(&self) -> anyhow::Result<&Gateway> {
        let gateway = self.gateway.as_ref();
        gateway.context("the settings have no [gateway], so there are no payments")
    }

    pub(crate) fn payments(&self) -> anyhow::Result<&Payments> {
        Ok(&self.gateway()?.payments)
    }

    /// A worker that runs no kind of job yet.
    pub(crate) fn idle_worker(&self) -> anyhow::Result<Worker> {
        let worker = Worker::new(self.database.clone());
        match self.settings.jobs.lease {
            Some(Wait(lease)) => worker.lease(lease).context("jobs.lease"),
            None => Ok(worker),
        }
    }

    /// A worker for every kind of job that this service makes.
    pub(crate) fn worker(&self) -> anyhow::Result<Worker> {
        let jobs = &self.settings.jobs;
        let mut worker = self.idle_worker()?;
        let mut retention = Retention::default();
        if let Some(Wait(age)) = jobs.keep_done {
            retention = retention.jobs(age);
        }
        if let Some(Wait(age)) = jobs.keep_events {
            retention = retention.events(age).context("jobs.keep_events")?;
        }
        if let Some(gateway) = &self.gateway {
            worker = gateway.payments.register_job(worker)?;
            if let Some(mail) = &self.settings.mail {
                let mailer = Mailer::new(
                    mail,
                    &self.settings.public_url(),
                    gateway.payments.clone(),
                    self.receipts.clone(),
                    self.texts.clone(),
                )?;
                worker = worker.register(Mailer::kind()?, mailer)?;
            }
        }
        Ok(worker
            .deliver(&self.outbox)?
            .reread(&self.intake)?
            .prune(retention)?)
    }
}

impl Deref for Service {
    type Target = Parts;

    fn deref(&self) -> &Parts {
        &self.0
    }
}
