use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use satim_simulator::cards;
use testkit::TestDatabase;
use tokio::process::Command;

use super::refund;
use crate::console::tab::{Tab, assert_says, html};
use crate::console::{FULL, OPERATORS, paid_late};
use crate::harness::{Shop, open_tables};

const REFERENCES: [&str; 4] = ["202612270000000001", "202612270000000002", "=1+1", "1E5"];

/// One payment for each reference, all with the approval code 004017, and a refund of the first.
async fn shop_with_awkward_codes(database: &TestDatabase) -> Shop {
    let shop = Shop::open_with(database, &OPERATORS).await;
    let mut ids = Vec::new();
    for reference in REFERENCES {
        ids.push(shop.create(reference).await);
        let id = ids.last().unwrap();
        shop.pay(id, cards::ACCEPTED).await;
        shop.until_status(id, "paid").await;
    }
    refund(&shop, &ids[0], 400).await;
    // 23:30 by UTC on 27 December 2026.
    let fixed = "UPDATE pay_movements SET approval_code = '004017', at = 1798414200000000";
    open_tables(database.url())
        .await
        .query(fixed)
        .execute()
        .await
        .unwrap();
    shop
}

pub(super) fn cells(workbook: Vec<u8>) -> Vec<Vec<Data>> {
    let mut workbook = Xlsx::new(Cursor::new(workbook)).unwrap();
    let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
    sheet.rows().map(Vec::from).collect()
}

#[tokio::test]
#[ignore = "needs LibreOffice"]
async fn libreoffice_opens_the_workbook_with_every_code_intact() {
    let database = TestDatabase::sqlite();
    let shop = shop_with_awkward_codes(&database).await;
    let folder = shop.folder.path();
    let export = ["movements", "--output", "journal.xlsx", "--language", "ar"];
    assert_eq!(shop.folder.run(&export).await.code, 0);
    // It quotes what it holds as text, and writes values without their cells' formats.
    let converted = Command::new("soffice")
        .arg(format!(
            "-env:UserInstallation=file://{}/profile",
            folder.display()
        ))
        .args(["--headless", "--convert-to"])
        .args([
            "csv:Text - txt - csv (StarCalc):44,34,76,1,,0,true,false,false",
            "journal.xlsx",
        ])
        .env("LC_ALL", "C.UTF-8")
        .current_dir(folder)
        .output();
    assert!(converted.await.unwrap().status.success());
    let seen = std::fs::read_to_string(folder.join("journal.csv")).unwrap();
    let seen = Vec::from_iter(seen.lines().map(|line| Vec::from_iter(line.split(','))));
    assert_eq!(seen[0][6], r#""رمز الترخيص""#);

    let journal = shop.server.get("/v1/movements").await.json(200);
    let journal = journal["data"].as_array().unwrap();
    assert_eq!(seen.len(), journal.len() + 1);
    for (row, movement) in seen[1..].iter().zip(journal) {
        assert_eq!(
            row[0], "12/28/2026 00:30:00",
            "a date, which it writes in its own way"
        );
        assert_eq!(
            row[1],
            movement["amount"].as_str().unwrap().replace(".00", "")
        );
        let codes = ["reference", "order_number", "approval_code", "order_id"];
        assert_eq!(row[4..8], codes.map(|it| movement[it].to_string()));
        assert_eq!(row[6], r#""004017""#);
    }
}

#[tokio::test]
async fn the_console_gives_files_in_the_operators_language() {
    let database = TestDatabase::sqlite();
    let shop = shop_with_awkward_codes(&database).await;
    paid_late(&shop, "late").await;
    let tab = Tab::of(&shop.server, FULL).await;
    let workbook = cells(tab.get("/journal/export").await.body);
    assert_eq!(workbook[0][..3], ["Date", "Amount", "Currency"]);
    assert!(matches!(workbook[1][0], Data::DateTime(_)));
    assert_eq!([&workbook[1][1], &workbook[5][1]], [&1500.0, &-400.0]);
    for (row, reference) in workbook[1..].iter().zip(REFERENCES) {
        assert_eq!([&row[4], &row[6]], [&reference, &"004017"]);
    }
    assert_eq!(workbook[6][8], "Set aside");

    let english = tab.get("/journal/export?format=csv").await.text();
    assert!(english.starts_with("\u{feff}Date,Amount,Currency,Kind,Reference,"));
    assert_says(
        &english,
        "\r\n2026-12-28 00:30:00,-400.00,DZD,Refund,202612270000000001,",
    );
    assert_says(&english, ",Payment,'=1+1,");
    tab.get("/language/fr").await;
    let french = tab
        .get("/journal/export?format=csv&from=2020-01-01&to=2099-01-31")
        .await;
    assert!(french.text().starts_with("\u{feff}Date;Montant;Devise;"));
    assert_says(&french.text(), ";-400,00;DZD;Remboursement;");
    assert_says(
        french.header("content-disposition"),
        "journal-2020-01-01-to-2099-01-31.csv",
    );

    let swapped = tab
        .get("/journal/export?from=2027-02-01&to=2027-01-01")
        .await;
    assert_says(&html(&swapped, 400), r#"id="fault""#);
    for page in ["/journal?until=27-01", "/journal/export?month=2027-13"] {
        assert_eq!(tab.get(page).await.status, 404, "{page}");
    }
    for month in ["1970-01", "9998-12"] {
        tab.page(&format!("/journal?until={month}")).await;
    }
}

#[tokio::test]
async fn the_command_replaces_no_file_and_guesses_no_format() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let export = async |name| shop.folder.run(&["movements", "--output", name]).await;
    assert_eq!(export("empty.XLSX").await.code, 0);
    let written = || std::fs::read(shop.folder.path().join("empty.XLSX")).unwrap();
    assert_eq!(cells(written()).len(), 1);
    assert_says(&export("empty.XLSX").await.stderr, "exists");
    assert_eq!(cells(written())[0][1], "Montant");
    assert_says(&export("journal.xls").await.stderr, "must end in .xlsx");
    assert!(!shop.folder.path().join("journal.xls").exists());
}
