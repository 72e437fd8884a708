//! `satim payments`, beside a running service.

use std::process::Stdio;

use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::{assert_says, column, json, run};
use crate::harness::{Folder, Shop, text};

on_both_engines!(
    async fn payments_are_listed_by_page_and_by_filter(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        assert_says(
            &run(&shop.folder, "payments list", 0).await.stdout,
            &["No payment"],
        );
        shop.paid("first").await;
        shop.create("second").await;
        let list =
            async |options: &str| json(&shop.folder, &format!("payments list {options}"), 0).await;

        let page = list("--limit 1").await;
        assert_eq!(column(&page["data"], "reference"), ["second"]);
        let cursor = format!("--cursor {}", text(&page, "next_cursor"));
        assert_says(
            &run(&shop.folder, "payments list --limit 1", 0).await.stdout,
            &["second", "1500.00 DZD", &cursor],
        );
        for (options, references) in [
            (cursor.as_str(), vec!["first"]),
            ("--status paid", vec!["first"]),
            ("--reference second", vec!["second"]),
            ("--review", vec![]),
            ("--from 2020-01-01", vec!["second", "first"]),
            ("--to 2020-01-01", vec![]),
        ] {
            assert_eq!(
                column(&list(options).await["data"], "reference"),
                references,
                "{options}"
            );
        }
        assert_says(
            &run(&shop.folder, "payments list --limit 101", 1)
                .await
                .stderr,
            &["1 to 100"],
        );
        assert_says(
            &run(
                &shop.folder,
                "payments list --from 2027-01-02 --to 2027-01-01",
                1,
            )
            .await
            .stderr,
            &["before"],
        );
    }

    async fn a_payment_is_shown_by_any_of_its_names(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.paid("order-1").await;
        let number = shop.gateway.order(&order).unwrap().order_number;
        for name in [&id, "order-1", &order, &number] {
            let mut shown = json(&shop.folder, &format!("payments show {name}"), 0).await;
            assert!(column(&shown["timeline"].take(), "state").contains(&"payment.paid"));
            assert_eq!(
                [text(&shown, "id"), text(&shown, "amount_captured")],
                [&id, "1500.00"]
            );
        }
        assert_says(
            &run(&shop.folder, "payments show order-1", 0).await.stdout,
            &[&order, &number, "payment.paid"],
        );
        assert_says(
            &run(&shop.folder, "payments show order-2", 1).await.stderr,
            &["no payment", "order-2"],
        );

        let cancelled = shop.create("twice").await;
        shop.server
            .post(&format!("/v1/payments/{cancelled}/cancel"), json!({}))
            .await
            .json(200);
        let open = shop.create("twice").await;
        assert_says(
            &run(&shop.folder, "payments show twice", 1).await.stderr,
            &[&cancelled, &open],
        );
    }

    async fn an_export_has_every_page_and_text_stays_text(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        shop.create_with(
            json!({ "reference": "=1+1", "amount": "1500", "description": "كتاب, \"été\"" }),
        )
        .await;
        for number in 0..110 {
            shop.create(&format!("order-{number}")).await;
        }
        let csv = run(&shop.folder, "payments export", 0).await.stdout;
        assert!(csv.starts_with("\u{feff}id,reference,"));
        assert_eq!(csv.lines().count(), 112);
        assert_says(
            csv.lines().last().unwrap(),
            &[",'=1+1,open,1500.00,", r#","كتاب, ""été""","#],
        );

        let to_file = "payments export --reference order-7 --semicolon --output one.csv";
        run(&shop.folder, to_file, 0).await;
        assert_says(
            &run(&shop.folder, to_file, 1).await.stderr,
            &["one.csv", "exists"],
        );
        let file = std::fs::read_to_string(shop.folder.path().join("one.csv")).unwrap();
        assert_eq!(file.lines().count(), 2);
        assert_says(&file, &[";order-7;open;1500,00;"]);

        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut unread = shop.folder.command(&["payments", "export"]);
        let ended = unread
            .stdout(writer)
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
            .wait_with_output()
            .await
            .unwrap();
        assert_eq!(String::from_utf8_lossy(&ended.stderr), "");
    }
);

#[tokio::test]
async fn a_wrong_path_does_not_pass_for_an_empty_database() {
    let folder = Folder::empty().with("environment = 'test'");
    for line in [
        "payments list",
        "jobs list",
        "reconcile",
        "backup copy.db",
        "restore",
    ] {
        assert_says(
            &run(&folder, line, 1).await.stderr,
            &["no database at satim.db"],
        );
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 1);
}
