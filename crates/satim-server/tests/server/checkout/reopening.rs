//! A customer who may have paid is not asked for the money again.

use satim_simulator::{Endpoint, Fault, Misreport, cards};
use serde_json::json;
use testkit::{TestDatabase, eventually, eventually_some, on_both_engines};

use super::customer::{Customer, between, result};
use super::mishaps::{restore, silence_the_gateway};
use crate::cli::backups::back_up;
use crate::harness::{NO_TIMER, Reply, Shop};

fn is_the_form(page: &Reply) -> bool {
    page.status == 200 && page.text().contains(r#"id="pay""#)
}

/// Opens the page, and reloads it as it asks to until it is no longer "Confirming".
async fn settled(customer: &Customer<'_>, page: &str) -> Reply {
    eventually_some("a page that stays", || async {
        Some(customer.get(page).await).filter(|it| !it.headers.contains_key("refresh"))
    })
    .await
}

on_both_engines!(
    async fn reopening_the_link_has_the_gateway_read(database: &TestDatabase) {
        let shop = Shop::open_with(database, NO_TIMER).await;
        let customer = Customer::of_new(&shop, json!({})).await;
        let order = shop.attempt(&customer.id).await;
        assert!(is_the_form(&settled(&customer, "?resume=junk").await));

        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        assert!(result(&settled(&customer, "").await).ends_with("paid"));
    }

    async fn a_link_that_cannot_be_read_confirms_and_traps_nobody(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (payer, browser) = (
            Customer::of_new(&shop, json!({})).await,
            Customer::of_new(&shop, json!({})).await,
        );
        let order = shop.attempt(&payer.id).await;
        shop.attempt(&browser.id).await;
        silence_the_gateway(&shop);
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        assert_eq!(result(&payer.get("").await), "confirming");

        let waiting = browser.get("").await;
        let (html, path) = (waiting.text(), &*browser.path);
        let resume = between(&html, &format!(r#"id="alternative" href="{path}"#), "\"");
        let (_, reload) = waiting.header("refresh").split_once(path).unwrap();
        assert!(is_the_form(&browser.get(resume).await));

        shop.gateway.clear_faults();
        assert!(is_the_form(&settled(&browser, reload).await));
        assert!(result(&settled(&payer, reload).await).ends_with("paid"));
    }

    async fn a_hold_that_is_only_passing_is_confirmed_and_is_no_charge(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let customer = Customer::of_new(&shop, json!({})).await;
        let order = shop.attempt(&customer.id).await;
        shop.gateway
            .misreport(&order, Misreport::Status(1))
            .unwrap();
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        shop.until(&customer.id, "a hold", |payment| {
            payment["attempts"][0]["state"] == "pre_authorized"
        })
        .await;
        let page = customer.get("").await;
        assert_eq!(result(&page), "confirming");
        assert!(!page.text().contains(r#"class="charge""#));
    }

    async fn v4_during_a_recovery_the_customer_is_told_to_come_back(database: &TestDatabase) {
        let mut shop = Shop::open(database).await;
        let new = async |language| Customer::of_new(&shop, json!({ "language": language })).await;
        let (lost, untried) = (new("en").await, new("fr").await);
        let paid = Customer::who_paid(&shop, json!({})).await;
        back_up(&shop.folder, database).await;
        shop.pay(&lost.id, cards::ACCEPTED).await;
        let links = [lost, untried, paid].map(|it| (it.id, it.path));
        shop.gateway
            .fault_until_cleared(Endpoint::StatusExtended, Fault::ErrorCode(7));
        restore(&mut shop, database).await;
        let server = &shop.server;
        let [lost, untried, paid] = links.map(|(id, path)| Customer { server, id, path });

        for (customer, words) in [(&lost, "do not pay again"), (&untried, "ne payez pas")] {
            for page in [
                customer.get("").await,
                customer.get("?resume=true").await,
                customer.submit("", "").await,
            ] {
                assert_eq!((page.status, &*result(&page)), (503, "recovering"));
                assert_eq!(page.header("retry-after"), "60");
                let html = page.text();
                assert!(html.contains(words), "{html}");
                assert_eq!(between(&html, r#"id="action" href=""#, "\""), customer.path);
            }
        }
        assert_eq!(result(&paid.get("").await), "already-paid");
        assert_eq!(shop.gateway.orders().len(), 2);

        shop.gateway.clear_faults();
        eventually("the form", || async { is_the_form(&untried.get("").await) }).await;
        assert!(result(&settled(&lost, "").await).ends_with("paid"));
    }
);
