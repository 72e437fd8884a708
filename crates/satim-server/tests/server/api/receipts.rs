//! The PDF, from the settings and the request to the page.

use std::process::Command;

use satim_simulator::cards;
use serde_json::json;
use testkit::{TestDatabase, repository_root};

use crate::harness::{Folder, Shop, text};

async fn receipt(shop: &Shop, description: &str) -> Vec<u8> {
    let request = json!({ "reference": "order-1", "amount": "1250000", "language": "ar", "description": description });
    let payment = shop.create_with(request).await;
    let id = text(&payment, "id");
    shop.pay(id, cards::ACCEPTED).await;
    shop.until_status(id, "paid").await;
    let pdf = shop
        .server
        .get(&format!("/v1/payments/{id}/receipt.pdf"))
        .await;
    assert_eq!(pdf.status, 200);
    pdf.body
}

#[tokio::test]
async fn a_logo_of_any_format_is_in_the_pdf_and_check_tells_of_one_that_is_not() {
    let logos = repository_root().join("crates/satim-receipt/tests/logos");
    let whole = |name| (std::fs::read(logos.join(name)).unwrap(), true);
    let damaged = (b"\xff\xd8\xff\xe0".to_vec(), false);
    let files = ["logo.jpg", "logo.webp", "logo.gif", "logo.svg"].map(whole);
    for (file, is_readable) in files.into_iter().chain([damaged]) {
        let database = TestDatabase::sqlite();
        let folder = Folder::new(&database);
        folder.write("logo", file);
        let shop = Shop::open_in(folder, "shop.logo = 'logo'").await;
        let pdf = receipt(&shop, "").await;
        assert_eq!(
            String::from_utf8_lossy(&pdf).contains("/ColorSpace"),
            is_readable
        );
        let report = shop.folder.run(&["check"]).await.stdout;
        assert_eq!(report.contains("PDF receipts have no logo"), !is_readable);
    }
}

#[tokio::test]
#[ignore = "needs pdftotext"]
async fn a_descriptions_lines_and_symbols_reach_the_pdf() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let pdf = shop.folder.write(
        "receipt.pdf",
        receipt(&shop, "Lot № 7 ✓\r\nAlger → Oran").await,
    );
    let output = Command::new("pdftotext")
        .arg("-layout")
        .arg(pdf)
        .arg("-")
        .output();
    let read = String::from_utf8(output.unwrap().stdout)
        .unwrap()
        .replace(' ', "");
    let line_of = |words| read.lines().position(|it| it.contains(words)).expect(&read);
    assert!(line_of("Lot№7") == line_of("✓") && line_of("✓") < line_of("Alger→Oran"));
}
