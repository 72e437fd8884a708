//! A payment's customer and items, and finding it by them.

use futures_util::future::join_all;
use satim_payments::{Answer, CustomerDetails, Filter, Item, NewPayment, Payment, Status};
use satim_simulator::cards;
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, dinars, minutes};

pub(crate) fn item(name: &str, quantity: u32, price: &str) -> Item {
    Item::new(name, quantity, price.parse().unwrap())
}

fn person(name: &str, email: &str, phone: &str) -> Option<CustomerDetails> {
    let mut details = CustomerDetails::default();
    (details.name, details.email, details.phone) =
        (Some(name.into()), Some(email.into()), Some(phone.into()));
    Some(details)
}

/// 1000 dinars, with every detail.
pub(crate) fn order(reference: &str) -> NewPayment {
    let mut new = NewPayment::new(reference, dinars(1000));
    new.customer = person("Hélène Aït Ahmed", "Helene@Example.dz", "0550 12 34 56");
    new.items = vec![
        item("Atlas illustré", 2, "450"),
        item("Stylo", 1, "200"),
        item("Remise", 1, "-100"),
    ];
    new.origin.answers = vec![Answer::new("Élève", "إِيمان بن علي")];
    new.description = Some("Rentrée".into());
    new
}

pub(crate) async fn paid(shop: &Shop, new: NewPayment) -> Payment {
    let id = shop.payments.create(new).await.unwrap().payment.id;
    let page = shop.click(&id).await.unwrap();
    shop.gateway.pay(&page, cards::ACCEPTED).unwrap();
    shop.sync(&id).await
}

/// So many other payments and customers that the earlier ones leave the index's queue for a block.
pub(crate) async fn fill_a_block(shop: &Shop) {
    shop.skip(minutes(1));
    let others = (0..520).map(|number| {
        let mut new = NewPayment::new(format!("other-{number}"), dinars(100));
        new.customer = person("Passant", &format!("n{number}@passant.example"), "");
        shop.payments.create(new)
    });
    assert!(join_all(others).await.iter().all(Result::is_ok));
    shop.restart().await;
    let blocks = (shop.outbox.database()).query("SELECT last_id FROM pay_search_blocks");
    assert_eq!(blocks.all().await.unwrap().len(), 2);
}

/// How many payments and how many customers are found.
pub(crate) async fn found(shop: &Shop, typed: &str) -> (usize, usize) {
    let mut filter = Filter::default();
    filter.matching = Some(typed.into());
    let payments = shop.payments.list(&filter, None, 100).await.unwrap();
    let (customers, _) = shop
        .payments
        .find_customers(typed, None, 100)
        .await
        .unwrap();
    (payments.payments.len(), customers.len())
}

on_both_engines!(
    async fn details_are_found_however_they_are_typed(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        shop.payments.create(order("order-1")).await.unwrap();
        for is_packed in [false, true] {
            if is_packed {
                fill_a_block(&shop).await;
            }
            let theirs = [
                "helene",
                "AIT AHMED",
                "Ahmed Hélène",
                "Aït Ahmed Hélène",
                "helene@example.DZ",
                "0550123456",
                "05.50.12.34.56",
                "+213 550 12 34 56",
                "00213550123456",
                "+213 (0) 550 12",
                "٠٥٥٠١٢٣٤٥٦",
                "34 56",
            ];
            for typed in theirs {
                assert_eq!(found(&shop, typed).await, (1, 1), "{typed}");
            }
            for typed in ["atlas illustre", "ايمان", "بن علي إيمان", "order-1"] {
                assert_eq!(found(&shop, typed).await, (1, 0), "{typed}");
            }
            for typed in ["Élève", "0550123457", "%", "styloremise", "a\0b"] {
                assert_eq!(found(&shop, typed).await, (0, 0), "{typed}");
            }
        }

        let (mut seen, mut cursor) = (Vec::new(), None);
        loop {
            let page = shop
                .payments
                .find_customers("passant", cursor.as_deref(), 100);
            let (customers, next) = page.await.unwrap();
            seen.extend(customers.into_iter().map(|it| it.id));
            cursor = next;
            if cursor.is_none() {
                break;
            }
        }
        assert!(seen.len() == 520 && seen.is_sorted_by(|a, b| a > b));
    }

    async fn the_same_details_are_one_customer_who_outlives_a_renewal(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let create = async |reference, customer| {
            let mut new = order(reference);
            new.customer = customer;
            shop.payments.create(new).await.unwrap()
        };
        let first = create("order-1", order("").customer).await.payment;
        let respelt = person(" helene ait ahmed", "helene@example.dz", "+213550123456");
        assert_eq!(
            create("order-2", respelt.clone()).await.payment.customer_id,
            first.customer_id
        );
        assert_eq!(create("order-1", respelt).await.ignored_fields, [""; 0]);
        let son = person("Yanis Aït Ahmed", "helene@example.dz", "");
        assert_eq!(
            create("order-1", son.clone()).await.ignored_fields,
            ["customer"]
        );
        assert_eq!(found(&shop, "yanis").await, (0, 0));
        let sons = create("order-3", son).await.payment.customer_id;
        let mother = shop.payments.customer_of(&first).await.unwrap().unwrap();
        let others = shop.payments.customers_like(&mother).await.unwrap();
        assert_eq!(
            Vec::from_iter(others.into_iter().map(|it| Some(it.id))),
            [sons]
        );

        shop.skip(minutes(25 * 60));
        shop.work().await;
        assert_eq!(shop.get(&first.id).await.status, Status::Expired);
        let renewed = shop
            .attend(shop.payments.renew(&first.id, None, None))
            .await
            .unwrap();
        assert!(renewed.is_new);
        assert_eq!(
            (renewed.payment.customer_id, renewed.payment.items),
            (first.customer_id, first.items)
        );
    }
);
