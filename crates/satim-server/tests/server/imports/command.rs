use nix::sys::signal::Signal;
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::{FEES, WITH_ERRORS, listed, long_sheet, rows_in};
use crate::harness::{Process, Shop, open_tables};

#[tokio::test]
async fn the_command_counts_what_it_creates_and_fails_on_any_error() {
    let database = TestDatabase::sqlite();
    let Shop { folder, server, .. } = &Shop::open(&database).await;
    folder.write("fees.csv", FEES);
    folder.write("wrong.csv", WITH_ERRORS);
    let import = async |words: &[&str]| folder.run(&[&["bills", "import"], words].concat()).await;
    let counts = async |words: &[&str]| {
        let ran = import(&[words, &["--json"]].concat()).await;
        json!([ran.code, ran.json()["created"], ran.json()["unchanged"]])
    };

    assert_eq!(counts(&["wrong.csv"]).await, json!([1, 0, 0]));
    let error = &import(&["wrong.csv", "--json"]).await.json()["errors"][0];
    assert_eq!(
        (&error["row"], &error["column"]),
        (&json!(3), &json!("amount"))
    );
    folder.write("scan.pdf", "%PDF-1.7\n");
    assert_eq!(counts(&["scan.pdf"]).await, json!([1, 0, 0]));
    let error = &import(&["scan.pdf", "--json"]).await.json()["errors"][0];
    assert!(error["row"].is_null() && error["detail"].to_string().contains("PDF"));
    assert_eq!(counts(&["fees.csv", "--dry-run"]).await, json!([0, 2, 0]));
    let other = import(&["fees.csv", "--dry-run", "--column", "amount=F"]).await;
    assert!(
        other.stdout.contains("2 bills, for 900.00 DZD"),
        "{other:?}"
    );
    assert!(listed(server).await.is_empty());

    assert_eq!(counts(&["fees.csv"]).await, json!([0, 2, 0]));
    assert_eq!(counts(&["fees.csv"]).await, json!([0, 0, 2]));
    assert_eq!(listed(server).await.len(), 1);
    let missing = import(&["none.csv"]).await;
    assert!(
        missing.code == 1 && missing.stderr.contains("none.csv"),
        "{missing:?}"
    );
}

#[tokio::test]
async fn a_killed_command_finishes_the_same_import_when_it_is_run_again() {
    let database = TestDatabase::sqlite();
    let Shop { folder, server, .. } = &Shop::open(&database).await;
    let tables = open_tables(database.url()).await;
    folder.write("long.csv", long_sheet(3000));
    let words = ["bills", "import", "long.csv", "--json"];
    let first = Process::start(folder.command(&words));
    eventually("the first bills", || async {
        rows_in(&tables, "billing_bills").await > 0
    })
    .await;
    first.end(Signal::SIGKILL).await;
    let before = rows_in(&tables, "billing_bills").await;

    let second = folder.run(&words).await.json();
    assert_eq!(
        (&second["created"], &second["unchanged"]),
        (&json!(3000 - before), &json!(before))
    );
    let imports = listed(server).await;
    assert_eq!((imports.len(), &imports[0]["created"]), (1, &json!(3000)));
    assert_eq!(rows_in(&tables, "billing_bills").await, 3000);
}

on_both_engines!(
    async fn two_commands_at_once_share_the_work_and_each_counts_its_own(database: &TestDatabase) {
        let Shop { folder, .. } = &Shop::open(database).await;
        folder.write("long.csv", long_sheet(1000));
        let import = || folder.run(&["bills", "import", "long.csv", "--json"]);
        let reports = <[_; 2]>::from(tokio::join!(import(), import())).map(|it| it.json());
        let sum = |count: &str| {
            reports
                .iter()
                .flat_map(|it| it[count].as_u64())
                .sum::<u64>()
        };
        assert_eq!((sum("created"), sum("unchanged")), (1000, 1000));
        let tables = open_tables(database.url()).await;
        assert_eq!(rows_in(&tables, "billing_bills").await, 1000);
    }
);
