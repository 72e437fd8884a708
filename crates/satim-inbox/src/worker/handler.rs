use futures_util::future::BoxFuture;

use crate::{HandlerError, Job, Outcome};

/// Runs the jobs of one kind. Any `Fn(Job) -> impl Future` with the right output is one.
///
/// Read the network first. To write, then begin a transaction and hand it to [`Job::complete`].
/// An error or a panic is a failed try. The future is dropped if the lease is lost or lapses.
///
/// ```
/// use satim_inbox::{HandlerError, Job, Outcome};
///
/// async fn ship(job: Job) -> Result<Outcome, HandlerError> {
///     let mut tx = job.database().begin().await?;
///     tx.query("INSERT INTO shipments VALUES ($1)").bind(job.event()?.id()).execute().await?;
///     Ok(job.complete(tx, Outcome::finish()).await?)
/// }
/// # fn is_handler(_: impl satim_inbox::Handler) {}
/// # is_handler(ship);
/// ```
pub trait Handler: Send + Sync + 'static {
    /// Runs one job once.
    fn run(&self, job: Job) -> impl Future<Output = Result<Outcome, HandlerError>> + Send;
}

impl<F, Run> Handler for F
where
    F: Fn(Job) -> Run + Send + Sync + 'static,
    Run: Future<Output = Result<Outcome, HandlerError>> + Send,
{
    fn run(&self, job: Job) -> impl Future<Output = Result<Outcome, HandlerError>> + Send {
        self(job)
    }
}

/// A [`Handler`] that can be boxed.
pub(super) trait AnyHandler: Send + Sync {
    fn start(&self, job: Job) -> BoxFuture<'_, Result<Outcome, HandlerError>>;
}

impl<H: Handler> AnyHandler for H {
    fn start(&self, job: Job) -> BoxFuture<'_, Result<Outcome, HandlerError>> {
        // Inside the future, so that a panic before the first await is caught like any other.
        Box::pin(async move { self.run(job).await })
    }
}
