//! What an export writes, and what an import refuses.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use hmac::{Hmac, KeyInit, Mac};
use serde_json::Value;
use sha2::Sha256;
use testkit::{TestDatabase, on_both_engines};

use super::{Till, add, another_service, assert_says, export, json, run, status_of, tables_with};
use crate::harness::{Agency, Folder, open_tables};

/// As somebody who has the key could change it.
fn signed_again(file: &str, edit: impl Fn(&mut Vec<Value>)) -> String {
    let content = fs::read_to_string(file).unwrap();
    let mut lines: Vec<Value> = content.lines().map(|it| it.parse().unwrap()).collect();
    let mut end = lines.pop().unwrap();
    edit(&mut lines);
    let body = String::from_iter(lines.iter().map(|it| format!("{it}\n")));
    let key = BASE64_STANDARD.decode(fs::read_to_string(format!("{file}.key")).unwrap().trim());
    let mac = Hmac::<Sha256>::new_from_slice(&[b"satim export|".to_vec(), key.unwrap()].concat());
    end["end"]["digest"] =
        hex::encode(mac.unwrap().chain_update(&body).finalize().into_bytes()).into();
    format!("{body}{end}\n")
}

fn row<'a>(lines: &'a mut [Value], table: &str) -> &'a mut Value {
    let line = lines.iter_mut().find(|it| it["row"]["table"] == table);
    &mut line.unwrap()["row"]
}

#[tokio::test]
async fn an_export_is_private_overwrites_nothing_and_leaves_no_half_file() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    let folder = &agency.folder;
    agency.add("books", "").await;
    for line in [
        "books a",
        "--merchant books b",
        "books --output c",
        "--merchant books --output d",
    ] {
        let written = json(folder, &format!("merchants export {line}"), 0).await;
        for file in ["file", "key_file"] {
            let file = fs::metadata(folder.path().join(written[file].as_str().unwrap()));
            assert_eq!(file.unwrap().permissions().mode() & 0o777, 0o600);
        }
    }
    folder.write("e.key", "mine");
    let files = || fs::read_dir(folder.path()).unwrap().count();
    let (before, first) = (files(), fs::read(folder.path().join("a")).unwrap());
    // The job is met late, when much of the file has been written.
    let tables = open_tables(database.url()).await;
    let broken = "INSERT INTO inbox_jobs (app, environment, kind, event, priority, run_at, created_at, finished_at)
                  VALUES ('books', 'test', 'webhook:shop', 999, 0, 0, 0, 9e15)";
    tables.query(broken).execute().await.unwrap();
    for (line, cause) in [
        ("books a", "a exists already"),
        ("books e", "e.key exists already"),
        ("books nowhere/f", "cannot write"),
        ("nobody f", "no merchant named"),
        ("books", "name the merchant and the file"),
        ("shop f", "no [gateway]"),
        ("books f", "has lost its event"),
    ] {
        assert_says(
            &run(folder, &format!("merchants export {line}"), 1)
                .await
                .stderr,
            &[cause],
        );
    }
    assert_eq!(
        (files(), fs::read(folder.path().join("a")).unwrap()),
        (before, first)
    );
}

on_both_engines!(
    async fn a_file_that_cannot_be_trusted_is_refused_and_leaves_nothing(database: &TestDatabase) {
        let source = TestDatabase::sqlite();
        let old = Agency::open(&source).await;
        let key = add(&old, "books", "").await;
        Till::at(&old.server, &key)
            .paid(&old.gateway, "order-1")
            .await;
        let file = export(&old.folder, "books").await;
        let whole = fs::read_to_string(&file).unwrap();

        let new = another_service(database);
        let server = new.serve().await;
        new.apply("resident", &old.gateway, "").await;
        let resident = super::new_key(&new, "resident").await;
        let theirs = Till::at(&server, &resident).create("order-1").await;
        let theirs = Till::at(&server, &resident)
            .get(&format!("payments/{theirs}"))
            .await
            .json(200);
        let token = theirs["checkout_url"]
            .as_str()
            .unwrap()
            .rsplit('/')
            .next()
            .unwrap();

        let set = |table: &str, column: &str, value: Value| {
            signed_again(&file, |lines| {
                row(lines, table)["cells"][column] = value.clone()
            })
        };
        let before_the_end = whole.trim_end().rfind('\n').unwrap() + 1;
        for (content, cause) in [
            (String::new(), "not a file that"),
            (whole[..before_the_end].into(), "cut short"),
            (whole[..whole.len() - 9].into(), "cut short"),
            (whole.replace("150000", "150001"), "digest does not match"),
            (whole.repeat(2), "digest does not match"),
            (
                whole.replacen(r#""version":1"#, r#""version":2"#, 1),
                "newer release",
            ),
            (
                whole.replacen(r#""test""#, r#""live""#, 1),
                "environment \"live\"",
            ),
            (
                whole.replacen(r#""books""#, r#""other""#, 1),
                "header was changed",
            ),
            (
                whole[..before_the_end].to_owned() + &"x".repeat(9 << 20),
                "MAX_LINE_BYTES",
            ),
            (
                signed_again(&file, |it| {
                    row(it, "pay_history")["table"] = "server_roles".into()
                }),
                "unknown table",
            ),
            (
                signed_again(&file, |it| {
                    row(it, "pay_history")["table"] = "server_secrets".into()
                }),
                "no row of that table",
            ),
            (
                set("pay_payments", "app", json!("resident")),
                "does not have the columns",
            ),
            (set("pay_payments", "amount", json!("1500")), "its amount"),
            (
                set("pay_attempts", "form_url", json!("javascript:void(0)")),
                "its form_url",
            ),
            (
                set("pay_payments", "checkout_token", json!(token)),
                "a payment of \"resident\"",
            ),
            (
                set("pay_attempts", "payment_id", theirs["id"].clone()),
                "pay_attempts cannot be stored",
            ),
        ] {
            new.write("bad", content);
            let ran = run(
                &new,
                &format!("merchants import bad --key-file {file}.key"),
                1,
            )
            .await;
            assert_says(&ran.stderr, &["bad was not imported", cause]);
        }

        new.write("good", &whole);
        run(&old.folder, "merchants export books second", 0).await;
        let other_key = old.folder.path().join("second.key");
        for (line, cause) in [
            ("good".to_owned(), "--key-file"),
            (
                format!("good --key-file {}", other_key.display()),
                "key of another export",
            ),
            (format!(".. {file}"), "must begin with a letter"),
            ("missing".into(), "no such file"),
        ] {
            assert_says(
                &run(&new, &format!("merchants import {line}"), 1)
                    .await
                    .stderr,
                &[cause],
            );
        }
        let import = format!("merchants import {file}");
        for (folder, cause) in [
            (
                another_service(database).with("allow_private_urls = false"),
                "gateway.base_url",
            ),
            (
                Folder::new(database).with("app = 'keyless'"),
                "no encryption_keys",
            ),
        ] {
            assert_says(&run(&folder, &import, 1).await.stderr, &[cause]);
        }
        assert_eq!(tables_with(database, "books").await, [""; 0]);

        run(&new, &import, 0).await;
        assert_says(&run(&new, &import, 1).await.stderr, &["replaces nothing"]);
        let sharing = Folder::new(database).with_encryption_key();
        assert_says(
            &run(&sharing, &import, 1).await.stderr,
            &["another service"],
        );
        assert_eq!(status_of(&new, "books").await.unwrap(), "active");
    }
);

#[tokio::test]
async fn a_copy_cannot_take_the_address_of_a_link_or_of_a_bill() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    let bill = json!({ "reference": "0012", "amount": "500", "customer": { "name": "Parent" } });
    for (name, path, body, cause) in [
        (
            "club",
            "links",
            json!({ "title": "Don" }),
            "a permanent link of \"club\"",
        ),
        ("school", "bills", bill, "a bill of \"school\""),
    ] {
        let key = add(&agency, name, "").await;
        let till = Till::at(&agency.server, &key);
        till.until_served().await;
        till.post(path, body).await.json(201);
        let import = format!(
            "merchants import another {}",
            export(&agency.folder, name).await
        );
        assert_says(&run(&agency.folder, &import, 1).await.stderr, &[cause]);
    }
}
