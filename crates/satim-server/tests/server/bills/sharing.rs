//! Reaching a customer without our e-mail: a message for a phone, and a file for a mail merge.

use std::io::Cursor;

use calamine::{Data, Reader, Xlsx};
use serde_json::json;
use testkit::TestDatabase;
use url::Url;

use super::console::open;
use super::{act, create, read};
use crate::console::tab::assert_says;
use crate::harness::text;

#[tokio::test]
async fn without_a_mail_server_a_bill_still_has_a_message_for_a_phone() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let customer = json!({ "phone": "0550 00 00 01", "email": "parent@example.dz" });
    for (language, words) in [
        ("fr", "1500 DA, à payer pour le 31/01/2099"),
        ("ar", "1500 دج"),
    ] {
        let request = json!({ "customer": customer, "due_on": "2099-01-31", "language": language });
        let id = &create(&shop, &format!("A&B+{language}"), request).await;
        let message = shop
            .server
            .get(&format!("/v1/bills/{id}/message"))
            .await
            .json(200);
        let words_and_link = text(&message, "text");
        assert_says(words_and_link, words);
        assert_eq!(
            read(&shop, id).await["url"],
            words_and_link.lines().last().unwrap()
        );
        for (field, start) in [
            ("whatsapp_url", "https://wa.me/213550000001?"),
            ("sms_url", "sms:+213550000001?"),
        ] {
            let url = Url::parse(text(&message, field)).unwrap();
            assert!(url.as_str().starts_with(start), "{url}");
            assert_eq!(url.query_pairs().next().unwrap().1, words_and_link);
        }
        let page = tab.page(&format!("/bills/{id}")).await;
        assert!(
            page.contains("wa.me/213550000001") && page.contains("has no mail server"),
            "{page}"
        );
        act(&shop, id, "remind")
            .await
            .problem(409, "mail_not_set_up");
        act(&shop, id, "void").await.json(200);
        shop.server
            .get(&format!("/v1/bills/{id}/message"))
            .await
            .problem(409, "bill_not_open");
    }
}

#[tokio::test]
async fn the_export_has_each_open_bill_and_its_texts_stay_texts() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let customer = json!({ "name": "=1+1", "phone": "0550000001" });
    let first = create(
        &shop,
        "0012",
        json!({ "customer": customer, "description": "@SUM(A1)" }),
    )
    .await;
    act(&shop, &create(&shop, "void", json!({})).await, "void")
        .await
        .json(200);
    for number in 0..100 {
        create(&shop, &format!("F-{number}"), json!({})).await;
    }
    let mut workbook = Xlsx::new(Cursor::new(tab.get("/bills/export").await.body)).unwrap();
    assert!(workbook.worksheet_formula("Sheet1").unwrap().is_empty());
    let sheet = workbook.worksheet_range("Sheet1").unwrap();
    assert_eq!(sheet.height(), 1 + 101);
    let row = sheet.rows().find(|it| it[0] == "0012").unwrap();
    let url = read(&shop, &first).await["url"].clone();
    for (column, cell) in [
        (1, "=1+1"),
        (3, "+213550000001"),
        (4, "@SUM(A1)"),
        (6, url.as_str().unwrap()),
    ] {
        assert_eq!(row[column], Data::String(cell.into()));
    }
    assert_eq!(row[8], Data::Float(1500.0));
}
