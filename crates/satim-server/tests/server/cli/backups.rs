//! `satim backup` and `satim restore`, and a database from a newer release.

use std::collections::BTreeSet;

use satim_simulator::Endpoint;
use serde_json::{Value, json};
use testkit::{TestDatabase, eventually, on_both_engines};
use tokio::process::Command;

use super::{assert_says, column, json, run};
use crate::checkout::customer::{Answers, Customer};
use crate::console::tab::Tab;
use crate::console::{FULL, OPERATORS};
use crate::harness::{Folder, Reply, Server, Shop, open_tables, text};

async fn program(folder: &Folder, name: &str, arguments: &[&str]) -> Vec<u8> {
    let output = Command::new(name)
        .args(arguments)
        .current_dir(folder.path())
        .output()
        .await
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    output.stdout
}

/// All that a database holds, when nobody has it open.
pub(super) async fn content(folder: &Folder, database: &TestDatabase) -> Vec<u8> {
    if !database.is_postgres() {
        return std::fs::read(database.url()).unwrap();
    }
    let dump = String::from_utf8(program(folder, "pg_dump", &[database.url()]).await).unwrap();
    // Lines that start with a backslash hold a key that is new in each dump.
    let lines = dump.lines().filter(|line| !line.starts_with('\\'));
    lines.collect::<String>().into_bytes()
}

pub(super) async fn dump(folder: &Folder, database: &TestDatabase) {
    program(
        folder,
        "pg_dump",
        &["--format=custom", "--file=copy", database.url()],
    )
    .await;
}

pub(crate) async fn load(folder: &Folder, database: &TestDatabase) {
    let arguments = [
        "--clean",
        "--if-exists",
        "--single-transaction",
        "--dbname",
        database.url(),
        "copy",
    ];
    program(folder, "pg_restore", &arguments).await;
}

/// As the manual says to, on either engine.
pub(crate) async fn back_up(folder: &Folder, database: &TestDatabase) {
    if database.is_postgres() {
        assert_says(&run(folder, "backup copy", 1).await.stderr, &["pg_dump"]);
        dump(folder, database).await;
    } else {
        run(folder, "backup copy", 0).await;
    }
}

pub(crate) async fn restore(folder: &Folder, database: &TestDatabase) -> Value {
    if database.is_postgres() {
        assert_says(
            &run(folder, "restore copy", 1).await.stderr,
            &["pg_restore"],
        );
        load(folder, database).await;
        json(folder, "restore", 0).await
    } else {
        json(folder, "restore copy", 0).await
    }
}

async fn event_ids(server: &Server) -> BTreeSet<String> {
    server
        .events()
        .await
        .iter()
        .map(|event| text(event, "id").into())
        .collect()
}

pub(super) fn files_beside(database: &TestDatabase) -> BTreeSet<String> {
    let files = std::fs::read_dir(std::path::Path::new(database.url()).parent().unwrap()).unwrap();
    files
        .map(|file| file.unwrap().file_name().into_string().unwrap())
        .collect()
}

on_both_engines!(
    async fn p11_after_a_restore_nothing_is_sent_again_or_renamed_and_reconcile_catches_up(
        database: &TestDatabase,
    ) {
        let mut shop = Shop::open(database).await;
        let (queued, queued_order) = shop.paid("refund-queued-in-the-backup").await;
        let (later, later_order) = shop.paid("refund-after-the-backup").await;
        let refund = async |shop: &Shop, id: &str| {
            Reply::to(shop.operation(id, "refunds", "key", json!({ "amount": "300" }))).await
        };
        shop.server.kill().await;
        shop.server = Server::start(shop.folder.command(&["serve", "--no-worker"])).await;
        assert_eq!(refund(&shop, &queued).await.json(202)["status"], "pending");
        back_up(&shop.folder, database).await;

        shop.restart().await;
        refund(&shop, &later).await;
        for id in [&queued, &later] {
            shop.until_status(id, "partially_refunded").await;
        }
        let ids = event_ids(&shop.server).await;
        let cursor = shop.server.get("/v1/events").await.json(200)["next_cursor"].take();
        shop.server.kill().await;

        assert_eq!(
            restore(&shop.folder, database).await["unknown_operations"],
            1
        );
        let before = json(&shop.folder, "payments list", 0).await;
        assert_eq!(column(&before["data"], "status"), ["paid"; 2]);
        assert_eq!(
            column(
                &json(&shop.folder, "reconcile", 0).await["differences"],
                "kind"
            ),
            ["mended"; 2]
        );

        shop.server = shop.folder.serve().await;
        assert_eq!(event_ids(&shop.server).await, ids);
        shop.server
            .get(&format!("/v1/events?cursor={}", cursor.as_str().unwrap()))
            .await
            .problem(409, "stale_cursor");
        // The shop repeats both requests, as it may after any outage.
        assert_eq!(
            refund(&shop, &queued).await.json(200)["status"],
            "succeeded"
        );
        refund(&shop, &later).await;
        shop.until(&later, "a review of the repeat", |payment| {
            !payment["review"].is_null()
        })
        .await;
        for order in [queued_order, later_order] {
            assert_eq!(
                shop.gateway
                    .order(&order)
                    .unwrap()
                    .calls_to(Endpoint::Refund)
                    .len(),
                1
            );
        }
    }

    async fn a_restore_revives_no_session_and_no_captcha(database: &TestDatabase) {
        let shop = Shop::open_with(database, &OPERATORS).await;
        let tab = Tab::of(&shop.server, FULL).await;
        let customer = Customer::of_new(&shop, json!({})).await;
        let (challenge, answer) = {
            let answers = Answers::open(database).await;
            let solved = answers.solve(&customer).await;
            answers.0.close().await;
            solved
        };
        back_up(&shop.folder, database).await;
        let stolen = tab.on(&shop.server);
        assert!(stolen.is_logged_in().await);
        tab.submit("/logout", &[]).await;
        assert_eq!(customer.submit(&challenge, &answer).await.status, 303);

        shop.server.kill().await;
        restore(&shop.folder, database).await;
        let restored = shop.folder.serve().await;
        assert!(!stolen.on(&restored).is_logged_in().await);
        let customer = customer.at(&restored);
        eventually("the end of the recovery", || async {
            customer.get("").await.status == 200
        })
        .await;
        assert_eq!(customer.submit(&challenge, &answer).await.status, 422);
    }

    async fn a_database_from_a_newer_release_is_refused_untouched(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        shop.create("order-1").await;
        shop.server.kill().await;
        let write = async |sql: String| {
            let opened = open_tables(database.url()).await;
            opened.query(sql).execute().await.unwrap();
            opened.close().await;
        };
        let content = async || content(&shop.folder, database).await;
        // The inbox's table goes last: with it, this test cannot open the database either.
        for table in ["server_migrations", "pay_migrations", "inbox_migrations"] {
            write(format!("INSERT INTO {table} VALUES (999, 0)")).await;
            let before = content().await;
            for line in ["serve", "reconcile", "restore", "check"] {
                let ran = run(&shop.folder, line, 1).await;
                let said = ran.stdout + &ran.stderr;
                assert_says(&said, &["a newer release", table]);
                if line == "check" {
                    assert_says(&said, &["Run the release that last served it"]);
                }
            }
            assert!(content().await == before, "{table}");
            if table != "inbox_migrations" {
                write(format!("DELETE FROM {table} WHERE version = 999")).await;
            }
        }
    }
);

#[tokio::test]
async fn a_backup_taken_under_writes_has_all_that_was_acknowledged_before_it() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let first = shop.create("first").await;
    let writing = async {
        for number in 0.. {
            shop.create(&format!("order-{number}")).await;
        }
    };
    tokio::select! {
        () = writing => {}
        () = back_up(&shop.folder, &database) => {}
    }
    assert_says(
        &run(&shop.folder, "backup copy", 1).await.stderr,
        &["exists already"],
    );
    assert_says(
        &run(&shop.folder, "backup absent/copy", 1).await.stderr,
        &["absent/copy"],
    );
    let last = shop.create("last").await;
    for line in ["restore copy", "restore"] {
        assert_says(&run(&shop.folder, line, 1).await.stderr, &["in use"]);
    }
    shop.server.kill().await;

    let kept = restore(&shop.folder, &database).await["previous_database"].take();
    run(&shop.folder, &format!("payments show {first}"), 0).await;
    run(&shop.folder, &format!("payments show {last}"), 1).await;
    run(
        &shop.folder,
        &format!("restore {}", kept.as_str().unwrap()),
        0,
    )
    .await;
    run(&shop.folder, &format!("payments show {last}"), 0).await;
}

#[tokio::test]
async fn what_is_not_a_sound_backup_replaces_nothing() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    shop.create("order-1").await;
    back_up(&shop.folder, &database).await;
    shop.server
        .process
        .end(nix::sys::signal::Signal::SIGTERM)
        .await;
    let files = files_beside(&database);
    let sound = std::fs::read(shop.folder.path().join("copy")).unwrap();
    let mut damaged = sound.clone();
    damaged[sound.len() - 4096..].fill(0xff);
    for content in [
        &b""[..],
        b"id,reference\r\n",
        &sound[..sound.len() / 2],
        &damaged,
    ] {
        shop.folder.write("bad", content);
        assert_says(
            &run(&shop.folder, "restore bad", 1).await.stderr,
            &["nothing has changed"],
        );
    }
    run(&shop.folder, "restore absent", 1).await;
    assert_eq!(files_beside(&database), files);
    run(&shop.folder, "payments show order-1", 0).await;

    std::fs::write(database.url(), "ruined").unwrap();
    restore(&shop.folder, &database).await;
    run(&shop.folder, "payments show order-1", 0).await;
}
