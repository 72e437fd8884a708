use std::io::Cursor;

use calamine::{Data, Reader, open_workbook_auto_from_rs};
use satim_simulator::cards;
use serde_json::json;
use testkit::TestDatabase;
use tokio::process::Command;

use super::refund;
use crate::console::tab::{Tab, assert_says, html};
use crate::console::{FULL, OPERATORS, PASSWORD, paid_late};
use crate::harness::{API_KEY, Shop, browse, open_tables, text};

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
    let mut workbook = open_workbook_auto_from_rs(Cursor::new(workbook)).unwrap();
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
    let converted = Command::new("soffice")
        .arg(format!(
            "-env:UserInstallation=file://{}/profile",
            folder.display()
        ))
        .args(["--headless", "--convert-to", "ods", "journal.xlsx"])
        .current_dir(folder)
        .output();
    assert!(converted.await.unwrap().status.success());
    let seen = cells(std::fs::read(folder.join("journal.ods")).unwrap());
    assert_eq!(seen[0][6], "رمز الترخيص");

    let journal = shop.server.get("/v1/movements").await.json(200);
    let journal = journal["data"].as_array().unwrap();
    assert_eq!(seen.len(), REFERENCES.len() + 2);
    for (row, movement) in seen[1..].iter().zip(journal) {
        assert_eq!(row[0], Data::DateTimeIso("2026-12-28T00:30:00".into()));
        assert_eq!(
            row[1],
            Data::Float(text(movement, "amount").parse().unwrap())
        );
        let codes = ["reference", "order_number", "approval_code", "order_id"];
        assert_eq!(
            row[4..8],
            codes.map(|it| Data::String(text(movement, it).into()))
        );
        assert_eq!(row[6], "004017");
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
    assert_says(&html(&swapped, 422), r#"id="fault""#);
    for page in [
        "/journal?until=27-01",
        "/journal/export?month=2027-13",
        "/journal/export?format=ods",
        "/journal/export?from=2027-01-02&format=pdf",
    ] {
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

#[tokio::test]
#[ignore = "needs pdftotext"]
async fn the_fullest_summary_is_one_page_in_every_language() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let tables = open_tables(database.url()).await;
    for day in 1..=31 {
        for currency in ["DZD", "EUR", "USD"] {
            let sums = format!(
                "'2025-12-{day:02}', '{currency}', 0, 1200, 1, 1850000050, 200000, 500000, -150000"
            );
            let fill = tables.scoped(format!(
                "INSERT INTO pay_movement_days VALUES ($1, $2, {sums})"
            ));
            fill.execute().await.unwrap();
        }
    }
    for (language, net) in [
        ("en", "573,283,015.50"),
        ("fr", "573283015,50"),
        ("ar", "015,50"),
    ] {
        let name = format!("{language}.pdf");
        let export = [
            "movements",
            "--month",
            "2025-12",
            "--language",
            language,
            "--output",
            &name,
        ];
        assert_eq!(shop.folder.run(&export).await.code, 0);
        let file = shop.folder.path().join(&name);
        if let Some(kept) = std::env::var_os("SATIM_SCREENSHOTS") {
            std::fs::copy(
                &file,
                std::path::Path::new(&kept).join(format!("summary-{name}")),
            )
            .unwrap();
        }
        let read = Command::new("pdftotext").arg(file).arg("-").output();
        let words = String::from_utf8(read.await.unwrap().stdout).unwrap();
        assert_eq!(words.matches('\u{c}').count(), 1, "pages in {language}");
        assert_says(&words.replace([' ', '\u{a0}'], ""), net);
    }
    let no_month = shop
        .folder
        .run(&["movements", "--from", "2025-12-01", "--output", "some.pdf"])
        .await;
    assert_says(&no_month.stderr, "--month");
}

#[tokio::test]
#[ignore = "needs Chromium and Node.js"]
async fn an_accountant_downloads_a_month() {
    let database = TestDatabase::sqlite();
    let shop = shop_with_awkward_codes(&database).await;
    paid_late(&shop, "late").await;
    let service = json!({
        "url": shop.server.url, "api_key": API_KEY, "operator": { "name": FULL, "password": PASSWORD },
    });
    tokio::join!(
        browse("journal", "fr", service.clone()),
        browse("journal", "ar", service)
    );
}
