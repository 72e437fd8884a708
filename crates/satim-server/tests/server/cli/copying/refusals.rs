//! What a copy refuses, what its seal refuses, and the ways back.

use satim_simulator::{Endpoint, Simulator};
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::{copy_to, execute, new_like, point_at, without_worker};
use crate::cli::backups::{self, back_up, content};
use crate::cli::{assert_says, closed_port, json, run};
use crate::harness::{Folder, Process, Reply, SHORT_LEASE, Shop, open_as_it_is};
use crate::stored_data::{fixtures, load};

const NEW_KEY: &str = "keys create --name website --scope read";

on_both_engines!(
    async fn a_source_in_use_and_a_target_that_is_not_new_are_refused(source: &TestDatabase) {
        let (folder, target) = (Folder::new(source), new_like(source).await);
        let refusal = async |to| run(&folder, &copy_to(to), 1).await.stderr;
        assert_says(
            &refusal(&target).await,
            &[if source.is_postgres() {
                "no data"
            } else {
                "no database"
            }],
        );
        let idle = without_worker(&folder).await;
        assert_says(&refusal(&target).await, &["the source is in use"]);
        assert_eq!(idle.get("/readyz").await.status, 200);
        idle.kill().await;
        assert_says(&refusal(source).await, &["the source itself"]);

        execute(&target, "CREATE TABLE stock (item TEXT)").await;
        let before = content(&folder, &target).await;
        assert_says(&refusal(&target).await, &["is not empty"]);
        assert!(content(&folder, &target).await == before);

        execute(&target, "DROP TABLE stock").await;
        execute(source, "ALTER TABLE pay_payments ADD COLUMN mine TEXT").await;
        assert_says(&refusal(&target).await, &["pay_payments", "mine"]);
        run(&folder, NEW_KEY, 0).await;
    }

    async fn a_sealed_source_refuses_every_command_and_every_restore(source: &TestDatabase) {
        let (folder, target) = (Folder::new(source), new_like(source).await);
        run(&folder, NEW_KEY, 0).await;
        back_up(&folder, source).await;
        let mut url = target.url().to_owned();
        if source.is_postgres() {
            url += "?password=hunter2";
        }
        let copied = run(&folder, &format!("database copy {url} --json"), 0).await;
        let place = copied.json()["target"].take();
        let place = place.as_str().unwrap();
        assert!(place.ends_with(target.url().rsplit('/').next().unwrap()));

        let elsewhere = TestDatabase::sqlite();
        let again = copy_to(&elsewhere);
        for line in [
            "serve",
            "check",
            "reconcile",
            "jobs list",
            NEW_KEY,
            "restore",
            "restore copy",
            &again,
        ] {
            let ran = run(&folder, line, 1).await;
            let said = ran.stdout + &ran.stderr;
            assert_says(&said, &[&format!("was copied to {place} on 20")]);
            assert!(!said.contains("hunter2"));
        }
        assert!(!std::fs::exists(elsewhere.url()).unwrap());

        // A program that held no lock during the copy.
        let late = open_as_it_is(source.url()).await;
        for write in [
            "UPDATE server_api_keys SET name = 'late'",
            "INSERT INTO server_keys VALUES ('late', 'test', 'name', 'value')",
        ] {
            let refusal = late.query(write).execute().await.unwrap_err();
            assert_says(&refusal.to_string(), &["sealed"]);
        }
        late.close().await;

        if source.is_postgres() {
            backups::load(&folder, source).await;
            assert_says(&run(&folder, "serve", 1).await.stderr, &["was copied to"]);
        } else {
            let backup = folder.path().join("sealed");
            run(&folder, "backup sealed", 0).await;
            let restore = format!("restore {}", backup.display());
            let said = run(&Folder::new(&elsewhere), &restore, 1).await.stderr;
            assert_says(&said, &["was copied to"]);
        }
        run(&folder, "restore --abandon-copy", 0).await;
        run(&folder, NEW_KEY, 0).await;
        assert_says(
            &run(&folder, "restore --abandon-copy", 1).await.stderr,
            &["not sealed"],
        );
    }

    async fn a_source_stays_sealed_until_it_is_marked_as_restored(source: &TestDatabase) {
        let (folder, target) = (
            Folder::new(source).with_encryption_key(),
            new_like(source).await,
        );
        let gateway = Simulator::start().await.unwrap();
        assert_eq!(folder.apply("books", &gateway, "").await.code, 0);
        run(&folder, &copy_to(&target), 0).await;
        for (wrong, cause) in [
            (Folder::new(source).with("app = 'other'"), "check `app`"),
            (Folder::new(source), "encryption_keys"),
        ] {
            let said = run(&wrong, "restore --abandon-copy", 1).await.stderr;
            assert_says(&said, &["still sealed", cause]);
            assert_says(&run(&folder, NEW_KEY, 1).await.stderr, &["was copied to"]);
        }
        run(&folder, "restore --abandon-copy", 0).await;
        run(&folder, NEW_KEY, 0).await;
    }

    async fn a_source_of_format_1_can_be_taken_back(source: &TestDatabase) {
        load(source, &fixtures().join("1")).await;
        let (folder, target) = (Folder::new(source), TestDatabase::sqlite());
        run(&folder, &copy_to(&target), 0).await;
        run(&folder, "restore --abandon-copy", 0).await;
        run(&folder, NEW_KEY, 0).await;
    }

    async fn a_copy_that_is_gone_does_not_pass_for_a_finished_one(source: &TestDatabase) {
        let (folder, target) = (Folder::new(source), TestDatabase::sqlite());
        run(&folder, NEW_KEY, 0).await;
        run(&folder, &copy_to(&target), 0).await;
        std::fs::remove_file(target.url()).unwrap();
        for _ in ["missing", "made anew"] {
            let said = run(&folder, &copy_to(&target), 1).await.stderr;
            assert_says(&said, &["no longer there", "--abandon-copy"]);
            run(&Folder::new(&target), NEW_KEY, 0).await;
        }
    }

    async fn a_source_that_is_taken_back_does_not_repeat_a_refund_of_its_copy(
        source: &TestDatabase,
    ) {
        let (mut shop, target) = (
            Shop::open_with(source, SHORT_LEASE).await,
            new_like(source).await,
        );
        let (id, order) = shop.paid("order-1").await;
        shop.restart_without_worker().await;
        let refund = shop.operation(&id, "refunds", "key", json!({ "amount": "300" }));
        Reply::to(refund).await.json(202);
        shop.server.kill().await;
        run(&shop.folder, &copy_to(&target), 0).await;
        point_at(&mut shop.folder, &target);
        shop.server = shop.folder.serve().await;
        shop.assert_books(&id, &order, 1500, 300).await;
        shop.server.kill().await;

        point_at(&mut shop.folder, source);
        let report = json(&shop.folder, "restore --abandon-copy", 0).await;
        assert_eq!(report["unknown_operations"], 1);
        shop.server = shop.folder.serve().await;
        shop.assert_books(&id, &order, 1500, 300).await;
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
    }
);

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn the_release_of_format_1_is_noticed_by_its_connection_to_postgres() {
    let (source, target) = (TestDatabase::postgres().await, TestDatabase::sqlite());
    load(&source, &fixtures().join("1")).await;
    // Like that release, it takes no lock.
    let mut psql = tokio::process::Command::new("psql");
    psql.args([source.url(), "--command", "\\warn connected"]);
    psql.args(["--file", "-"])
        .stdin(std::process::Stdio::piped());
    let earlier = Process::start(psql);
    earlier.line_with("connected").await;
    let said = run(&Folder::new(&source), &copy_to(&target), 1)
        .await
        .stderr;
    assert_says(&said, &["the source is in use"]);
}

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn a_copy_to_postgres_says_that_scheduled_backups_end() {
    let (source, target) = (TestDatabase::sqlite(), TestDatabase::postgres().await);
    let folder = Folder::new(&source).with("backups.directory = '.'");
    run(&folder, NEW_KEY, 0).await;
    let said = run(&folder, &copy_to(&target), 0).await.stdout;
    assert_says(&said, &["Remove [backups]", "pg_dump"]);
}

#[tokio::test]
async fn a_bad_target_is_explained_without_its_password() {
    let source = TestDatabase::sqlite();
    let (folder, (_socket, port)) = (Folder::new(&source), closed_port());
    run(&folder, NEW_KEY, 0).await;
    for (url, cause) in [
        (
            format!("postgres://me:hunter2@127.0.0.1:{port}/shop"),
            "cannot connect",
        ),
        (
            format!("postgres://127.0.0.1:{port}/hunter2@127.0.0.1/shop"),
            "percent-encoded",
        ),
        (
            format!("mysql://me:hunter2@127.0.0.1:{port}/shop"),
            "path of a SQLite file",
        ),
        ("password=hunter2".into(), "path of a SQLite file"),
        ("absent/new.db".into(), "absent/new.db"),
        ("satim.toml".into(), "not a database"),
    ] {
        let said = run(&folder, &format!("database copy {url}"), 1)
            .await
            .stderr;
        assert_says(&said, &[cause]);
        assert!(!said.contains("hunter2"), "{said}");
    }
    run(&folder, NEW_KEY, 0).await;
}
