//! Migrations of tables that are large, and in use.

use futures_util::future::join_all;
use satim_inbox::{Database, Engine, Migration};
use testkit::{Cluster, Pooler, TestDatabase, eventually};

use crate::fixtures::*;

const fn on_both(script: &'static str) -> Migration {
    Migration::new(script, script)
}

const TABLE: &str = "book_migrations";
const FIRST: Migration =
    on_both("CREATE TABLE books (title TEXT); INSERT INTO books VALUES ('Nedjma')");
const SECOND_VERSION: Migration = on_both("ALTER TABLE books ADD COLUMN pages BIGINT")
    .with_indexes(&[
        "UNIQUE books_title ON books (title)",
        "books_pages ON books (pages) WHERE pages IS NOT NULL",
    ]);
const BOTH: &[Migration] = &[FIRST, SECOND_VERSION];

async fn run(database: &Database, sql: &'static str) {
    database.query(sql).execute().await.unwrap();
}

/// As an instance that has just started.
async fn start(url: &str) -> satim_inbox::Result<()> {
    Database::open(url, shop())
        .await?
        .migrate(TABLE, BOTH)
        .await
}

async fn usable_indexes(database: &Database) -> i64 {
    let indexes = match database.engine() {
        Engine::Postgres => "pg_index WHERE indrelid = 'books'::regclass AND indisvalid",
        _ => "sqlite_master WHERE type = 'index' AND tbl_name = 'books'",
    };
    count(database, indexes).await
}

testkit::on_both_engines!(
    async fn m9_instances_that_start_together_build_the_indexes_and_a_lost_one_again(
        place: &TestDatabase,
    ) {
        let database = open(place).await;
        database.migrate(TABLE, &[FIRST]).await.unwrap();
        for _ in ["an upgrade", "a dump that was made during a build"] {
            for started in join_all((0..4).map(|_| start(place.url()))).await {
                started.unwrap();
            }
            assert_eq!(usable_indexes(&database).await, 2);
            let twice = database.query("INSERT INTO books (title) VALUES ('Nedjma')");
            assert!(twice.execute().await.unwrap_err().is_unique_violation());
            run(&database, "DROP INDEX books_title").await;
        }
    }

    async fn m9_an_index_that_cannot_be_built_is_named_and_built_at_a_later_start(
        place: &TestDatabase,
    ) {
        let database = open(place).await;
        database.migrate(TABLE, &[FIRST]).await.unwrap();
        run(&database, "INSERT INTO books VALUES ('Nedjma')").await;
        let error = database.migrate(TABLE, BOTH).await.unwrap_err();
        assert!(
            error.to_string().contains("the index books_title"),
            "{error}"
        );
        run(&database, "DELETE FROM books").await;
        database.migrate(TABLE, BOTH).await.unwrap();
        assert_eq!(usable_indexes(&database).await, 2);
    }

    async fn m9_a_start_with_nothing_to_migrate_waits_for_no_writer(place: &TestDatabase) {
        start(place.url()).await.unwrap();
        let database = open(place).await;
        let mut writer = begin_effect(&database, "unfinished").await.unwrap();
        if place.is_postgres() {
            let as_a_migration = "SELECT pg_advisory_xact_lock(x'736174696d'::bigint)";
            writer.query(as_a_migration).execute().await.unwrap();
        }
        start(place.url()).await.unwrap();
        writer.commit().await.unwrap();
    }

    async fn m9_a_repeated_migration_makes_no_query_until_a_restore(place: &TestDatabase) {
        let database = open(place).await;
        database.migrate(TABLE, BOTH).await.unwrap();
        run(&database, "DROP INDEX books_title").await;
        database.after_restore().await.unwrap();
        database.migrate(TABLE, BOTH).await.unwrap();
        assert_eq!(usable_indexes(&database).await, 2);

        database.close().await;
        let bakery = database.for_app("bakery").unwrap();
        bakery.migrate(TABLE, BOTH).await.unwrap();
        assert!(bakery.migrate(TABLE, &[FIRST]).await.is_err());
    }
);

#[tokio::test]
#[ignore = "needs PgBouncer, and PostgreSQL's initdb and pg_ctl"]
async fn m9_writes_go_on_during_a_build_and_another_instance_resumes_it_after_a_crash() {
    let cluster = Cluster::launch();
    let pooler = Pooler::start(&cluster, "session").await;
    let database = open_as(&cluster.url(), shop()).await;
    database.migrate(TABLE, &[FIRST]).await.unwrap();
    // A build cannot end before this does.
    let mut older = database.snapshot().await.unwrap();
    older.query("SELECT * FROM effects").all().await.unwrap();
    let building = "pg_stat_progress_create_index WHERE phase = 'waiting for old snapshots'";
    let one_build = || {
        eventually("a build", || async {
            count(&database, building).await == 1
        })
    };
    let instance = || {
        let url = pooler.url();
        tokio::spawn(async move { start(&url).await })
    };

    let first = instance();
    one_build().await;
    let others = [instance(), instance()];
    run(
        &database,
        "INSERT INTO books VALUES ('Les Chercheurs d''os', 160)",
    )
    .await;
    let crash = database.query(format!("SELECT pg_terminate_backend(pid) FROM {building}"));
    crash.execute().await.unwrap();
    assert!(first.await.unwrap().is_err());

    one_build().await;
    run(
        &database,
        "UPDATE books SET pages = 256 WHERE pages IS NULL",
    )
    .await;
    assert_eq!(usable_indexes(&database).await, 0);
    assert!(others.iter().all(|other| !other.is_finished()));
    older.commit().await.unwrap();
    for other in others {
        other.await.unwrap().unwrap();
    }
    assert_eq!(usable_indexes(&database).await, 2);
    assert_eq!(count(&database, "pg_index WHERE NOT indisvalid").await, 0);
    eventually("no lock is left", || async {
        count(
            &database,
            "pg_locks WHERE locktype = 'advisory' AND mode = 'ExclusiveLock'",
        )
        .await
            == 0
    })
    .await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn a_migration_may_take_longer_to_commit_than_a_request_on_postgres() {
    let slow = on_both(
        "CREATE TABLE shelves (number BIGINT);
         CREATE FUNCTION slow_disk() RETURNS trigger LANGUAGE plpgsql
             AS $$ BEGIN PERFORM pg_sleep(4.5); RETURN NULL; END $$;
         CREATE CONSTRAINT TRIGGER at_commit AFTER INSERT ON shelves
             INITIALLY DEFERRED FOR EACH ROW EXECUTE FUNCTION slow_disk();
         INSERT INTO shelves VALUES (1)",
    );
    let place = TestDatabase::postgres().await;
    let database = open_as(place.url(), shop()).await;
    database.migrate(TABLE, &[slow]).await.unwrap();
    assert_eq!(count(&database, "shelves").await, 1);
}
