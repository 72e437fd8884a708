use std::sync::atomic::{AtomicU32, Ordering};

use futures_util::future::join_all;
use jiff::Timestamp;
use satim_inbox::{Database, ErrorKind, Migration, retry_on_deadlock};
use sqlx::postgres::PgConnectOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteSynchronous};
use sqlx::{PgPool, SqlitePool};
use testkit::TestDatabase;
use tokio::sync::Barrier;

use crate::fixtures::*;

const THINGS: Migration = Migration::new(
    "CREATE TABLE things (name TEXT UNIQUE, units INTEGER, sold INTEGER, photo BLOB, made INTEGER)",
    "CREATE TABLE things (name TEXT UNIQUE, units BIGINT, sold BOOLEAN, photo BYTEA, made BIGINT)",
);
const SEED: Migration = Migration::new(
    "INSERT INTO things (units) VALUES (1)",
    "INSERT INTO things (units) VALUES (1)",
);

testkit::on_both_engines!(
    async fn values_and_nulls_come_back_as_they_went_in(place: &TestDatabase) {
        let database = open(place).await;
        database
            .migrate("thing_migrations", &[THINGS])
            .await
            .unwrap();
        let now = database.now();
        let insert = || database.query("INSERT INTO things VALUES ($1, $2, $3, $4, $5)");
        let nulls = insert()
            .bind(None::<&str>)
            .bind(None::<i64>)
            .bind(None::<bool>);
        nulls
            .bind(None::<Vec<u8>>)
            .bind(None::<Timestamp>)
            .execute()
            .await
            .unwrap();
        let values = insert().bind("'); شاي").bind(i64::MAX).bind(true);
        values
            .bind(vec![0, 255])
            .bind(Some(now))
            .execute()
            .await
            .unwrap();

        let rows = database
            .query("SELECT *, 1 AS one FROM things ORDER BY name NULLS LAST")
            .all()
            .await
            .unwrap();
        assert_eq!(rows[0].get::<String>("name").unwrap(), "'); شاي");
        assert_eq!(rows[0].get::<i64>("units").unwrap(), i64::MAX);
        assert!(rows[0].get::<u32>("units").is_err());
        assert!(rows[0].get::<bool>("sold").unwrap());
        assert_eq!(rows[0].get::<Vec<u8>>("photo").unwrap(), [0, 255]);
        assert_eq!(rows[0].get::<Option<Timestamp>>("made").unwrap(), Some(now));
        assert_eq!(rows[0].get::<i64>("one").unwrap(), 1);
        assert_eq!(rows[1].get::<Option<String>>("name").unwrap(), None);
        assert!(rows[1].get::<i64>("units").is_err());

        let nul = database.query("SELECT $1 AS text").bind("a\0b").one().await;
        assert_eq!(nul.unwrap_err().kind(), ErrorKind::Invalid);
    }

    async fn a_transaction_with_a_failed_statement_cannot_commit(place: &TestDatabase) {
        let database = open(place).await;
        database
            .migrate("thing_migrations", &[THINGS])
            .await
            .unwrap();
        let mut tx = begin_effect(&database, "half").await.unwrap();
        let twice = tx
            .query("INSERT INTO things (name) VALUES ('tea'), ('tea')")
            .execute()
            .await;
        assert!(twice.unwrap_err().is_unique_violation());
        assert!(tx.commit().await.is_err());
        assert!(effects(&database).await.is_empty());
    }

    async fn a_snapshot_sees_one_moment_and_blocks_no_writer(place: &TestDatabase) {
        let database = open(place).await;
        let mut snapshot = database.snapshot().await.unwrap();
        assert!(
            snapshot
                .query("SELECT * FROM effects")
                .all()
                .await
                .unwrap()
                .is_empty()
        );
        begin_effect(&database, "later")
            .await
            .unwrap()
            .commit()
            .await
            .unwrap();
        assert!(
            snapshot
                .query("SELECT * FROM effects")
                .all()
                .await
                .unwrap()
                .is_empty()
        );
    }

    async fn rows_read_for_update_lose_no_change(place: &TestDatabase) {
        let database = open(place).await;
        database
            .migrate("thing_migrations", &[THINGS, SEED])
            .await
            .unwrap();
        join_all((0..8).map(|_| async {
            let mut tx = database.begin().await.unwrap();
            let row = tx
                .query("SELECT units FROM things")
                .for_update()
                .one()
                .await
                .unwrap();
            let units = row.get::<i64>("units").unwrap() + 1;
            tx.query("UPDATE things SET units = $1")
                .bind(units)
                .execute()
                .await
                .unwrap();
            tx.commit().await.unwrap();
        }))
        .await;
        assert_eq!(count(&database, "things WHERE units = 9").await, 1);
    }

    async fn instances_that_start_together_migrate_once(place: &TestDatabase) {
        let instances = join_all((0..4).map(|_| async {
            let database = Database::open(place.url(), shop()).await.unwrap();
            database
                .migrate("thing_migrations", &[THINGS, SEED])
                .await
                .unwrap();
            database
        }))
        .await;
        assert_eq!(count(&instances[0], "things").await, 1);
    }

    async fn a_migration_that_fails_leaves_nothing_behind(place: &TestDatabase) {
        let database = open(place).await;
        let broken = Migration::new("NONSENSE", "NONSENSE");
        let error = database
            .migrate("thing_migrations", &[THINGS, broken])
            .await
            .unwrap_err();
        assert!(
            error.to_string().contains("thing_migrations version 2"),
            "{error}"
        );
        database
            .migrate("thing_migrations", &[THINGS, SEED])
            .await
            .unwrap();
    }

    async fn a_database_from_a_newer_release_is_refused_untouched(place: &TestDatabase) {
        let database = open(place).await;
        database
            .query("INSERT INTO inbox_migrations VALUES (99, 0)")
            .execute()
            .await
            .unwrap();
        let versions = count(&database, "inbox_migrations").await;
        let error = Database::open(place.url(), shop()).await.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::NewerDatabase);
        assert_eq!(count(&database, "inbox_migrations").await, versions);
    }

    async fn a_pool_is_accepted_only_if_its_commits_are_durable(place: &TestDatabase) {
        for durable in [false, true] {
            let opened = if place.is_postgres() {
                let options: PgConnectOptions = place.url().parse().unwrap();
                let options =
                    options.options([("synchronous_commit", if durable { "on" } else { "off" })]);
                Database::from_postgres_pool(PgPool::connect_lazy_with(options), shop()).await
            } else {
                let level = if durable {
                    SqliteSynchronous::Full
                } else {
                    SqliteSynchronous::Normal
                };
                let options = SqliteConnectOptions::new()
                    .filename(place.url())
                    .create_if_missing(true);
                Database::from_sqlite_pool(
                    SqlitePool::connect_lazy_with(options.synchronous(level)),
                    shop(),
                )
                .await
            };
            match opened {
                Ok(database) => assert!(durable && database.ping().await.is_ok()),
                Err(error) => assert!(
                    !durable && error.to_string().contains("synchronous"),
                    "{error}"
                ),
            }
        }
    }
);

#[tokio::test]
async fn a_bad_location_is_explained_without_its_password() {
    let directory = tempfile::tempdir().unwrap();
    let text = directory.path().join("notes.txt");
    std::fs::write(
        &text,
        "These are notes, and they are long enough to be taken for a header.",
    )
    .unwrap();
    let missing = directory.path().join("missing/shop.db");
    for (location, cause) in [
        (
            "postgres://shop:hunter2@127.0.0.1:no-port/shop",
            "not of the form",
        ),
        ("mysql://shop:hunter2@127.0.0.1/shop", "postgres:// URL"),
        ("host=127.0.0.1 password=hunter2", "postgres:// URL"),
        (":memory:", "must be a file"),
        (text.to_str().unwrap(), "not a database"),
        (missing.to_str().unwrap(), "missing/shop.db"),
    ] {
        let error = Database::open(location, shop()).await.unwrap_err();
        let said = format!("{error} {error:?}");
        assert!(said.contains(cause) && !said.contains("hunter2"), "{said}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn j9_a_deadlock_is_retried() {
    let place = TestDatabase::postgres().await;
    let database = open(&place).await;
    database.wake("work", "a").await.unwrap();
    database.wake("work", "b").await.unwrap();
    let (tries, both_hold_one) = (AtomicU32::new(0), Barrier::new(2));
    let wake_both = async |first, second| {
        retry_on_deadlock(|| async {
            let is_first_round = tries.fetch_add(1, Ordering::SeqCst) < 2;
            let mut tx = begin_effect(&database, first).await?;
            tx.wake("work", first).await?;
            if is_first_round {
                both_hold_one.wait().await;
            }
            tx.wake("work", second).await?;
            tx.commit().await
        })
        .await
        .unwrap();
    };
    tokio::join!(wake_both("a", "b"), wake_both("b", "a"));
    assert!(tries.into_inner() > 2);
    assert_eq!(effects(&database).await, ["a", "b"]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn a_rollback_caused_by_the_application_s_own_query_does_not_pass_for_a_commit() {
    let place = TestDatabase::postgres().await;
    let database = open(&place).await;
    for (divisor, commits) in [(0, false), (1, true)] {
        let mut tx = begin_effect(&database, &divisor.to_string()).await.unwrap();
        let own = sqlx::query("SELECT 1 / $1").bind(divisor);
        assert_eq!(own.execute(tx.postgres().unwrap()).await.is_ok(), commits);
        assert_eq!(tx.commit().await.is_ok(), commits);
    }
    assert_eq!(effects(&database).await, ["1"]);
}

#[tokio::test]
async fn a_statement_reaches_sqlite_as_it_was_written_unless_it_asks_to_be_planned_once() {
    let place = TestDatabase::sqlite();
    let database = open(&place).await;
    // A column without a name of its own is named after its text.
    let row = database.scoped("SELECT $1 = $2").one().await.unwrap();
    assert!(!row.get::<bool>("$1 = $2").unwrap());
    let ours = database.scoped("SELECT $1 = $2 LIMIT $3").planned_once();
    let row = ours.bind(1_i64).one().await.unwrap();
    assert!(!row.get::<bool>("$1 = +$2").unwrap());
}
