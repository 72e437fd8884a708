use satim_simulator::cards;
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::{Made, add_to_journal, upload};
use crate::cli::run;
use crate::console::tab::{Tab, assert_says, field, html, link};
use crate::console::{FULL, OPERATORS, PASSWORD};
use crate::harness::{Shop, browse, open_tables, text};

/// Its first row could be either of two payments.
const STATEMENT: &str = "Date;Libellé;Débit;Crédit
06/01/2025;PAIEMENT CIB <b>BENALI</b>;;1 500,00
07/01/2025;LOYER JANVIER;40 000,00;
08/01/2025;PAIEMENT CIB K000000003;;950,00
13/01/2025;REMISE CIB DU 10/01;;19 600,00
";

async fn open(database: &TestDatabase) -> (Shop, Tab) {
    let shop = Shop::open_with(database, &OPERATORS).await;
    let movements = [
        (5, 1500),
        (5, 1500),
        (7, 900),
        (10, 12_000),
        (10, 8000),
        (12, 4300),
    ];
    let movements = Vec::from_iter(
        (1..)
            .zip(movements)
            .map(|(order, it)| Made::on(it.0, it.1, order)),
    );
    add_to_journal(&open_tables(database.url()).await, &movements).await;
    let tab = Tab::of(&shop.server, FULL).await;
    (shop, tab)
}

#[track_caller]
fn assert_counts(page: &str, [matched, open, unpaid]: [u32; 3]) {
    for (id, count) in [("matched", matched), ("open", open), ("unpaid", unpaid)] {
        assert_says(page, &format!(r#"id="{id}">{count}<"#));
    }
}

on_both_engines!(
    async fn a_person_chooses_undoes_and_sets_aside_on_the_record(database: &TestDatabase) {
        let (_shop, tab) = open(database).await;
        let result = tab.follow(upload(&tab, "", &[], STATEMENT).await).await;
        assert_counts(&result, [1, 3, 4]);
        assert_says(&result, "400.00 DZD");
        assert!(!result.contains("BENALI"));

        let row = link(&result, r#"id="rows""#);
        let offer = field(&tab.page(row).await, "offer");
        let choice = [("action", "choose"), ("offer", &*offer)];
        let result = tab.follow(tab.submit(row, &choice).await).await;
        assert_counts(&result, [2, 2, 3]);
        assert_says(
            &html(&tab.submit(row, &choice).await, 422),
            "have just changed",
        );

        let rent = link(&result, r#"id="rows""#);
        assert_counts(
            &tab.follow(tab.submit(rent, &[("action", "aside")]).await)
                .await,
            [2, 1, 3],
        );
        assert_says(
            &tab.follow(tab.submit(row, &[("action", "undo")]).await)
                .await,
            "Match undone",
        );
        let result = tab.follow(upload(&tab, "", &[], STATEMENT).await).await;
        assert_counts(&result, [1, 2, 4]);

        let removal = tab.page(link(&result, r#"id="remove""#)).await;
        for _ in 0..2 {
            assert_says(
                &tab.follow(tab.confirm(&removal).await).await,
                "No statement has been imported",
            );
        }
        let tables = open_tables(database.url()).await;
        let entries = tables.query("SELECT action FROM server_audit WHERE actor = $1 ORDER BY id");
        let entries = entries.bind(FULL).all().await.unwrap();
        let actions = Vec::from_iter(entries.iter().map(|it| it.get::<String>("action").unwrap()));
        let expected = [
            "imported",
            "row_matched",
            "row_set_aside",
            "row_reopened",
            "removed",
        ];
        assert_eq!(actions, expected.map(|it| format!("statement.{it}")));
    }
);

#[tokio::test]
async fn an_order_of_the_export_that_the_books_lack_is_adopted() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let register = "gateway register --amount 700 --return-url https://example.dz/merci --json";
    let order = run(&shop.folder, register, 0).await.json();
    let order = text(&order, "order_id");
    shop.gateway.pay(order, cards::ACCEPTED).unwrap();
    let export = format!(
        "Date,Order ID,Status,Amount\n2025-03-01,{order},Deposited,700\n2025-03-02,unknown,Deposited,800"
    );
    let result = tab.follow(upload(&tab, "", &[], &export).await).await;
    assert_counts(&result, [0, 2, 0]);

    let row = link(&result, r#"id="rows""#);
    assert_says(&tab.page(row).await, r#"id="adopt""#);
    let adopted = tab
        .follow(tab.submit(row, &[("action", "adopt")]).await)
        .await;
    assert_says(&adopted, "By order number");
    let result = tab.page(link(&adopted, r#"id="back""#)).await;
    let refused = tab
        .submit(link(&result, r#"id="rows""#), &[("action", "adopt")])
        .await;
    assert_says(&html(&refused, 422), "SATIM has no such order");
}

#[tokio::test]
async fn a_long_list_has_pages_and_a_refused_file_says_why() {
    let database = TestDatabase::sqlite();
    let (_shop, tab) = open(&database).await;
    let movements = Vec::from_iter((100..160).map(|it| Made::on(25, 100, it)));
    add_to_journal(&open_tables(database.url()).await, &movements).await;
    let file = format!("Date;Montant\n{}", "25/01/2025;100\n".repeat(60));
    let result = tab.follow(upload(&tab, "", &[], &file).await).await;
    assert_counts(&result, [0, 60, 60]);
    for first in [tab.page(link(&result, r#"id="tab-unpaid""#)).await, result] {
        let second = tab
            .page(&link(&first, r#"rel="next""#).replace("&#38;", "&"))
            .await;
        assert_eq!(
            [first, second].map(|it| it.matches("<tr>").count() - 1),
            [50, 10]
        );
    }
    for (file, why) in [
        ("", "Choose a file first"),
        ("%PDF-1.7", "is a PDF"),
        ("Date;Montant\nhier;100", "Row 2"),
    ] {
        assert_says(&html(&upload(&tab, "", &[], file).await, 422), why);
    }
}

#[tokio::test]
#[ignore = "needs Chromium and Node.js"]
async fn an_accountant_matches_a_statement_in_french_and_with_a_phone_in_arabic() {
    let in_a_browser = async |language| {
        let database = TestDatabase::sqlite();
        let (shop, _) = open(&database).await;
        let statement = STATEMENT
            .replace("Crédit", "Entrées")
            .replace("Débit", "Sorties");
        let service = json!({ "url": shop.server.url, "operator": FULL, "password": PASSWORD, "statement": statement });
        browse("statements", language, service).await;
    };
    tokio::join!(in_a_browser("fr"), in_a_browser("ar"));
}
