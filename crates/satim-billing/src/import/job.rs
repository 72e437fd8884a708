//! The one job of each upload. It imports the sheet once it is confirmed, and deletes it in any case.

use std::time::Duration;

use satim_inbox::{HandlerError, Job, Kind, Outcome, Priority, Retries, Worker};
use satim_payments::Error;

use super::{Choices, ImportId, Refusal, Upload};
use crate::handle::Billing;

pub(super) const JOB_KIND: &str = "bill_import";
/// After that the file is deleted, and the import waits for somebody to bring the sheet again.
const MAX_TRIES: u32 = 20;
/// It may wait for other merchants' sheets.
const TIMEOUT: Duration = Duration::from_secs(30 * 60);

impl Billing {
    /// Lets the worker import uploads, and delete them.
    #[doc(hidden)]
    pub fn register_import_job(&self, worker: Worker) -> satim_inbox::Result<Worker> {
        // Never dead, because a dead job would leave its file in the database.
        let retries = Retries::forever(Duration::from_secs(1), Duration::from_secs(60));
        let kind = Kind::new(JOB_KIND)?.concurrency(2).retries(retries);
        let billing = self.clone();
        worker.register(kind.timeout(TIMEOUT), move |job: Job| {
            let billing = billing.clone();
            async move { billing.attend_to_upload(&job).await }
        })
    }

    async fn attend_to_upload(&self, job: &Job) -> Result<Outcome, HandlerError> {
        let Some(upload) = self.any_upload(job.key()?).await? else {
            return Ok(Outcome::finish());
        };
        if let Some(import) = &upload.import_id {
            if let Some(choices) = upload.choices.clone().filter(|_| job.tries() <= MAX_TRIES) {
                self.import_upload(&upload, import, choices).await?;
            }
            self.release_upload(&upload.id).await?;
        }
        let is_over = upload.expires_at <= self.payments.now();
        Ok(match is_over && self.forget_upload(&upload.id).await? {
            true => Outcome::finish(),
            false => Outcome::snooze(upload.expires_at, Priority::Low),
        })
    }

    async fn import_upload(
        &self,
        upload: &Upload,
        id: &ImportId,
        choices: Choices,
    ) -> Result<(), Error> {
        let import = self.find_import(id).await?;
        if import.finished_at.is_some() {
            return Ok(());
        }
        let sheet = match self.open_upload(upload, choices).await {
            Ok(sheet) => sheet,
            Err(Refusal::Other(error)) => return Err(error),
            // Its cause could quote the sheet, and a job's error is logged.
            Err(_) => return Err(Error::corrupt("sheet", "it is no longer understood")),
        };
        self.finish(import, &sheet, |_| {}).await.map(drop)
    }
}
