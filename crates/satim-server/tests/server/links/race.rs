//! More payers than places: on two instances that share PostgreSQL, and on one with SQLite.

use futures_util::future::join_all;
use satim_simulator::cards;
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::{ask, buy, create, places};
use crate::harness::{Shop, text};

on_both_engines!(
    async fn b2_fifty_payers_race_for_the_last_three_places(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let second = match database.is_postgres() {
            true => Some(shop.folder.serve().await),
            false => None,
        };
        let instances = [&shop.server, second.as_ref().unwrap_or(&shop.server)];
        let link = create(
            &shop,
            json!({ "title": "Sortie", "amount": "1500", "max_payments": 3 }),
        )
        .await;

        let payments = format!("{link}/payments");
        let payers = (0..50).map(|payer| {
            let customer = json!({ "name": format!("Parent {payer}") });
            instances[payer % 2].post(&payments, json!({ "customer": customer }))
        });
        let replies = join_all(payers).await;
        let (winners, others): (Vec<_>, Vec<_>) = replies.iter().partition(|it| it.status == 201);
        assert_eq!(winners.len(), 3);
        for reply in others {
            reply.problem(409, "link_full");
        }
        assert_eq!(places(&shop, &link).await, json!(["full", 0, 3, 0]));

        join_all(winners.iter().map(async |reply| {
            let id = text(&reply.json(201), "id").to_owned();
            shop.pay(&id, cards::ACCEPTED).await;
            shop.delivered(&id, "payment.paid").await;
        }))
        .await;
        assert_eq!(places(&shop, &link).await, json!(["full", 3, 0, 0]));
        for instance in instances {
            assert_eq!(
                instance.get(&link).await.json(200)["amount_collected"],
                "4500.00"
            );
            let all = instance.get("/v1/payments").await.json(200);
            assert_eq!(all["data"].as_array().unwrap().len(), 3);
        }

        // One more place is one more payer.
        super::change(&shop, &link, json!({ "max_payments": 4 }))
            .await
            .json(200);
        buy(&shop, &link, json!({})).await;
        ask(&shop, &link, json!({})).await.problem(409, "link_full");
    }
);
