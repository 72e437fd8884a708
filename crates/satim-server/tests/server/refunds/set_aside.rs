//! Money that no payment counts stays visible and refundable.

use satim_simulator::{Endpoint, cards};
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::accepted;
use crate::harness::{Reply, Shop, text};
use crate::operating::metrics;

on_both_engines!(
    async fn p6_a_second_charge_whose_review_was_dismissed_is_listed_until_it_is_refunded(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let said = async |arguments: &[&str]| shop.folder.run(arguments).await.stdout;
        shop.keep_old_pages_open();
        shop.paid("ordinary").await;
        let id = shop.create("order-1").await;
        let first = shop.pay(&id, cards::INSUFFICIENT_FUNDS).await;
        let second = shop.pay(&id, cards::ACCEPTED).await;
        shop.until_status(&id, "paid").await;
        shop.gateway.pay(&first, cards::ACCEPTED).unwrap();
        let review = shop.until_review(&id, "duplicate_payment").await;
        let shown = said(&["payments", "show", &id]).await;
        for part in [
            "1500.00 DZD charged by att_",
            "The gateway shows",
            "We asked for",
        ] {
            assert!(shown.contains(part), "{shown}");
        }

        let payment = shop.close_review(&review, "dismiss").await.json(200);
        let attempt = text(&payment["set_aside"][0], "attempt_id");
        let listed = async || {
            shop.server
                .get("/v1/payments?set_aside=true")
                .await
                .json(200)["data"]
                .take()
        };
        assert_eq!(listed().await.as_array().unwrap().len(), 1);
        shop.server
            .get("/v1/payments?set_aside=false")
            .await
            .problem(422, "invalid_field");
        let list = said(&["payments", "list", "--set-aside"]).await;
        assert!(list.contains(&id) && !list.contains("ordinary"), "{list}");
        let report = shop.folder.run(&["reconcile", "--json"]).await.json();
        assert_eq!(report["set_aside"], json!({ "DZD": "1500.00" }));
        metrics::until(&shop.server, "satim_charges_set_aside", |it| it == 1.0).await;

        let refund = |body| shop.operation(&id, "refunds", "key", body);
        for wrong in [json!(null), json!("order-1")] {
            let problem = Reply::to(refund(json!({ "attempt_id": wrong })))
                .await
                .problem(422, "invalid_field");
            assert_eq!(problem["field"], "attempt_id");
        }
        accepted(refund(json!({ "attempt_id": attempt }))).await;
        shop.until(&id, "the refund", |payment| {
            payment["set_aside"][0]["remaining"] == "0.00"
        })
        .await;
        assert_eq!(shop.order(&first).remaining, 0);
        shop.assert_books(&id, &second, 1500, 0).await;
        assert_eq!(listed().await, json!([]));
        metrics::until(&shop.server, "satim_charges_set_aside", |it| it == 0.0).await;
    }

    async fn p14_a_refund_that_expects_another_balance_is_not_sent(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.paid("order-1").await;
        shop.gateway.refund(&order, 30_000).unwrap();
        shop.assert_books(&id, &order, 1500, 300).await;

        let refund = |balance| {
            shop.operation(
                &id,
                "refunds",
                "key",
                json!({ "amount": "300", "expected_balance": balance }),
            )
        };
        Reply::to(refund(json!("1500.00")))
            .await
            .problem(409, "payment_changed");
        Reply::to(refund(json!(null)))
            .await
            .problem(422, "invalid_field");
        assert_eq!(shop.calls(&order, Endpoint::Refund), 0);

        let made = accepted(refund(json!(1200))).await;
        shop.assert_books(&id, &order, 1500, 600).await;
        // A repeat gets its answer, although the balance has changed since.
        assert_eq!(accepted(refund(json!(1200))).await["id"], made["id"]);
    }
);
