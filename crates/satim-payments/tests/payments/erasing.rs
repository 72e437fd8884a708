//! Erasure in the library (B4). The server's tests read whole dumps.

use futures_util::future::join_all;
use satim_payments::{NewOperation, Status};
use satim_simulator::cards;
use testkit::{TestDatabase, on_both_engines};

use crate::details::{fill_a_block, found, order, paid};
use crate::shop::{Shop, dinars};

async fn holds(shop: &Shop, words: &str) -> bool {
    let rows = format!("{:?}", shop.back_up().await);
    let blocks = (shop.outbox.database()).query("SELECT folded FROM pay_search_blocks");
    let blocks = blocks.all().await.unwrap();
    let index = String::from_iter(blocks.iter().map(|it| it.get::<String>("folded").unwrap()));
    (rows + &index).to_lowercase().contains(words)
}

on_both_engines!(
    async fn b4_an_erasure_leaves_the_money_and_nothing_later_undoes_it(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let before = paid(&shop, order("order-1")).await;
        let (id, customer) = (&before.id, before.customer_id.as_ref().unwrap());
        let refund = async |key: &str| {
            let request = NewOperation::new(key)
                .amount(dinars(100))
                .reason("Called from Tlemcen");
            shop.attend(shop.payments.refund(id, request))
                .await
                .unwrap();
            shop.work().await;
        };
        refund("return-1").await;
        let in_events = (shop.outbox.database())
            .query("SELECT id FROM inbox_events WHERE body LIKE '%Tlemcen%'");
        assert!(in_events.all().await.unwrap().is_empty());
        let open = shop
            .payments
            .create(order("order-2"))
            .await
            .unwrap()
            .payment;
        let page = shop.click(&open.id).await.unwrap();
        fill_a_block(&shop).await;
        let details = [
            "helene",
            "ahmed",
            "atlas",
            "tlemcen",
            "rentr",
            "0550123456",
            "affabcdefg",
            "علي",
        ];
        for words in details {
            assert!(holds(&shop, words).await, "{words}");
        }

        let erased = shop.payments.erase(id, Some("accounts")).await.unwrap();
        assert_eq!(
            (&erased.customer_id, &erased.items[..]),
            (&before.customer_id, &[][..])
        );
        assert_eq!(shop.payments.erase(id, None).await.unwrap(), erased);
        assert_eq!(found(&shop, "atlas").await, (1, 0));
        shop.payments.erase_customer(customer, None).await.unwrap();

        refund("return-2").await;
        shop.gateway.pay(&page, cards::ACCEPTED).unwrap();
        assert_eq!(shop.sync(&open.id).await.status, Status::Paid);
        assert!(!shop.payments.create(order("order-2")).await.unwrap().is_new);
        for words in details {
            assert!(!holds(&shop, words).await, "{words}");
        }
        assert_eq!(shop.get(id).await.balance().to_string(), "800.00");
        assert_eq!(shop.events(id).await, ["paid", "refunded", "refunded"]);
        assert_eq!(found(&shop, "order-").await, (2, 0));
        assert_eq!(found(&shop, "n7@passant").await, (1, 1));
    }

    async fn b4_no_payment_made_during_an_erasure_names_a_deleted_customer(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let create = async |number: usize| {
            let created = shop
                .payments
                .create(order(&format!("order-{number}")))
                .await;
            created.unwrap().payment
        };
        let earlier = join_all((0..60).map(create)).await;
        let customer = earlier[0].customer_id.as_ref().unwrap();
        let meanwhile = async {
            let mut made = Vec::new();
            for number in 60..90 {
                made.push(create(number).await);
            }
            made
        };
        let (erased, later) = tokio::join!(shop.payments.erase_customer(customer, None), meanwhile);
        erased.unwrap();
        for made in earlier.iter().chain(&later) {
            let now = shop.get(&made.id).await;
            let was_theirs = made.customer_id.as_ref() == Some(customer);
            assert_eq!(now.items.is_empty(), was_theirs);
            assert_eq!(
                shop.payments.customer_of(&now).await.unwrap().is_none(),
                was_theirs
            );
            assert_eq!(now.customer_id.is_none(), was_theirs);
        }
    }
);
