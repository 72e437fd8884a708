//! One worker for many apps (M7).

use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;

use super::Worker;
use super::lane::Lane;
use crate::database::QueueId;
use crate::error::with_causes;
use crate::throttle::throttled_warn;
use crate::{HandlerError, Result};

/// How long an app may take to open before it is asked for again.
const PATIENCE: Duration = Duration::from_secs(60);

type Answer = Result<Option<Arc<Worker>>, HandlerError>;
pub(super) type WorkerOf = Box<dyn Fn(String) -> BoxFuture<'static, Answer> + Send + Sync>;

impl Worker {
    /// Also runs the jobs of other apps in the same environment, and more kinds of its own app.
    ///
    /// Before it claims an app's jobs, this worker asks `worker_of` for a worker built on
    /// [`Database::for_app`](crate::Database::for_app), and uses its kinds and handlers under its
    /// own lease. So `worker_of` should keep its answers. It gives `None` for an app that belongs
    /// to another service, whose jobs are then left alone. If it is slow or fails, only that app waits.
    ///
    /// ```no_run
    /// use std::sync::Arc;
    /// use satim_inbox::{Database, Job, Kind, Outcome, Worker};
    ///
    /// # async fn example(database: Database) -> satim_inbox::Result<()> {
    /// # let shutdown = async {};
    /// let bakery = Worker::new(database.for_app("bakery")?)
    ///     .register(Kind::new("bake")?, |_: Job| async { Ok(Outcome::finish()) })?;
    /// let bakery = Arc::new(bakery);
    /// Worker::new(database)
    ///     .serve_apps(move |app| {
    ///         let worker = (app == "bakery").then(|| Arc::clone(&bakery));
    ///         async { Ok(worker) }
    ///     })
    ///     .run(shutdown)
    ///     .await;
    /// # Ok(()) }
    /// ```
    #[must_use]
    pub fn serve_apps<F, Fut>(self, worker_of: F) -> Self
    where
        F: Fn(String) -> Fut + Send + Sync + 'static,
        Fut: Future<Output = Result<Option<Arc<Worker>>, HandlerError>> + Send + 'static,
    {
        Self {
            worker_of: Some(Box::new(move |app| Box::pin(worker_of(app)))),
            ..self
        }
    }

    /// The lane that runs this queue now, if the queue is ours and its app can be opened.
    pub(super) async fn lane_of(&self, queue: &QueueId) -> Option<Arc<Lane>> {
        if let Some(lane) = self.own_lane(queue) {
            return Some(lane);
        }
        match self.served_lane(queue).await {
            Ok(None) => {
                self.clock.forget(queue);
                None
            }
            Ok(lane) => lane,
            Err(error) => {
                let (app, error) = (&queue.app, with_causes(&*error));
                throttled_warn!(self.closed_apps, app, %error, "cannot run an app's jobs");
                None
            }
        }
    }

    pub(super) fn may_run(&self, queue: &QueueId) -> bool {
        self.worker_of.is_some() || self.own_lane(queue).is_some()
    }

    pub(super) fn own_lane(&self, queue: &QueueId) -> Option<Arc<Lane>> {
        let lane = (self.lanes.iter()).find(|lane| lane.kind.name() == queue.kind);
        lane.filter(|_| self.database.scope().app() == queue.app)
            .cloned()
    }

    async fn served_lane(&self, queue: &QueueId) -> Result<Option<Arc<Lane>>, HandlerError> {
        let Some(worker_of) = &self.worker_of else {
            return Ok(None);
        };
        let asking = AssertUnwindSafe(async { worker_of(queue.app.clone()).await }).catch_unwind();
        let answer = (tokio::time::timeout(PATIENCE, asking).await)
            .map_err(|_| format!("opening the app took longer than {PATIENCE:?}"))?
            .map_err(|_| "opening the app panicked")?;
        let Some(worker) = answer? else {
            return Ok(None);
        };
        worker.check_scope(&self.database.for_app(&queue.app)?)?;
        Ok(worker.own_lane(queue))
    }
}
