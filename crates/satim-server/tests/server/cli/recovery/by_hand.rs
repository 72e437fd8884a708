//! When the gateway cannot be searched, a person adopts the lost orders and ends the recovery.

use satim_simulator::{Access, cards};
use serde_json::{Value, json};
use testkit::{TestDatabase, on_both_engines};

use super::{NO_CAP, assert_customers_can_pay, assert_paid_once, click, lose, pay_after_a_backup};
use crate::cli::backups::{files_beside, restore};
use crate::cli::{assert_says, json, run};
use crate::harness::{Shop, text};

async fn shop_with_three_calls(database: &TestDatabase) -> Shop {
    let shop = Shop::open_with(database, NO_CAP).await;
    shop.gateway
        .switch(|switches| switches.undocumented_endpoints = Access::Denied);
    shop
}

on_both_engines!(
    async fn v5_a_terminal_with_three_calls_holds_until_a_person_has_adopted_and_ended(
        database: &TestDatabase,
    ) {
        let mut shop = shop_with_three_calls(database).await;
        let lost = pay_after_a_backup(&shop, database).await;
        lose(database);
        restore(&shop.folder, database).await;

        for (line, code) in [("reconcile", 1), ("recovery", 0), ("check", 1)] {
            let said = run(&shop.folder, line, code).await.stdout;
            assert_says(
                &said,
                &[
                    "A person is needed",
                    "satim payments adopt",
                    "satim recovery end",
                ],
            );
            assert!(!said.contains("match the gateway"), "{said}");
        }
        let adopt = format!("payments adopt {} --payment order-1", lost.order);
        let adopted = json(&shop.folder, &adopt, 0).await;
        assert_eq!(
            (text(&adopted, "id"), &adopted["adopted"]),
            (&*lost.id, &json!(true))
        );

        shop.server = shop.folder.serve().await;
        assert_says(
            &run(&shop.folder, &adopt, 0).await.stdout,
            &["already in the books"],
        );
        assert_paid_once(&shop, &lost).await;
        let waiting = shop.create("order-2").await;
        click(&shop, &waiting).await.problem(503, "recovering");

        let mut end = shop.folder.command(&["recovery", "end", "--json"]);
        let end = end.env("SUDO_USER", "amina").output().await.unwrap();
        assert_says(
            &String::from_utf8_lossy(&end.stderr),
            &["WARN", "ended the search", "amina"],
        );
        let ended = serde_json::from_slice::<Value>(&end.stdout).unwrap()["ended"].take();
        assert_eq!(
            (text(&ended, "obstacle"), &ended["orders_found"]),
            ("no_search", &json!(1))
        );
        assert_eq!(
            json(&shop.folder, "recovery end", 0).await,
            json!({ "ended": null })
        );
        assert_customers_can_pay(&shop).await;
        run(&shop.folder, "reconcile", 0).await;
    }

    async fn v5_an_order_that_names_no_payment_joins_the_one_given_or_goes_to_review(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let id = shop.create("order-1").await;
        let mut orders = Vec::new();
        for _ in 0..2 {
            let register = "gateway register --amount 1500 --return-url https://example.dz/merci";
            let order = text(&json(&shop.folder, register, 0).await, "order_id").to_owned();
            shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
            orders.push(order);
        }
        let adopt = |order: &str, more: &str| format!("payments adopt {order} {more}");

        run(&shop.folder, &adopt(&orders[0], "--payment order-1"), 0).await;
        shop.assert_books(&id, &orders[0], 1500, 0).await;
        let stray = json(&shop.folder, &adopt(&orders[1], ""), 0).await;
        shop.until_review(text(&stray, "id"), "recovered_order")
            .await;
        assert!(orders.iter().all(|order| shop.order(order).acknowledged));

        for (line, cause) in [
            (adopt(&orders[1], "--payment order-1"), "was made for"),
            (adopt(&orders[1], "--payment absent"), "no payment has"),
            (adopt("NoSuchOrder000000000", ""), "order at the gateway"),
        ] {
            assert_says(&run(&shop.folder, &line, 1).await.stderr, &[cause]);
        }
    }
);

#[tokio::test]
async fn v2_the_replaced_file_spares_the_person_and_is_kept_untouched() {
    let database = TestDatabase::sqlite();
    let mut shop = shop_with_three_calls(&database).await;
    let lost = pay_after_a_backup(&shop, &database).await;
    // Any command folds in the log that the kill left.
    run(&shop.folder, "payments list", 0).await;
    let replaced = std::fs::read(database.url()).unwrap();
    let restored = restore(&shop.folder, &database).await;
    assert!(std::fs::read(text(&restored, "previous_database")).unwrap() == replaced);
    assert_eq!(files_beside(&database).len(), 2);

    shop.server = shop.folder.serve().await;
    assert_paid_once(&shop, &lost).await;
    assert_customers_can_pay(&shop).await;
}
