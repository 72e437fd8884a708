//! The poster and the export, read by other programs.

use std::process::Command;

use calamine::{Data, Reader, Xlsx};
use serde_json::json;
use testkit::{TestDatabase, repository_root};

use super::{buy, change, create, start};
use crate::harness::{Folder, Reply, Shop, text};

#[tokio::test]
async fn the_export_keeps_text_as_text_and_the_answers_of_former_fields() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let terms =
        json!({ "title": "Sortie d’été", "amount": "1500", "fields": [{ "label": "=Numéro" }] });
    let link = create(&shop, terms).await;
    let customer = json!({ "name": "=1+1", "phone": "0550 00 00 01" });
    let answers = json!([{ "label": "=Numéro", "value": "0012" }]);
    let first = buy(
        &shop,
        &link,
        json!({ "customer": customer, "answers": answers }),
    )
    .await;
    Reply::to(shop.operation(&first, "refunds", "key", json!({ "amount": "200" }))).await;
    shop.until_status(&first, "partially_refunded").await;
    change(&shop, &link, json!({ "fields": [{ "label": "القسم" }] }))
        .await
        .json(200);
    buy(
        &shop,
        &link,
        json!({ "answers": [{ "label": "القسم", "value": "4" }] }),
    )
    .await;
    start(
        &shop,
        &link,
        json!({ "customer": { "name": "Never paid" } }),
    )
    .await;

    let reply = shop.server.get(&format!("{link}/payments.xlsx")).await;
    assert!(
        reply
            .header("content-disposition")
            .contains("payments-sortie-d-ete-")
    );
    let mut workbook = Xlsx::new(std::io::Cursor::new(&reply.body)).unwrap();
    let sheet = workbook.worksheet_range_at(0).unwrap().unwrap();
    let rows = Vec::from_iter(sheet.rows().map(|row| {
        Vec::from_iter(row[..10].iter().map(|cell| match cell {
            Data::String(text) => json!(text),
            Data::Float(number) => json!(number),
            Data::Empty => json!(null),
            other => panic!("{other:?}"),
        }))
    }));
    #[rustfmt::skip]
    assert_eq!(json!(rows), json!([
        ["Nom", "E-mail", "Téléphone", "القسم", "=Numéro", "Quantité", "Payé (DZD)", "Remboursé (DZD)", "Net (DZD)", "État"],
        [null, null, null, "4", null, 1.0, 1500.0, 0.0, 1500.0, "Payé"],
        ["=1+1", null, "0550000001", null, "0012", 1.0, 1500.0, 200.0, 1300.0, "Remboursé en partie"],
    ]));
    assert!(matches!(sheet[(2, 10)], Data::DateTime(_)));
    assert_eq!(
        sheet[(2, 11)],
        text(&shop.payment(&first).await, "reference")
    );
}

#[tokio::test]
#[ignore = "needs poppler and zbarimg"]
async fn a_poster_is_one_a4_page_whose_code_leads_to_the_link() {
    let database = TestDatabase::sqlite();
    let folder = Folder::new(&database);
    let logo = repository_root().join("crates/satim-receipt/tests/logos/logo.png");
    folder.write("logo", std::fs::read(logo).unwrap());
    let settings = "shop.name = 'École des Aurès'\nshop.logo = 'logo'\ncheckout.card_logo = 'logo'";
    let shop = Shop::open_in(folder, settings).await;
    let run = |line: &str| {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap());
        let output = command
            .args(words)
            .current_dir(shop.folder.path())
            .output()
            .unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    };
    let longest =
        |text: &str, most: usize| String::from_iter(text.chars().cycle().take(most - 4)) + " END";
    for (name, language, title, description) in [
        (
            "usual",
            "fr",
            "Sortie à Tipaza END".into(),
            "Départ à 8 h.\nRepas compris. END".into(),
        ),
        ("widest", "fr", longest("W", 120), longest("W\n", 512)),
        (
            "arabic",
            "ar",
            longest("رحلة مدرسية إلى تيبازة ", 120),
            longest("الانطلاق على الساعة 8 من أمام المدرسة. ", 512),
        ),
    ] {
        let terms = json!({ "title": title, "description": description, "language": language, "amount": "18500" });
        let link = create(&shop, terms).await;
        let url = text(&shop.server.get(&link).await.json(200), "url").to_owned();
        let poster = shop.server.get(&format!("{link}/poster.pdf")).await;
        shop.folder.write("poster.pdf", &poster.body);
        if let Some(pictures) = std::env::var_os("SATIM_SCREENSHOTS") {
            let copy = std::path::Path::new(&pictures).join(format!("poster-{name}.pdf"));
            std::fs::write(copy, &poster.body).unwrap();
        }
        let facts = Vec::from_iter(
            run("pdfinfo poster.pdf")
                .split_whitespace()
                .map(String::from),
        )
        .join(" ");
        assert!(
            facts.contains("Pages: 1 ") && facts.contains("(A4)"),
            "{facts}"
        );
        // Only what lies on the page is extracted.
        let words = run("pdftotext poster.pdf -");
        assert!(words.contains(&url) && words.contains("CIB"), "{words}");
        assert_eq!(words.matches("END").count(), 2, "{words}");
        run("pdftoppm -r 60 -gray -singlefile poster.pdf page");
        assert_eq!(run("zbarimg --quiet --raw page.pgm").trim(), url);
    }
}
