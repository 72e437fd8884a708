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
    Sqlite {
        rows: Arc<AtomicI64>,
        commits: Arc<AtomicI64>,
    },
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
        let commits = Arc::<AtomicI64>::default();
        let gauge = Gauge::Sqlite {
            rows: Arc::clone(&rows),
            commits: Arc::clone(&commits),
        };
        let mut connection = pool.acquire().await.unwrap();
        // Scanning a row takes SQLite at least three instructions.
        let count = move || rows.fetch_add(10, Ordering::Relaxed) >= 0;
        let mut handle = connection.lock_handle().await.unwrap();
        handle.set_progress_handler(30, count);
        handle.set_commit_hook(move || commits.fetch_add(1, Ordering::Relaxed) >= 0);
        drop(handle);
        drop(connection);
        Self {
            database: Database::from_sqlite_pool(pool, scope()).await.unwrap(),
            gauge,
        }
    }

    /// Has PostgreSQL note each statement that writes to one of the tables of a payment.
    pub(crate) async fn count_commits(&self) {
        if let Gauge::Sqlite { .. } = self.gauge {
            return;
        }
        let mut script = vec![
            "CREATE TABLE writes (commit TEXT, target TEXT)".to_owned(),
            "CREATE FUNCTION note_write() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
                 INSERT INTO writes VALUES (pg_current_xact_id(), TG_TABLE_NAME || ' ' || TG_OP);
                 RETURN NULL;
             END $$"
                .to_owned(),
        ];
        for table in [
            "pay_accounts",
            "pay_payments",
            "pay_attempts",
            "pay_history",
            "pay_takings",
            "inbox_events",
            "inbox_jobs",
        ] {
            script.push(format!(
                "CREATE TRIGGER note AFTER INSERT OR UPDATE ON {table} EXECUTE FUNCTION note_write()"
            ));
        }
        for sql in script {
            self.database.query(sql).execute().await.unwrap();
        }
    }

    /// How many commits have written something. It needs [`count_commits`](Self::count_commits).
    pub(crate) async fn commits(&self) -> i64 {
        match &self.gauge {
            Gauge::Sqlite { commits, .. } => commits.load(Ordering::Relaxed),
            Gauge::Postgres { .. } => {
                self.total("SELECT COUNT(DISTINCT commit) AS total FROM writes")
                    .await
            }
        }
    }

    /// Only on PostgreSQL, whose triggers see statements.
    pub(crate) async fn most_writes_to_a_table_in_a_commit(&self) -> i64 {
        self.total(
            "SELECT COUNT(*) AS total FROM writes GROUP BY commit, target ORDER BY 1 DESC LIMIT 1",
        )
        .await
    }

    async fn total(&self, sql: &'static str) -> i64 {
        let row = self.database.query(sql).one().await;
        row.unwrap().get("total").unwrap()
    }

    /// No fewer than the rows and index pages read so far.
    pub(crate) async fn rows_read(&self) -> i64 {
        if let Gauge::Sqlite { rows, .. } = &self.gauge {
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
