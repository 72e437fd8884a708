//! The heartbeat is a job, so it stops when the database takes no writes or no worker runs.

use std::time::Duration;

use satim_inbox::{HandlerError, Job, Kind, Outcome, Priority, Retries, Worker};
use tokio::time::sleep;

use crate::service::Service;

const JOB_KIND: &str = "heartbeat";
const FIRST_WAIT: Duration = Duration::from_secs(1);
/// A payment that has waited this long for its read may be cancelled by the gateway.
const STALLED_AFTER: Duration = Duration::from_secs(120);

impl Service {
    pub(super) async fn start_heartbeat(&self) {
        while self.settings.alerts.heartbeat.is_some()
            && self.database.wake(JOB_KIND, "service").await.is_err()
        {
            sleep(FIRST_WAIT).await;
        }
    }

    /// Also without the setting, to finish the job that earlier settings left.
    pub(in crate::service) fn register_heartbeat(&self, worker: Worker) -> anyhow::Result<Worker> {
        let (service, interval) = (self.clone(), self.settings.alerts.heartbeat_interval);
        let kind = Kind::new(JOB_KIND)?.retries(Retries::forever(FIRST_WAIT, interval));
        Ok(worker.register(kind, move |_: Job| service.clone().beat())?)
    }

    async fn beat(self) -> Result<Outcome, HandlerError> {
        let alerts = &self.settings.alerts;
        let Some(beacon) = &alerts.heartbeat else {
            return Ok(Outcome::finish());
        };
        let next = self.database.now() + alerts.heartbeat_interval;
        if self.are_payments_stalled().await? {
            return Ok(Outcome::retry(
                "the heartbeat is held back, because payments are not being read",
            ));
        }
        Ok(match beacon.call(&self.database).await {
            Ok(()) => Outcome::snooze(next, Priority::Normal),
            Err(reason) => Outcome::retry(format!("alerts.heartbeat: {reason}")),
        })
    }

    async fn are_payments_stalled(&self) -> satim_inbox::Result<bool> {
        let (apps, listing) = (self.database.stats_of_apps().await?, self.listing());
        let ours = apps
            .iter()
            .filter(|(app, _)| *app == self.name() || listing.get(app).is_some());
        let mut queues = ours.flat_map(|(_, stats)| &stats.kinds);
        Ok(queues.any(|it| it.kind == "payment" && it.oldest_due >= STALLED_AFTER))
    }
}
