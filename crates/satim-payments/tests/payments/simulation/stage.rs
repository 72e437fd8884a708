//! The databases on which stories are played one after another. Keeping them open, with their
//! tables and compiled statements, is most of what makes a seed cheap.

use satim_inbox::{Database, Engine};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteLockingMode, SqlitePoolOptions};
use sqlx::{ConnectOptions, SqlitePool};
use testkit::TestDatabase;

use crate::shop::scope;

pub(super) struct Stage {
    pub live: Database,
    /// Where a restore keeps the database that it replaces.
    pub replaced: Database,
    _places: [TestDatabase; 2],
}

impl Stage {
    pub(super) async fn on(engine: Engine) -> Self {
        let open = async || {
            let (database, place) = match engine {
                Engine::Sqlite => {
                    let place = TestDatabase::sqlite();
                    (
                        Database::from_sqlite_pool(one_connection(&place), scope()).await,
                        place,
                    )
                }
                _ => {
                    let place = TestDatabase::postgres().await;
                    (Database::open(place.url(), scope()).await, place)
                }
            };
            let database = database.unwrap();
            satim_payments::migrate(&database).await.unwrap();
            satim_billing::migrate(&database).await.unwrap();
            (place, database)
        };
        let ((first, live), (second, replaced)) = (open().await, open().await);
        Self {
            live,
            replaced,
            _places: [first, second],
        }
    }
}

/// A story does one thing at a time, and a lone connection keeps its cache and takes no file lock.
fn one_connection(place: &TestDatabase) -> SqlitePool {
    let options = SqliteConnectOptions::new()
        .filename(place.url())
        .create_if_missing(true)
        .locking_mode(SqliteLockingMode::Exclusive)
        .journal_mode(SqliteJournalMode::Wal)
        .pragma("temp_store", "MEMORY")
        .disable_statement_logging();
    let pool = SqlitePoolOptions::new().max_connections(1);
    pool.test_before_acquire(false).connect_lazy_with(options)
}

/// SQLite runs on a thread of its own, which a story wakes for each statement. That costs far less
/// when the two share a core. Threads started later stay on this one's.
#[cfg(target_os = "linux")]
pub(super) fn stay_on_one_core(turn: usize) {
    use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
    let this_thread = nix::unistd::Pid::from_raw(0);
    let allowed = sched_getaffinity(this_thread).unwrap();
    let cores = (0..CpuSet::count()).filter(|core| allowed.is_set(*core).unwrap());
    let mut chosen = CpuSet::new();
    chosen.set(cores.cycle().nth(turn).unwrap()).unwrap();
    sched_setaffinity(this_thread, &chosen).unwrap();
}

#[cfg(not(target_os = "linux"))]
pub(super) fn stay_on_one_core(_: usize) {}
