//! More payers than places: on two instances that share PostgreSQL, or one SQLite file.

use futures_util::future::join_all;
use satim_simulator::cards;
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::phone::{Phone, order_of};
use super::{SETTINGS, listed, offer};
use crate::checkout::customer::{Answers, result};
use crate::harness::{Shop, text};
use crate::links::{buy, places};

on_both_engines!(
    async fn b2_fifty_payers_race_for_the_last_three_places(database: &TestDatabase) {
        let shop = Shop::open_with(database, SETTINGS).await;
        let (second, answers) = (shop.folder.serve().await, Answers::open(database).await);
        let instances = [&shop.server, &second];
        let terms = json!({ "amount": "1500", "max_payments": 5, "required_details": ["name"] });
        let (link, page) = offer(&shop, terms).await;
        let early = json!({ "customer": { "name": "Early" } });
        tokio::join!(buy(&shop, &link, early.clone()), buy(&shop, &link, early));

        // Everybody has the form, with three places on it, before anybody sends it.
        let phones = Vec::from_iter((0..50).map(|it| Phone::new(instances[it % 2], it)));
        let forms = join_all(phones.iter().map(|phone| phone.open(&page))).await;
        let payers = phones.iter().zip(&forms).map(async |(phone, form)| {
            assert!(form.text().contains(r#"id="places">3<"#));
            let reply = phone.submit(form, &[("name", "Parent")]).await;
            if reply.status != 303 {
                return result(&reply);
            }
            // One who comes after the last place is paid is led to the page that says so.
            if reply.header("location").starts_with(&page) {
                return result(&phone.open(&page).await);
            }
            let customer = phone.led_by(&reply);
            let (challenge, digits) = answers.solve(&customer).await;
            let order = order_of(&shop, &customer.submit(&challenge, &digits).await);
            shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
            result(&customer.come_back("").await)
        });
        let results = join_all(payers).await;
        let count = |names: &[&str]| results.iter().filter(|it| names.contains(&&***it)).count();
        let counts = [count(&["accepted"]), count(&["link-held", "link-full"])];
        assert_eq!(counts, [3, 47], "{results:?}");

        // With the two early ones, that is all that the bank has ever heard of.
        let ledger = shop.gateway.orders();
        let ledger = Vec::from_iter(ledger.iter().map(|it| (it.captured, it.acknowledged)));
        assert_eq!(ledger, [(150_000, true); 5]);
        assert_eq!(places(&shop, &link).await, json!(["full", 5, 0, 0]));
        let payments = listed(&shop, "/v1/payments").await;
        assert_eq!(payments.len(), 5);
        for payment in &payments {
            let events = shop.event_types(text(payment, "id")).await;
            assert_eq!(events, ["payment.paid"]);
        }
    }
);
