use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};
use tokio::io::AsyncReadExt;

use super::{FEES, WITH_ERRORS, listed, long_sheet, rows_in, send, until_done};
use crate::harness::{API_KEY, Shop, open_tables, text};

#[tokio::test]
async fn a_sheet_is_tried_then_imported_and_then_changes_nothing() {
    let database = TestDatabase::sqlite();
    let Shop { server, .. } = &Shop::open(&database).await;
    let tried = send(
        server,
        "dry_run=true&amount_column=Cantine&email_column=",
        FEES,
    )
    .await;
    let tried = tried.json(200);
    assert_eq!(
        (&tried["created"], &tried["total"]),
        (&json!(2), &json!("900.00"))
    );
    let columns = json!({ "reference": "A", "name": "B", "amount": "F", "due_on": "E" });
    assert_eq!(
        (&tried["columns"], &tried["ignored_rows"]),
        (&columns, &json!([6]))
    );
    assert!(listed(server).await.is_empty());

    let begun = send(server, "name=First+term", FEES).await.json(202);
    let import = until_done(server, text(&begun["import"], "id")).await;
    assert_eq!(
        (&import["name"], &import["created"]),
        (&json!("First term"), &json!(2))
    );
    let again = send(server, "", FEES).await.json(200);
    assert_eq!(
        (&again["created"], &again["unchanged"]),
        (&json!(0), &json!(2))
    );
    assert_eq!(listed(server).await, [import]);
}

#[tokio::test]
async fn what_cannot_be_imported_is_refused_with_its_cause_and_is_not_kept() {
    let database = TestDatabase::sqlite();
    let Shop { server, .. } = &Shop::open(&database).await;
    let problem = send(server, "", WITH_ERRORS)
        .await
        .problem(422, "invalid_sheet");
    let rows = problem["errors"].as_array().unwrap().iter();
    assert_eq!(Vec::from_iter(rows.map(|it| &it["row"])), [3, 4]);
    let tried = send(server, "dry_run=true", WITH_ERRORS).await.json(200);
    assert_eq!(
        (&tried["errors"], &tried["created"]),
        (&problem["errors"], &json!(0))
    );
    for file in ["", "%PDF-1.7\n\0\0\0"] {
        send(server, "", file).await.problem(422, "invalid_sheet");
    }
    for query in [
        "amount_column=Z",
        "due_on=1999-01-01",
        "name=a%0Ab",
        "dry_run=maybe",
    ] {
        send(server, query, FEES)
            .await
            .problem(422, "invalid_field");
    }

    // The answer does not wait for the body.
    let head = format!(
        "POST /v1/imports HTTP/1.1\r\nhost: satim\r\nauthorization: Bearer {API_KEY}\r\ncontent-length: 20971521\r\n\r\n"
    );
    let mut status = [0; 12];
    server
        .connect(&head)
        .await
        .read_exact(&mut status)
        .await
        .unwrap();
    assert_eq!(&status, b"HTTP/1.1 413");

    let tables = open_tables(database.url()).await;
    for table in ["billing_upload_pieces", "billing_imports", "billing_bills"] {
        assert_eq!(rows_in(&tables, table).await, 0, "{table}");
    }
}

on_both_engines!(
    async fn an_import_goes_on_by_itself_after_a_kill(database: &TestDatabase) {
        let mut shop = Shop::open_with(database, "jobs.lease = '2s'").await;
        let tables = open_tables(database.url()).await;
        let begun = send(&shop.server, "", &long_sheet(4000)).await.json(202);
        eventually("the first bills", || async {
            rows_in(&tables, "billing_bills").await > 0
        })
        .await;
        shop.restart().await;

        let import = until_done(&shop.server, text(&begun["import"], "id")).await;
        assert_eq!(
            (&import["created"], &import["unchanged"]),
            (&json!(4000), &json!(0))
        );
        assert_eq!(rows_in(&tables, "billing_bills").await, 4000);
        assert_eq!(rows_in(&tables, "pay_customers").await, 4000);
        eventually("the file's deletion", || async {
            rows_in(&tables, "billing_upload_pieces").await == 0
        })
        .await;
    }
);
