//! `kill -9` in the middle of an import or of a removal.

use nix::sys::signal::Signal;
use satim_inbox::Database;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::{
    Till, add, another_service, assert_says, count, export, json, new_key, run, status_of,
    tables_with,
};
use crate::harness::{Agency, Folder, Process, open_tables};

/// Enough for many transactions, and for several pages of each kind.
const COPIES: i64 = 6000;

async fn copy_its_payment(tables: &Database) {
    let numbers = format!(
        "WITH RECURSIVE n (i) AS (SELECT 1000001 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000 + {COPIES})"
    );
    for copy in [
        format!(
            "INSERT INTO pay_payments (app, environment, id, reference, status, amount, amount_captured, amount_refunded,
                 currency, language, capture, metadata, checkout_token, version, created_at, expires_at)
             {numbers} SELECT app, environment, 'pay_0000000000000000000000000' || i, 'copy-' || i, 'expired', amount, 0, 0,
                 currency, language, capture, metadata, 'abc' || i, version, created_at, expires_at FROM n, pay_payments"
        ),
        format!(
            "INSERT INTO pay_history (app, environment, payment_id, at, kind, subject, state)
             {numbers} SELECT 'books', 'test', 'pay_0000000000000000000000000' || (1000001 + i % 7), i, 'payment', 'copy', 'created' FROM n"
        ),
    ] {
        tables.query(copy).execute().await.unwrap();
    }
}

async fn kill_once(folder: &Folder, arguments: &[&str], is_halfway: impl AsyncFn() -> bool) {
    let process = Process::start(folder.command(arguments));
    eventually("the middle of the work", || is_halfway()).await;
    process.end(Signal::SIGKILL).await;
    assert_eq!(status_of(folder, "books").await.unwrap(), "moving");
}

on_both_engines!(
    async fn a_killed_import_or_removal_serves_nothing_and_can_be_run_again(
        database: &TestDatabase,
    ) {
        let source = TestDatabase::sqlite();
        let old = Agency::open(&source).await;
        let key = add(&old, "books", "").await;
        let (id, _) = Till::at(&old.server, &key)
            .paid(&old.gateway, "order-1")
            .await;
        let originals = open_tables(source.url()).await;
        copy_its_payment(&originals).await;
        let file = export(&old.folder, "books").await;

        let new = another_service(database);
        let server = new.serve().await;
        new.apply("resident", &old.gateway, "").await;
        let resident = new_key(&new, "resident").await;
        let (till, tables) = (Till::at(&server, &key), open_tables(database.url()).await);
        let payments = async || count(&tables, "pay_payments", "books").await;
        let import = ["merchants", "import", &file];

        kill_once(&new, &import, async || payments().await > 0).await;
        assert_eq!(till.get("payments").await.status, 401);
        assert_says(
            &run(&new, "merchants resume books", 1).await.stderr,
            &["run the import again"],
        );
        run(&new, "merchants remove books", 0).await;
        assert_eq!(tables_with(database, "books").await, [""; 0]);

        kill_once(&new, &import, async || payments().await > 0).await;
        let meanwhile = async {
            Till::at(&server, &resident)
                .paid(&old.gateway, "meanwhile")
                .await
        };
        let (imported, _) = tokio::join!(new.run(&import), meanwhile);
        assert_eq!(imported.code, 0, "{imported:?}");
        for table in ["pay_payments", "pay_history", "inbox_events"] {
            assert_eq!(
                count(&tables, table, "books").await,
                count(&originals, table, "books").await
            );
        }
        assert_eq!(
            count(&tables, "pay_search_blocks", "books").await,
            (COPIES + 1) / 512
        );
        till.until_served().await;
        till.until(&id, |it| it["status"] == "paid").await;
        run(&new, "reconcile --merchant books", 0).await;

        let remove = ["merchants", "remove", "books"];
        kill_once(&new, &remove, async || {
            count(&tables, "pay_accounts", "books").await == 0
        })
        .await;
        assert!(payments().await > 0);
        assert_says(
            &run(&new, "merchants resume books", 1).await.stderr,
            &["is being removed"],
        );
        assert_says(&new.run(&import).await.stderr, &["is being removed"]);
        assert_eq!(
            json(&new, "merchants remove books", 0).await["result"],
            "removed"
        );
        assert_eq!(tables_with(database, "books").await, [""; 0]);
        assert_eq!(count(&tables, "pay_payments", "resident").await, 1);
    }
);
