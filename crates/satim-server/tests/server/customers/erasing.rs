//! Finding, exporting and erasing, by each of the ways that a merchant has.

use futures_util::future::join_all;
use reqwest::Method;
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};

use super::{MAIL, delete, open, order, prefer, with};
use crate::checkout::customer::Customer;
use crate::cli::run;
use crate::console::tab::{assert_says, link};
use crate::harness::{Shop, open_tables, text};
use crate::imports::imported;

on_both_engines!(
    async fn a_customer_is_found_exported_and_erased(database: &TestDatabase) {
        let (shop, tab) = open(database, MAIL).await;
        let customer = Customer::who_paid(&shop, order()).await;
        customer.ask_for_mail("bureau@example.dz").await;
        join_all((0..51).map(|_| Customer::of_new(&shop, order()))).await;
        let son = json!({ "customer": { "name": "Yanis", "phone": "+213550123456" }, "description": "Judo" });
        let son = Customer::of_new(&shop, son).await;
        let bill =
            json!({ "reference": "canteen", "amount": "900", "customer": order()["customer"] });
        let bill = shop.server.post("/v1/bills", bill).await.json(201);
        assert_says(&tab.page("/bills?search=helene").await, "canteen");
        let id = text(&shop.payment(&customer.id).await, "customer_id").to_owned();

        let export = shop
            .server
            .get(&format!("/v1/customers/{id}/export"))
            .await
            .json(200);
        let payments = export["payments"].as_array().unwrap();
        assert_eq!((payments.len(), &export["bills"]), (52, &json!([bill])));
        assert_eq!(export["customer"]["email"], "h.benzaoui@example.dz");
        assert_eq!(
            payments[51]["receipts_sent_to"],
            json!(["bureau@example.dz"])
        );
        let by_command = run(&shop.folder, &format!("customers export {id}"), 0)
            .await
            .json();
        let by_console = tab.get(&format!("/customers/{id}/export")).await.json(200);
        for other in [by_command, by_console] {
            assert_eq!(other["customer"], export["customer"]);
            assert_eq!(
                other["payments"][51]["receipts_sent_to"],
                json!(["bureau@example.dz"])
            );
        }

        let found = tab.page("/customers?search=helene").await;
        let page = tab.page(link(&found, r#"id="customers""#)).await;
        assert_says(&page, "Yanis");
        let question = tab.page(link(&page, r#"id="erase""#)).await;
        assert_says(&question, "They will not be erased");
        assert_says(&question, "has unpaid bills");
        for click in <[_; 2]>::from(tokio::join!(tab.confirm(&question), tab.confirm(&question))) {
            assert_says(&tab.follow(click).await, "has been erased");
        }
        assert_eq!(tab.confirm(&question).await.status, 303);
        delete(&shop, &id).await.problem(404, "not_found");
        assert_says(
            &tab.page(&format!("/payments/{}", customer.id)).await,
            "Details erased",
        );
        assert_eq!(customer.get("/receipt.pdf").await.status, 200);

        let question = tab.page(&format!("/payments/{}/erase", son.id)).await;
        let erased = tab.follow(tab.confirm(&question).await).await;
        assert!(erased.contains("Yanis") && !erased.contains("Judo"));
        let listed = run(&shop.folder, "customers list --json", 0).await.json();
        let [left] = &listed["data"].as_array().unwrap()[..] else {
            panic!("{listed}")
        };
        run(
            &shop.folder,
            &format!("customers erase {}", text(left, "id")),
            0,
        )
        .await;
        assert_says(&tab.page("/customers").await, "no customer yet");
    }

    async fn b4_an_erasure_that_is_killed_halfway_finishes_by_itself(database: &TestDatabase) {
        const BILLS: u32 = 600;
        let mut shop = Shop::open(database).await;
        let rows = (1..=BILLS).map(|it| format!("R{it},parent@example.dz,Cantine,900\n"));
        let sheet = format!(
            "reference,email,description,amount\n{}",
            String::from_iter(rows)
        );
        imported(&shop.server, &sheet).await;
        let customers = async |shop: &Shop| shop.server.get("/v1/customers").await.json(200);
        let path = format!(
            "/v1/customers/{}",
            text(&customers(&shop).await["data"][0], "id")
        );
        let tables = open_tables(database.url()).await;
        let described = || async {
            let count = tables.query("SELECT COUNT(description) AS n FROM billing_bills");
            count.one().await.unwrap().get::<u32>("n").unwrap()
        };

        let request = tokio::spawn(shop.server.api(Method::DELETE, &path).send());
        eventually("the first erased bills", || async {
            described().await < BILLS
        })
        .await;
        shop.server.kill().await;
        request.abort();

        shop.server = shop.folder.serve().await;
        eventually("the end of the erasure", || async {
            shop.server.get(&path).await.status == 404
        })
        .await;
        assert_eq!(described().await, 0);
        assert_eq!(customers(&shop).await["data"], json!([]));
    }

    async fn details_are_erased_once_the_merchants_period_has_passed(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let other = json!({ "customer": { "email": "other@example.dz" } });
        let (old, still_open, recent) = tokio::join!(
            Customer::who_paid(&shop, order()),
            Customer::of_new(&shop, with(order(), other.clone())),
            Customer::who_paid(&shop, with(order(), other)),
        );
        let tables = open_tables(database.url()).await;
        for sql in [
            "UPDATE pay_payments SET created_at = created_at - $2 WHERE id <> $1",
            "UPDATE pay_history SET at = at - $2 WHERE payment_id <> $1",
            "UPDATE pay_customers SET created_at = created_at - $2, used_at = used_at - $2 WHERE id <> $1",
        ] {
            let forty_days = 40 * 24 * 3600 * 1_000_000_i64;
            tables
                .query(sql)
                .bind(&recent.id)
                .bind(forty_days)
                .execute()
                .await
                .unwrap();
        }
        prefer(&shop, json!({ "erase_after_days": 31 })).await;
        eventually("one customer", || async {
            let customers = shop.server.get("/v1/customers").await.json(200);
            customers["data"].as_array().unwrap().len() == 1
        })
        .await;
        for (customer, is_erased) in [(old, true), (still_open, false), (recent, false)] {
            assert_eq!(
                shop.payment(&customer.id).await["items"] == json!([]),
                is_erased
            );
        }
    }
);
