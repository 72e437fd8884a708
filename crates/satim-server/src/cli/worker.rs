//! Running the payments' jobs for as long as a command needs them.

use anyhow::anyhow;
use tokio_util::sync::CancellationToken;

use super::signals;
use crate::service::{Merchant, Service};

/// Only a payment's own job reads the gateway, and the service may be down.
pub(super) async fn beside<T>(
    service: &Service,
    merchant: &Merchant,
    work: impl Future<Output = anyhow::Result<T>>,
) -> anyhow::Result<T> {
    let interrupted = signals::stop_requested()?;
    let finished = CancellationToken::new();
    let worker = merchant
        .payments()?
        .register_job(service.idle_worker(merchant)?)?;
    let worker = tokio::spawn(worker.run(finished.clone().cancelled_owned()));
    let result = tokio::select! {
        result = work => result,
        () = interrupted => Err(anyhow!("interrupted; the corrections made so far are kept")),
    };
    // The worker may be sending a refund, which must get its answer.
    finished.cancel();
    worker.await?;
    result
}
