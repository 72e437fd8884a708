//! A database with one connection, whose work can be counted.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use satim_inbox::{Database, Transaction};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions};
use testkit::TestDatabase;

use crate::shop::scope;

const POSTGRES_CONNECTIONS: usize = 16;

/// With one connection, the plans made for empty tables are still in use when they are full.
pub(crate) struct Meter {
    pub database: Database,
    gauge: Gauge,
}

enum Gauge {
    Sqlite(Arc<AtomicI64>),
    Postgres {
        _other_connections: Vec<Transaction>,
    },
}

impl Meter {
    pub(crate) async fn open(place: &TestDatabase) -> Self {
        if place.is_postgres() {
            let database = Database::open(place.url(), scope()).await.unwrap();
            let mut occupied = Vec::new();
            while occupied.len() + 1 < POSTGRES_CONNECTIONS {
                occupied.push(database.snapshot().await.unwrap());
            }
            return Self {
                database,
                gauge: Gauge::Postgres {
                    _other_connections: occupied,
                },
            };
        }
        let file = SqliteConnectOptions::new()
            .filename(place.url())
            .journal_mode(SqliteJournalMode::Wal);
        let pool = SqlitePoolOptions::new()
            .max_connections(1)
            .connect_lazy_with(file.create_if_missing(true));
        let rows = Arc::<AtomicI64>::default();
        let gauge = Gauge::Sqlite(Arc::clone(&rows));
        let mut connection = pool.acquire().await.unwrap();
        // Scanning a row takes SQLite at least three instructions.
        let count = move || rows.fetch_add(10, Ordering::Relaxed) >= 0;
        connection
            .lock_handle()
            .await
            .unwrap()
            .set_progress_handler(30, count);
        drop(connection);
        Self {
            database: Database::from_sqlite_pool(pool, scope()).await.unwrap(),
            gauge,
        }
    }

    /// No fewer than the rows and index pages read so far.
    pub(crate) async fn rows_read(&self) -> i64 {
        if let Gauge::Sqlite(rows) = &self.gauge {
            return rows.load(Ordering::Relaxed);
        }
        self.database
            .query("SELECT pg_stat_force_next_flush()")
            .execute()
            .await
            .unwrap();
        // Entries rejected inside an index are counted nowhere, so its pages are counted too.
        let counted = self.database.query(
            "SELECT CAST((SELECT SUM(seq_tup_read) FROM pg_stat_user_tables)
                + (SELECT SUM(idx_tup_read) FROM pg_stat_user_indexes)
                + (SELECT SUM(idx_blks_hit + idx_blks_read) FROM pg_statio_user_indexes) AS BIGINT) AS total",
        );
        counted.one().await.unwrap().get("total").unwrap()
    }
}
