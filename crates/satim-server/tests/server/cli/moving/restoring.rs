//! M9: one backup and one restore cover every merchant.

use satim_simulator::{Endpoint, Fault};
use serde_json::Value;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::{Till, add, assert_says, column, json, refunds_sent, run, status_of, without_worker};
use crate::cli::backups::{back_up, files_beside, restore};
use crate::harness::{Agency, Folder, open_tables, text};

on_both_engines!(
    async fn m9_one_restore_marks_every_merchant_even_one_that_cannot_be_opened(
        database: &TestDatabase,
    ) {
        let mut agency = Agency::open(database).await;
        let mut shops = Vec::new();
        for name in ["books", "broken"] {
            let key = add(&agency, name, "").await;
            let (id, order) = Till::at(&agency.server, &key)
                .paid(&agency.gateway, "order-1")
                .await;
            shops.push((key, id, order));
        }
        // No instance opens this one before the backup.
        agency.add("idle", super::QUICK).await;
        agency.server.kill().await;
        agency.server = without_worker(&agency.folder).await;
        let mut cursors = Vec::new();
        for (key, id, _) in &shops {
            let till = Till::at(&agency.server, key);
            till.queue_refund(id).await;
            cursors.push(text(&till.get("events").await.json(200), "next_cursor").to_owned());
        }
        agency.server.kill().await;
        let tables = open_tables(database.url()).await;
        let damage = tables.query("UPDATE server_secrets SET sealed = $1 WHERE app = 'broken'");
        damage.bind(vec![0_u8; 40]).execute().await.unwrap();
        tables.close().await;
        back_up(&agency.folder, database).await;

        agency.server = agency.folder.serve().await;
        let (later, _) = Till::at(&agency.server, &shops[0].0)
            .paid(&agency.gateway, "since-the-backup")
            .await;
        Till::at(&agency.server, &shops[0].0)
            .until(&shops[0].1, |it| it["amount_refunded"] == "300.00")
            .await;
        agency.server.kill().await;

        let report = restore(&agency.folder, database).await;
        let merchants = &report["merchants"];
        assert_eq!(column(merchants, "name"), ["books", "broken", "idle"]);
        assert_eq!(
            (
                &report["unknown_operations"],
                &merchants[0]["unknown_operations"]
            ),
            (&json!(1), &json!(1))
        );
        assert_eq!(
            merchants[0]["recovery"]["orders_found"],
            u64::from(!database.is_postgres())
        );
        assert_says(text(&merchants[1], "error"), &["damaged"]);
        assert!(
            merchants[2]["recovery"].is_object() && merchants[2]["recovery"]["obstacle"].is_null()
        );
        let searches = json(&agency.folder, "recovery", 0).await;
        assert_eq!(
            column(&searches["merchants"], "name"),
            ["books", "broken", "idle"]
        );

        agency.add("broken", super::QUICK).await;
        agency.server = agency.folder.serve().await;
        for ((key, id, _), cursor) in shops.iter().zip(cursors) {
            let till = Till::at(&agency.server, key);
            till.get(&format!("events?cursor={cursor}"))
                .await
                .problem(409, "stale_cursor");
            till.until(id, |it| {
                it["operations"][0]["status"] == "succeeded" || it["review"].is_object()
            })
            .await;
        }
        let sent = Vec::from_iter(shops.iter().map(|it| refunds_sent(&agency.gateway, &it.2)));
        assert_eq!(sent, [1, 0]);
        eventually("the end of every search", || async {
            json(&agency.folder, "recovery", 0).await["merchants"] == json!([])
        })
        .await;
        let rebuilt = Till::at(&agency.server, &shops[0].0)
            .until(&later, |it| it["review"].is_object())
            .await;
        assert_eq!(rebuilt["review"]["reason"], "recovered_order");
        assert_eq!(
            Till::at(&agency.server, &shops[1].0)
                .get(&format!("payments/{later}"))
                .await
                .status,
            404
        );
    }

    async fn a_person_learns_which_merchant_needs_one_and_what_a_restore_may_have_undone(
        database: &TestDatabase,
    ) {
        let mut agency = Agency::open(database).await;
        agency.add("books", super::QUICK).await;
        agency.server.kill().await;
        back_up(&agency.folder, database).await;
        assert_says(
            &run(&agency.folder, "restore", 0).await.stdout,
            &["1 stored merchant", "A key that was revoked works again"],
        );

        agency
            .gateway
            .fault_until_cleared(Endpoint::StatusExtended, Fault::Http(403));
        agency.server = agency.folder.serve().await;
        eventually("a search that needs a person", || async {
            let said = run(&agency.folder, "recovery", 0).await.stdout;
            said.contains("satim recovery --merchant books")
        })
        .await;
        let said = run(&agency.folder, "recovery --merchant books", 0)
            .await
            .stdout;
        assert_says(&said, &["A person is needed", "Add `--merchant books`"]);
    }
);

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn m9_a_restore_gives_no_access_back_and_names_the_merchants_that_it_lacks() {
    let database = TestDatabase::sqlite();
    let mut agency = Agency::open(&database).await;
    let key = add(&agency, "books", "").await;
    agency.add("gone", "").await;
    let tables = open_tables(database.url()).await;
    for person in [
        "INSERT INTO server_operators (app, environment, id, email, password_hash, created_at) VALUES ($1, $2, 'opr_1', 'a@example.dz', 'x', 0)",
        "INSERT INTO server_roles (app, environment, operator, merchant, role) VALUES ($1, $2, 'opr_1', 'books', 'owner')",
    ] {
        tables.scoped(person).execute().await.unwrap();
    }
    tables.close().await;
    back_up(&agency.folder, &database).await;

    let id = json(&agency.folder, "keys list --merchant books", 0).await["data"][0]["id"].take();
    for line in [
        &format!("keys revoke {} --merchant books", id.as_str().unwrap()),
        "operators remove a@example.dz",
        "merchants suspend books",
        "merchants remove gone",
    ] {
        run(&agency.folder, line, 0).await;
    }
    agency.add("books", "shop.name = 'Renamed'").await;
    let late = add(&agency, "late", "").await;
    let (paid, _) = Till::at(&agency.server, &late)
        .paid(&agency.gateway, "order-1")
        .await;
    agency.server.kill().await;

    // A backup is refused, with nothing changed, without its key or under another app's name.
    agency
        .folder
        .command(&["merchants", "list"])
        .output()
        .await
        .unwrap();
    let before = (
        files_beside(&database),
        std::fs::read(database.url()).unwrap(),
    );
    let backup = agency.folder.path().join("copy").display().to_string();
    for (settings, cause) in [
        ("", "no encryption_keys"),
        (
            "encryption_keys = ['c2F0aW0tdGVzdC1lbmNyeXB0aW9uLWtleS0wMDAwMDI=']",
            "lacks the key",
        ),
        (
            "app = 'other'",
            "the data of the app \"shop\" (test), and none",
        ),
        ("app = 'books'", "is a merchant of the service"),
    ] {
        let ran = run(
            &Folder::new(&database).with(settings),
            &format!("restore {backup}"),
            1,
        )
        .await;
        assert_says(&ran.stderr, &["nothing has changed", cause]);
    }
    assert!(
        before
            == (
                files_beside(&database),
                std::fs::read(database.url()).unwrap()
            )
    );

    let report = restore(&agency.folder, &database).await;
    assert_eq!(report["missing_merchants"], json!(["late"]));
    assert_says(
        &report["warnings"].to_string(),
        &[
            "stays revoked",
            "a@example.dz lost the role owner",
            "gone was removed",
            "merchant.changed (books",
        ],
    );
    for name in ["books", "gone"] {
        assert_eq!(status_of(&agency.folder, name).await.unwrap(), "suspended");
    }
    assert!(
        !run(&agency.folder, "operators list", 0)
            .await
            .stdout
            .contains("a@example.dz")
    );

    // As the report says to.
    let kept = Folder::new(&database)
        .with_encryption_key()
        .with(&format!("database = {}", report["previous_database"]));
    let file = super::export(&kept, "late").await;
    run(&agency.folder, &format!("merchants import {file}"), 0).await;
    agency.server = agency.folder.serve().await;
    assert_eq!(
        Till::at(&agency.server, &key).get("payments").await.status,
        401
    );
    let back: Value = Till::at(&agency.server, &late)
        .get(&format!("payments/{paid}"))
        .await
        .json(200);
    assert_eq!(back["status"], "paid");
}
