//! The one worker that all merchants share (M7).

use std::sync::Arc;

use anyhow::Context;
use satim_inbox::{Retention, Worker};

use super::erasure::Eraser;
use super::{Merchant, Service};
use crate::notices::mail::Mailer;
use crate::settings::Wait;

impl Service {
    /// A worker that runs no kind of job yet, for one merchant.
    pub(crate) fn idle_worker(&self, merchant: &Merchant) -> anyhow::Result<Worker> {
        let worker = Worker::new(merchant.database.clone());
        match self.settings.jobs.lease {
            Some(Wait(lease)) => worker.lease(lease).context("jobs.lease"),
            None => Ok(worker),
        }
    }

    /// A worker for every kind of job of every merchant.
    pub(crate) fn worker(&self) -> anyhow::Result<Worker> {
        let (home, service) = (self.home(), self.clone());
        // What is wrong in the settings file must stop the start, and not the first job.
        self.work_of(&home)?;
        let ours = self.clone();
        let worker = self
            .idle_worker(&home)?
            .prune_apps(self.retention()?, move || {
                let names = ours.listing().stored().map(|it| it.name.clone()).collect();
                async { Ok(names) }
            })?;
        let worker = self.register_heartbeat(worker)?;
        Ok(worker.serve_apps(move |name| {
            let service = service.clone();
            async move {
                let merchant = service.merchant(&name).await?;
                Ok(merchant.map(|it| service.work_of(&it)).transpose()?)
            }
        }))
    }

    fn retention(&self) -> anyhow::Result<Retention> {
        let jobs = &self.settings.jobs;
        let mut retention = Retention::default();
        if let Some(Wait(age)) = jobs.keep_done {
            retention = retention.jobs(age);
        }
        if let Some(Wait(age)) = jobs.keep_events {
            retention = retention.events(age).context("jobs.keep_events")?;
        }
        Ok(retention)
    }

    /// The same for as long as the merchant stays open, which tells the worker that nothing changed.
    fn work_of(&self, merchant: &Merchant) -> anyhow::Result<Arc<Worker>> {
        merchant.work.get_or_make(|| {
            let mut worker = Worker::new(merchant.database.clone());
            if let Ok(payments) = merchant.payments() {
                worker = payments.register_job(worker)?;
                let eraser = Eraser::new(merchant.billing()?.clone());
                worker = worker.register(Eraser::kind()?, eraser)?;
                let mail = merchant.settings.mail.as_ref();
                if let Some((mail, transport)) = mail.zip(self.mail_transport()?) {
                    let (receipts, texts) = (merchant.receipts.clone(), merchant.texts.clone());
                    let mailer = Mailer::new(mail, transport, payments.clone(), receipts, texts);
                    worker = worker.register(Mailer::kind()?, mailer)?;
                }
            }
            worker = self.register_bill_jobs(merchant, worker)?;
            if let Ok(billing) = merchant.billing() {
                worker = billing.register_import_job(worker)?;
            }
            worker = self.register_alert_mailer(merchant, worker)?;
            if merchant.is_home {
                worker = self.register_link_mailer(worker)?;
            }
            Ok(worker.deliver(&merchant.outbox)?.reread(&merchant.intake)?)
        })
    }
}
