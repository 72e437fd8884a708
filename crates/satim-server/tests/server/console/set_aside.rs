//! Money that no payment counts stays visible, and can be given back.

use satim_simulator::{Endpoint, Misreport, cards};
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::tab::{Tab, assert_says, link};
use super::{READ_ONLY, open, paid_late};
use crate::checkout::mishaps::{pay_at_the_second_try, pay_late};
use crate::harness::{Shop, text};

const SECTION: &str = r#"id="set-aside""#;
const BUTTON: &str = "give-back";

/// A payment whose order the gateway misreports: its id, and its review's.
async fn misreported(shop: &Shop, misreport: Misreport, reason: &str) -> (String, String) {
    let id = shop.create(reason).await;
    let order = shop.attempt(&id).await;
    shop.gateway.misreport(&order, misreport).unwrap();
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    let review = shop.until_review(&id, reason).await;
    (id, review)
}

async fn until_all_is_given_back(tab: &Tab) {
    eventually("no money set aside", || async {
        !tab.page("").await.contains(SECTION)
    })
    .await;
}

on_both_engines!(
    async fn p6_dismissed_money_is_totalled_listed_and_refunded_once(database: &TestDatabase) {
        let (shop, tab) = open(database).await;
        shop.paid("counted").await;
        assert!(!tab.page("").await.contains(SECTION));
        let (id, order, review) = paid_late(&shop, "too-late").await;
        let payment = format!("/payments/{id}");
        let in_review = tab.page(&payment).await;
        assert!(in_review.contains(SECTION) && !in_review.contains(BUTTON));
        shop.close_review(&review, "dismiss").await.json(200);

        let today = tab.page("").await;
        let (_, total) = today.split_once(SECTION).unwrap();
        let (total, _) = total.split_once("</section>").unwrap();
        assert_says(total, "1,500.00 <small>DZD");
        let list = tab.page(link(&today, SECTION)).await;
        let export = link(&list, "export-comma").replace("&#38;", "&");
        for found in [list.clone(), tab.get(&export).await.text()] {
            assert!(found.contains("too-late") && !found.contains("counted"));
        }
        let reader = Tab::of(&shop.server, READ_ONLY).await;
        assert!(!reader.page(&payment).await.contains(BUTTON));

        let refund = link(&tab.page(&payment).await, BUTTON).to_owned();
        let stale = tab.page(&format!("{refund}&amount=300")).await;
        shop.gateway.refund(&order, 30_000).unwrap();
        eventually("the balance", || async {
            shop.sync(&id).await;
            tab.page(&payment).await.contains("1,200.00 DZD")
        })
        .await;
        assert_says(&tab.follow(tab.confirm(&stale).await).await, "has changed");

        let rest = tab.page(&format!("{refund}&amount=1200")).await;
        let clicks = tokio::join!(tab.confirm(&rest), tab.confirm(&rest));
        until_all_is_given_back(&tab).await;
        for click in [clicks.0, clicks.1, tab.confirm(&rest).await] {
            let page = tab.follow(click).await;
            assert_says(&page, "Refund of 1,200.00 DZD: it succeeded.");
            assert!(page.contains("Given back") && !page.contains(BUTTON));
        }
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
    }

    async fn p6_refunding_a_second_charge_leaves_the_payment_paid(database: &TestDatabase) {
        let (shop, tab) = open(database).await;
        let id = shop.create("twice").await;
        let first = pay_at_the_second_try(&shop, &id).await;
        shop.gateway.pay(&first, cards::ACCEPTED).unwrap();
        let review = shop.until_review(&id, "duplicate_payment").await;
        shop.close_review(&review, "dismiss").await.json(200);

        let page = tab.page(&format!("/payments/{id}")).await;
        let [second_charge, counted] = [BUTTON, r#"id="refund""#].map(|button| link(&page, button));
        let second_charge = tab.page(&format!("{second_charge}&amount=1500")).await;
        let counted = tab.page(&format!("{counted}?amount=1500")).await;
        tab.confirm(&second_charge).await;
        until_all_is_given_back(&tab).await;
        // The same amount of other money is not the same operation.
        let reply = tab.confirm(&counted).await;
        assert_says(&tab.follow(reply).await, "nothing more was done");
        assert_eq!(shop.order(&first).refunded, 150_000);
        assert_eq!(shop.payment(&id).await["status"], "paid");
    }

    async fn p6_a_hold_that_was_set_aside_is_released_whole(database: &TestDatabase) {
        let (shop, tab) = open(database).await;
        let request = json!({ "reference": "held", "amount": "1500", "capture": "manual" });
        let payment = shop.create_with(request).await;
        let id = text(&payment, "id");
        let (order, review) = pay_late(&shop, id).await;
        shop.close_review(&review, "dismiss").await.json(200);

        let page = tab.page(&format!("/payments/{id}")).await;
        let release = tab.page(link(&page, BUTTON)).await;
        let click = tab.confirm(&release).await;
        until_all_is_given_back(&tab).await;
        for click in [click, tab.confirm(&release).await] {
            let page = tab.follow(click).await;
            assert_says(&page, "Release of 1,500.00 DZD: it succeeded.");
        }
        assert_eq!(shop.calls(&order, Endpoint::Reverse), 1);
    }

    async fn p6_a_mismatch_shows_both_values_and_euros_stay_euros(database: &TestDatabase) {
        let (shop, tab) = open(database).await;
        let compare = async |misreport, reason, ours: &str, theirs: &str| {
            let (id, review) = misreported(&shop, misreport, reason).await;
            let page = tab.page(&format!("/payments/{id}/reviews/{review}")).await;
            let (_, row) = page.split_once(r#"class="differs""#).unwrap();
            let (row, _) = row.split_once("</tr>").unwrap();
            assert!(row.contains(ours) && row.contains(theirs), "{row}");
            let is_euros = theirs == "EUR";
            assert_eq!(page.contains(r#"value="accept""#), !is_euros);
            assert_eq!(page.contains("cannot be accepted"), is_euros);
            (id, review)
        };
        let (amount, number, euros) = (
            Misreport::Amount(5000),
            Misreport::OrderNumber("OTHER".into()),
            Misreport::Currency("978".into()),
        );
        compare(amount, "amount_mismatch", "1,500.00", "50.00").await;
        compare(number, "order_number_mismatch", "Order number", "OTHER").await;
        let (id, review) = compare(euros, "currency_mismatch", "DZD", "EUR").await;
        let today = tab.page("").await;
        assert_says(&today, "1,550.00 <small>DZD");
        assert_says(&today, "1,500.00 <small>EUR");

        let review = format!("/payments/{id}/reviews/{review}");
        let reply = tab.submit(&review, &[("resolution", "refund")]).await;
        assert_says(&tab.follow(reply).await, "Refund of 1,500.00 EUR");

        let blank = Misreport::Currency(String::new());
        let id = shop.create("blank").await;
        let order = shop.attempt(&id).await;
        shop.gateway.misreport(&order, blank).unwrap();
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        let review = shop.until_review(&id, "currency_mismatch").await;
        let page = tab.page(&format!("/payments/{id}/reviews/{review}")).await;
        assert_says(&page, "not given");
    }
);
