use rust_xlsxwriter::{ExcelDateTime, Format, Workbook};
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::{Made, add_to_journal, import, leftovers};
use crate::cli::{assert_says, run};
use crate::harness::{Reply, Shop, open_tables, text};

const BY_CODE: &str = "date,approval_code,amount,commission\n";

on_both_engines!(
    async fn k3_the_bank_and_the_console_each_match_real_payments_and_change_none(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let ((first, order), (second, _)) = (shop.paid("a").await, shop.paid("b").await);
        Reply::to(shop.operation(&first, "refunds", "r", json!({ "amount": "200" }))).await;
        let before = (
            shop.until_status(&first, "partially_refunded").await,
            shop.payment(&second).await,
        );
        let number = text(&before.0["attempts"][0], "order_number");

        // Whatever its date says, a row finds the order that it names.
        let export = format!(
            "Order ID,Date,Status,Amount,Refunded amount\n{order},2025-01-05,REFUNDED,1500,200\nx,2025-01-05,DECLINED,9,0"
        );
        let console = import(&shop.folder, "console.csv", export).await;
        assert_eq!(
            (&console["matched"], &console["statement"]["source"]),
            (&json!(1), &json!("console"))
        );
        assert_eq!(leftovers(&console), (vec![], vec!["1500.00"]));

        let day = text(&before.0, "paid_at");
        let bank = format!(
            "date,order_number,approval_code,amount,commission\n{day},{number},,1500.00,22.50"
        );
        let bank = import(&shop.folder, "bank.csv", bank).await;
        assert_eq!(
            (&bank["matched"], text(&bank, "commission")),
            (&json!(1), "22.50")
        );
        assert_eq!(leftovers(&bank), (vec![], vec!["1500.00", "-200.00"]));
        assert_eq!(bank["unmatched_movements"][0]["payment"], second);
        assert_eq!(
            (shop.payment(&first).await, shop.payment(&second).await),
            before
        );
    }

    async fn a_months_statement_answers_for_its_first_and_last_days(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let movements = [(1, 100), (4, 200), (27, 300), (31, 400)];
        let movements = movements.map(|(day, it)| Made::on(day, it, day as u32));
        add_to_journal(&open_tables(database.url()).await, &movements).await;
        let file = "date,amount\n2025-01-04,200\n2025-01-27,300";
        let result = import(&shop.folder, "january.csv", file).await;
        assert_eq!(leftovers(&result), (vec![], vec!["100.00", "400.00"]));
    }

    async fn overlapping_statements_count_nothing_twice_and_a_wrong_one_is_removed(
        database: &TestDatabase,
    ) {
        let (shop, tables) = (
            Shop::open(database).await,
            open_tables(database.url()).await,
        );
        let folder = &shop.folder;
        add_to_journal(
            &tables,
            &[
                Made::on(5, 1500, 1),
                Made::on(6, 900, 2),
                Made::on(6, 700, 3),
            ],
        )
        .await;
        let early = format!(
            "{BY_CODE}2025-01-05,000007,1500,30\n2025-01-06,000014,900,18\n2025-01-06,000028,400,8"
        );
        let first = import(folder, "early.csv", &early).await;
        assert_eq!(
            leftovers(&first),
            (vec![(4, "not_in_books")], vec!["700.00"])
        );

        // A spreadsheet has dropped the codes' zeros.
        let mut workbook = Workbook::new();
        let sheet = workbook.add_worksheet();
        sheet
            .write_row(
                2,
                0,
                [
                    "Date opération",
                    "Code d'autorisation",
                    "Montant",
                    "Commission",
                ],
            )
            .unwrap();
        for (row, (day, cells)) in (3..).zip([(6, [14, 900, 18]), (9, [21, 700, 14])]) {
            let (day, format) = (
                ExcelDateTime::from_ymd(2025, 1, day).unwrap(),
                Format::new().set_num_format("dd/mm/yyyy"),
            );
            sheet
                .write_datetime_with_format(row, 0, day, &format)
                .unwrap();
            sheet.write_row(row, 1, cells).unwrap();
        }
        let late = import(folder, "late.xlsx", workbook.save_to_buffer().unwrap()).await;
        assert_eq!(
            (&late["matched"], text(&late, "commission")),
            (&json!(2), "32.00")
        );

        add_to_journal(&tables, &[Made::on(6, 400, 4)]).await;
        let of_first = |command: &str| {
            format!(
                "statements {command} {} --json",
                text(&first["statement"], "id")
            )
        };
        let again = run(folder, &of_first("match"), 0).await.json();
        assert_eq!(
            (&again["matched"], leftovers(&again)),
            (&json!(3), (vec![], vec![]))
        );

        let remove_late = format!("statements remove {}", text(&late["statement"], "id"));
        run(folder, &remove_late, 0).await;
        let again = import(folder, "early.csv", &early).await;
        assert_eq!(
            (&again["matched"], leftovers(&again)),
            (&json!(3), (vec![], vec!["700.00"]))
        );
        assert_says(
            &run(folder, "statements list", 0).await.stdout,
            &["early.csv", "2025-01-06"],
        );
        run(folder, &of_first("remove"), 0).await;
        for table in [
            "statements",
            "statement_rows",
            "statement_lines",
            "statement_matches",
        ] {
            let any = tables
                .query(format!("SELECT 1 FROM server_{table}"))
                .optional()
                .await;
            assert!(any.unwrap().is_none(), "{table}");
        }
    }

    async fn a_payment_and_its_reversal_need_no_line_and_no_day_falls_between_statements(
        database: &TestDatabase,
    ) {
        let (shop, tables) = (
            Shop::open(database).await,
            open_tables(database.url()).await,
        );
        let movements = [
            Made::on(5, 100, 1),
            Made::on(7, 800, 2),
            Made::on(10, 300, 3),
            Made::on(10, 500, 4),
            Made::on(11, -500, 4),
        ];
        add_to_journal(&tables, &movements).await;
        tables
            .query("UPDATE pay_movements SET kind = 'reversal' WHERE amount < 0")
            .execute()
            .await
            .unwrap();
        import(
            &shop.folder,
            "first.csv",
            format!("{BY_CODE}2025-01-05,7,100,0"),
        )
        .await;
        let second = import(
            &shop.folder,
            "second.csv",
            format!("{BY_CODE}2025-01-12,21,300,0"),
        )
        .await;
        assert_eq!(leftovers(&second), (vec![], vec!["800.00"]));
    }
);

#[tokio::test]
async fn chosen_columns_are_remembered_and_a_bad_row_stops_the_import() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let folder = &shop.folder;
    add_to_journal(
        &open_tables(database.url()).await,
        &[Made::on(5, 1500, 1), Made::on(6, 900, 2)],
    )
    .await;
    folder.write(
        "odd.csv",
        "Ma banque\nJJ;Pièce;Val\n05/01/2025;K000000001;1 500,00",
    );
    let refused = run(folder, "statements import odd.csv", 1).await;
    assert_says(
        &refused.stdout,
        &["Row 2: No column was found for “Date”", "--column"],
    );
    let chosen =
        "statements import odd.csv --column date=JJ --column order_number=B --column amount=val";
    assert_says(
        &run(folder, chosen, 0).await.stdout,
        &["Matched: 1 row.", "Not yet paid by the bank: 0"],
    );

    folder.write(
        "bad.csv",
        "JJ;Pièce;Val\n06/01/2025;K000000002;900\n07/01/2025;K000000003;6280581110007215",
    );
    let bad = run(folder, "statements import bad.csv --json", 1).await;
    assert_eq!(
        [
            &bad.json()["errors"][0]["row"],
            &bad.json()["errors"][0]["column"]
        ],
        [&json!(3), &json!("Val")]
    );
    assert!(!format!("{bad:?}").contains("62805811"));
    let listed = run(folder, "statements list --json", 0).await.json();
    assert_eq!(listed["data"].as_array().unwrap().len(), 1);
    assert_eq!(
        import(
            folder,
            "next.csv",
            "JJ;Pièce;Val\n06/01/2025;K000000002;900"
        )
        .await["matched"],
        1
    );

    folder.write("scan.csv", "%PDF-1.7");
    assert_says(
        &run(folder, "statements import scan.csv", 1).await.stderr,
        &["is a PDF"],
    );
}
