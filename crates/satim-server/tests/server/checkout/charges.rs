//! A second or a late charge is told on every page, and so is what became of it.

use satim_simulator::{Misreport, cards};
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::customer::{Customer, between, result};
use super::mishaps::{pay_at_the_second_try, pay_late};
use crate::harness::{NO_TIMER, Reply, Shop};

fn charge(page: &Reply) -> String {
    let html = page.text();
    let paragraph = between(&html, r#"<p class="charge""#, "</p>");
    let (_, words) = paragraph.split_once('>').unwrap();
    words.replace('\u{a0}', " ")
}

async fn until_told(shop: &Shop, customer: &Customer<'_>, words: &str) {
    eventually(words, || async {
        shop.sync(&customer.id).await;
        charge(&customer.get("").await).contains(words)
    })
    .await;
}

on_both_engines!(
    async fn p6_a_second_charge_is_told_from_the_return_until_its_refund(database: &TestDatabase) {
        let shop = Shop::open_with(database, NO_TIMER).await;
        let customer = Customer::of_new(&shop, json!({})).await;
        let first = pay_at_the_second_try(&shop, &customer.id).await;
        assert!(!customer.get("").await.text().contains(r#"class="charge""#));

        shop.gateway.pay(&first, cards::ACCEPTED).unwrap();
        assert_eq!(result(&customer.come_back("").await), "paid");
        // With no timer, only the return can have had it read.
        shop.until_review(&customer.id, "duplicate_payment").await;
        for page in ["", "/result", "/receipt"] {
            let told = charge(&customer.get(page).await);
            assert!(told.contains("A second payment of 1500.00 DZD"), "{told}");
            assert!(!told.contains("refund"), "nobody has decided one: {told}");
        }

        shop.gateway.refund(&first, 40_000).unwrap();
        until_told(&shop, &customer, "400.00 DZD has been refunded").await;
        assert!(charge(&customer.get("/result").await).contains("remaining 1100.00 DZD"));
        shop.gateway.refund(&first, 110_000).unwrap();
        until_told(&shop, &customer, "This amount has been refunded.").await;
    }

    async fn p6_a_late_hold_is_told_after_its_review_and_then_released(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let customer = Customer::of_new(&shop, json!({ "capture": "manual" })).await;
        let (order, review) = pay_late(&shop, &customer.id).await;
        let assert_told_on = async |name| {
            let page = customer.get("").await;
            assert_eq!(result(&page), name);
            assert!(charge(&page).contains("1500.00 DZD was held"));
        };
        assert_told_on("review").await;
        shop.close_review(&review, "dismiss").await.json(200);
        assert_told_on("withdrawn").await;

        shop.gateway.reverse(&order).unwrap();
        until_told(&shop, &customer, "This amount has been released.").await;
        assert_told_on("withdrawn").await;
    }

    async fn p6_a_charge_in_another_currency_is_told_even_on_the_form(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let customer = Customer::of_new(&shop, json!({})).await;
        let order = shop.attempt(&customer.id).await;
        let euros = Misreport::Currency("978".into());
        shop.gateway.misreport(&order, euros).unwrap();
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        let review = shop.until_review(&customer.id, "currency_mismatch").await;
        shop.close_review(&review, "dismiss").await.json(200);

        let page = customer.get("").await;
        assert!(page.text().contains(r#"id="pay""#));
        assert!(charge(&page).contains("charged 1500.00 EUR"));
    }
);
