//! Claims jobs, runs their handlers and keeps their leases.

mod claim;
mod handler;
mod lane;
mod rate;
mod reserve;

use std::convert::Infallible;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;

pub use self::claim::Claim;
pub use self::handler::Handler;
use self::lane::Lane;
use crate::database::GroupCommit;
use crate::operator::Pruner;
use crate::throttle::{Throttle, throttled_warn};
use crate::{Database, Error, Intake, Kind, Outbox, Result, Retention, jobs};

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
    prunes: bool,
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
            prunes: false,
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
        Self {
            prunes: true,
            ..self
        }
        .register(Pruner::kind(), Pruner::new(retention))
    }

    /// Works until `shutdown` resolves, then finishes the jobs in flight. It outlasts outages.
    ///
    /// Dropping the future abandons those jobs, as a crash would.
    pub async fn run(self, shutdown: impl Future<Output = ()>) {
        let stop = CancellationToken::new();
        let completions = Arc::new(GroupCommit::default());
        let lanes = self
            .lanes
            .iter()
            .map(|lane| lane.run(&self.database, self.lease, &completions, &stop));
        let stopping = async {
            shutdown.await;
            stop.cancel();
        };
        tokio::select! {
            _ = async { tokio::join!(stopping, join_all(lanes)) } => {}
            never = self.poll() => match never {},
            never = self.renew_leases() => match never {},
        }
    }

    /// Leases the due jobs that the limits allow, for a test to run or drop in any order.
    /// Nothing happens in the background. Fails in an outage.
    pub async fn claim(&self) -> Result<Vec<Claim>> {
        self.clock.look(&self.database, &self.kinds()).await?;
        let mut claims = Vec::new();
        for lane in &self.lanes {
            claims.extend(lane.claim(&self.database, self.lease).await?.claims);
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

    async fn poll(&self) -> Infallible {
        let kinds = self.kinds();
        let mut pruner_unscheduled = self.prunes;
        loop {
            if pruner_unscheduled {
                pruner_unscheduled = Pruner::schedule(&self.database).await.is_err();
            }
            sleep(POLL_INTERVAL).await;
            let due = async {
                self.clock.look(&self.database, &kinds).await?;
                jobs::kinds_with_due_jobs(&self.database, &kinds).await
            };
            match due.await {
                Ok(due) => due
                    .iter()
                    .for_each(|kind| self.database.signals().raise(kind)),
                Err(error) => throttled_warn!(self.outages, %error, "cannot look for due jobs"),
            }
        }
    }

    async fn renew_leases(&self) -> Infallible {
        loop {
            sleep(self.lease / RENEWALS_PER_LEASE).await;
            let held: Vec<_> = self.lanes.iter().flat_map(|lane| lane.held()).collect();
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
}

impl fmt::Debug for Worker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Worker")
            .field("kinds", &self.kinds())
            .finish_non_exhaustive()
    }
}
