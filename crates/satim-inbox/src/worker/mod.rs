//! Claims jobs, runs their handlers and keeps their leases.

mod apps;
mod claim;
mod dispatch;
mod handler;
mod lane;
mod lookout;
mod queue;
mod rate;
mod reserve;
mod shared_rate;
mod shares;

use std::convert::Infallible;
use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::mpsc;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

use self::apps::WorkerOf;
pub use self::claim::Claim;
use self::dispatch::Dispatcher;
pub use self::handler::Handler;
use self::lane::Lane;
use self::lookout::Lookout;
use self::queue::Queues;
use self::shared_rate::SharedRates;
use self::shares::Shares;
use crate::database::QueueId;
use crate::jobs::{DueQueues, Wanted};
use crate::operator::Pruner;
use crate::throttle::{Throttle, throttled_warn};
use crate::{Database, Error, HandlerError, Intake, Kind, Outbox, Result, Retention, jobs};

const DEFAULT_LEASE: Duration = Duration::from_secs(30);
const MIN_LEASE: Duration = Duration::from_millis(100);
const MAX_LEASE: Duration = Duration::from_secs(24 * 3600);
/// Two renewals in a row may fail before a lease is in danger.
const RENEWALS_PER_LEASE: u32 = 4;
/// How often to look for timers that are due, and for work that other processes added.
const POLL_INTERVAL: Duration = Duration::from_millis(200);

/// Runs jobs. Any number of workers, in any number of processes, may share a database.
///
/// ```no_run
/// use satim_inbox::{Database, Job, Kind, Outbox, Outcome, Retention, Worker};
///
/// # async fn example(database: Database, outbox: Outbox) -> satim_inbox::Result<()> {
/// # let shutdown = async {};
/// Worker::new(database)
///     .register(Kind::new("greet")?, |job: Job| async move {
///         println!("Hello, {}", job.payload::<String>()?);
///         Ok(Outcome::finish())
///     })?
///     .deliver(&outbox)?
///     .prune(Retention::default())?
///     .run(shutdown)
///     .await;
/// # Ok(()) }
/// ```
pub struct Worker {
    database: Database,
    lease: Duration,
    lanes: Vec<Arc<Lane>>,
    worker_of: Option<WorkerOf>,
    prunes: bool,
    queues: Queues,
    shares: Shares,
    rates: SharedRates,
    closed_apps: Throttle,
    outages: Throttle,
    clock: jobs::ClockWatch,
}

impl Worker {
    /// A worker that runs no kind of job yet.
    pub fn new(database: Database) -> Self {
        Self {
            database,
            lease: DEFAULT_LEASE,
            lanes: Vec::new(),
            worker_of: None,
            prunes: false,
            queues: Queues::default(),
            shares: Shares::default(),
            rates: SharedRates::default(),
            closed_apps: Throttle::default(),
            outages: Throttle::default(),
            clock: jobs::ClockWatch::default(),
        }
    }

    /// How long the jobs of a worker that died stay out of reach. 30 seconds by default.
    ///
    /// Fails unless it is from 100 ms to a day.
    pub fn lease(self, lease: Duration) -> Result<Self> {
        if !(MIN_LEASE..=MAX_LEASE).contains(&lease) {
            return Err(Error::invalid(
                "the lease must be from 100 ms (MIN_LEASE) to a day (MAX_LEASE)",
            ));
        }
        Ok(Self { lease, ..self })
    }

    /// Runs the jobs of `kind` with `handler`. Fails if the kind has a handler already.
    pub fn register(mut self, kind: Kind, handler: impl Handler) -> Result<Self> {
        if self.kinds().contains(&kind.name()) {
            return Err(Error::invalid(format_args!(
                "the kind {} has two handlers",
                kind.name()
            )));
        }
        self.lanes
            .push(Arc::new(Lane::new(&self.database, kind, handler)));
        Ok(self)
    }

    /// Fails unless this worker is of the same app and environment as `database` (J2). Call it
    /// before registering a handler that holds a database of its own.
    pub fn check_scope(&self, database: &Database) -> Result<()> {
        let (ours, theirs) = (self.database.scope(), database.scope());
        if ours == theirs {
            return Ok(());
        }
        Err(Error::invalid(format_args!(
            "a worker of the app {} ({}) cannot do the work of the app {} ({})",
            ours.app(),
            ours.environment(),
            theirs.app(),
            theirs.environment()
        )))
    }

    /// Delivers events to the webhooks of `outbox`. Fails if it is of another app or environment,
    /// or if TLS cannot be set up.
    pub fn deliver(self, outbox: &Outbox) -> Result<Self> {
        self.check_scope(outbox.database())?;
        (outbox.deliveries()?.into_iter()).try_fold(self, |worker, (kind, handler)| {
            worker.register(kind, handler)
        })
    }

    /// Does the re-reads of the sources of `intake`. Fails as [`deliver`](Self::deliver) does.
    pub fn reread(self, intake: &Intake) -> Result<Self> {
        self.check_scope(intake.database())?;
        (intake.rereads()?.into_iter()).try_fold(self, |worker, (kind, handler)| {
            worker.register(kind, handler)
        })
    }

    /// Prunes finished work, a few times a day. Fails if called twice.
    pub fn prune(self, retention: Retention) -> Result<Self> {
        self.prune_apps(retention, || async { Ok(Vec::new()) })
    }

    /// Like [`prune`](Self::prune), in one pass for this worker's app and those that `apps` names.
    #[doc(hidden)]
    pub fn prune_apps<F, Fut>(self, retention: Retention, apps: F) -> Result<Self>
    where
        F: Fn() -> Fut + Send + Sync + 'static,
        Fut: Future<Output = Result<Vec<String>, HandlerError>> + Send + 'static,
    {
        let pruner = Pruner::new(retention, Box::new(move || Box::pin(apps())));
        Self {
            prunes: true,
            ..self
        }
        .register(Pruner::kind(), pruner)
    }

    /// Works until `shutdown` resolves, then finishes the jobs in flight. It outlasts outages.
    ///
    /// Dropping the future abandons those jobs, as a crash would.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let (worker, stop) = (Arc::new(self), CancellationToken::new());
        let signals = worker.database.signals().listen();
        let (found, looks) = mpsc::channel(1);
        let working = Dispatcher::new(Arc::clone(&worker), stop.clone()).run(&signals, looks);
        let stopping = async {
            shutdown.await;
            stop.cancel();
        };
        tokio::select! {
            _ = async { tokio::join!(stopping, working) } => {}
            never = worker.poll(found) => match never {},
            never = worker.watch_the_clock() => match never {},
            never = worker.renew_leases() => match never {},
        }
    }

    /// Leases the due jobs that the limits allow, for a test to run or drop in any order.
    /// Nothing happens in the background. Fails in an outage.
    pub async fn claim(&self) -> Result<Vec<Claim>> {
        self.look_at_the_clock().await?;
        let mut due: Vec<_> = self
            .look(&mut Lookout::default())
            .await?
            .into_iter()
            .collect();
        // The worker's own kinds come first, in the order in which they were registered.
        let own = self.own_queues();
        due.sort_by_key(|(id, _)| own.iter().position(|it| it == id).unwrap_or(own.len()));
        let mut claims = Vec::new();
        for (id, due) in due {
            if let Some(lane) = self.lane_of(&id).await {
                self.clock.catch_up(&lane.database, &id).await?;
                let queue = self.queues.get(&id);
                claims.extend(queue.claim(self, &lane, due, Wanted::claim).await?.claims);
            }
        }
        Ok(claims)
    }

    /// Claims and runs jobs, one at a time, until none can be claimed. Gives the number of runs.
    /// Fails in an outage.
    pub async fn run_due(&self) -> Result<usize> {
        let mut runs = 0;
        loop {
            let claims = self.claim().await?;
            if claims.is_empty() {
                return Ok(runs);
            }
            for claim in claims {
                claim.run().await?;
                runs += 1;
            }
        }
    }

    async fn poll(&self, found: mpsc::Sender<DueQueues>) -> Infallible {
        let mut lookout = Lookout::default();
        let mut pruner_unscheduled = self.prunes;
        loop {
            if pruner_unscheduled {
                pruner_unscheduled = Pruner::schedule(&self.database).await.is_err();
            }
            match self.look(&mut lookout).await {
                Ok(due) => drop(found.send(due).await),
                Err(error) => throttled_warn!(self.outages, %error, "cannot look for due jobs"),
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    /// The queues that need attention.
    async fn look(&self, lookout: &mut Lookout) -> Result<DueQueues> {
        let mut due = lookout.look(self).await?;
        let has_backlog = |queue: &QueueId| due.get(queue).is_some_and(|due| due.background);
        self.rates.note_look(has_backlog, self.database.now());
        self.queues.forget_unused();
        for queue in self.clock.behind() {
            due.entry(queue).or_default();
        }
        Ok(due)
    }

    /// Apart from the poll, because its first look reads every timer.
    async fn watch_the_clock(&self) -> Infallible {
        loop {
            if let Err(error) = self.look_at_the_clock().await {
                throttled_warn!(self.outages, %error, "cannot check the clock");
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    async fn look_at_the_clock(&self) -> Result<()> {
        let every_app = self.worker_of.is_some();
        (self.clock.look(&self.database, &self.kinds(), every_app)).await
    }

    async fn renew_leases(&self) -> Infallible {
        loop {
            sleep(self.lease / RENEWALS_PER_LEASE).await;
            let held = self.queues.held();
            if !held.is_empty()
                && let Err(error) = jobs::renew(&self.database, held, self.lease).await
            {
                throttled_warn!(self.outages, %error, "cannot renew leases");
            }
        }
    }

    fn kinds(&self) -> Vec<&str> {
        self.lanes.iter().map(|lane| lane.kind.name()).collect()
    }

    fn own_queues(&self) -> Vec<QueueId> {
        let app = self.database.scope().app();
        self.kinds()
            .iter()
            .map(|kind| QueueId::new(app, kind))
            .collect()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl fmt::Debug for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Worker")
            .field("kinds", &self.kinds())
            .finish_non_exhaustive()
    }
}
