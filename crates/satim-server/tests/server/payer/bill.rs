//! A bill's page, through the bill's life.

use satim_simulator::cards;
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::phone::{Phone, assert_page, go_to_the_bank, pay};
use super::{listed, open, path_of};
use crate::checkout::customer::{between, result};
use crate::checkout::mishaps::keep_old_pages_open;
use crate::harness::{Shop, text};
use crate::links::change;

/// Gives its path in the API, and its page's.
async fn bill(shop: &Shop, reference: &str, due_on: &str) -> (String, String) {
    let customer =
        json!({ "name": "Parent <b>", "email": "client@example.dz", "phone": "0550000001" });
    let request = json!({
        "reference": reference, "amount": "1500", "customer": customer, "due_on": due_on, "language": "en",
    });
    let bill = shop.server.post("/v1/bills", request).await.json(201);
    (
        format!("/v1/bills/{}", text(&bill, "id")),
        path_of(text(&bill, "url")),
    )
}

on_both_engines!(
    async fn b3_a_late_bill_is_paid_once_at_the_amount_that_was_seen(database: &TestDatabase) {
        let shop = open(database).await;
        let (bill, page) = bill(&shop, "0012", "2020-01-31").await;
        let (mother, father) = (Phone::new(&shop.server, 1), Phone::new(&shop.server, 2));
        let old = mother.open(&page).await;
        for words in [
            "Parent &#60;b&#62;",
            "0012",
            "31/01/2020",
            "You can still pay",
        ] {
            assert_page(&old, 200, words);
        }
        assert!(!old.text().contains("client@") && !old.text().contains("0550"));
        assert!(listed(&shop, "/v1/payments").await.is_empty());

        let (hers, his) = tokio::join!(mother.submit(&old, &[]), father.submit(&old, &[]));
        let first = mother.led_by(&hers);
        assert_eq!(father.led_by(&his).path, first.path);

        change(&shop, &bill, json!({ "amount": "1200" }))
            .await
            .json(200);
        assert_page(
            &first.get("").await,
            200,
            &format!(r#"href="{page}?lang=en">See the bill"#),
        );
        let sent = mother.submit(&old, &[]).await;
        let corrected = mother
            .open(&sent.header("location").replace("=en", "=ar"))
            .await;
        assert_page(&corrected, 200, r#"id="changed""#);
        assert_eq!(listed(&shop, "/v1/payments").await.len(), 1);
        let second = mother.led_by(&mother.submit(&corrected, &[]).await);
        let receipt = pay(&shop, &second).await;
        assert_page(&receipt, 200, "1200.00 DZD");
        assert!(receipt.text().contains(r#"<html lang="ar""#));

        let sent = father.submit(&corrected, &[]).await;
        let paid = father.open(sent.header("location")).await;
        assert_eq!(result(&paid), "bill-paid");
        let action = between(&paid.text(), r#"id="action" href=""#, "\"").to_owned();
        assert_eq!(result(&father.open(&action).await), "paid");
        assert_eq!(result(&first.get("").await), "bill-paid");
        assert_eq!(shop.gateway.orders().len(), 1);
    }
);

#[tokio::test]
async fn a_settled_or_void_bill_says_so_on_every_page_that_was_left_open() {
    let database = TestDatabase::sqlite();
    let shop = open(&database).await;
    let phone = Phone::new(&shop.server, 1);
    for (action, name) in [("settle", "bill-settled"), ("void", "bill-void")] {
        let (bill, page) = bill(&shop, action, "2099-01-31").await;
        let form = phone.open(&page).await;
        assert!(!form.text().contains(r#"id="late""#));
        let customer = phone.led_by(&phone.submit(&form, &[]).await);
        go_to_the_bank(&shop, &customer).await;
        let closing = format!("{bill}/{action}");
        shop.server.post(&closing, json!({})).await.json(200);

        let sent = phone.submit(&form, &[]).await;
        let closed = phone.open(sent.header("location")).await;
        assert_eq!(result(&closed), name);
        assert!(!closed.text().contains("<form"));
        assert_eq!(result(&customer.get("").await), name);
    }
    assert_eq!(listed(&shop, "/v1/payments").await.len(), 2);
}

#[tokio::test]
async fn a_bill_is_not_asked_for_while_an_earlier_payment_is_in_review() {
    let database = TestDatabase::sqlite();
    let shop = open(&database).await;
    keep_old_pages_open(&shop);
    let (bill, page) = bill(&shop, "0012", "2099-01-31").await;
    let phone = Phone::new(&shop.server, 1);
    let form = phone.open(&page).await;
    let first = phone.led_by(&phone.submit(&form, &[]).await);
    let order = go_to_the_bank(&shop, &first).await;
    change(&shop, &bill, json!({ "description": "Cantine" }))
        .await
        .json(200);
    phone.led_by(&phone.submit(&form, &[]).await);

    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    testkit::eventually("the review", || async {
        first.get("/return").await;
        phone
            .open(&page)
            .await
            .text()
            .contains("Your card was charged")
    })
    .await;
    let sent = phone.submit(&form, &[]).await;
    assert!(sent.header("location").starts_with(&page));
    assert_eq!(result(&phone.open(&page).await), "review");
    let asked = shop
        .server
        .post(&format!("{bill}/payments"), json!({}))
        .await;
    assert_eq!(asked.json(409)["code"], "payment_in_review");
}
