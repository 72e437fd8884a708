//! `satim reconcile`.

use satim_simulator::{Fault, Misreport, Target, cards};
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::{assert_says, column, json, run};
use crate::harness::{Shop, text};

on_both_engines!(
    async fn what_happened_while_the_service_was_down_is_mended_and_listed(
        database: &TestDatabase,
    ) {
        let mut shop = Shop::open(database).await;
        shop.paid("unchanged").await;
        // More than are read at once, so that the timer reaches some before their turn.
        let mut orders = Vec::new();
        for number in 0..20 {
            let id = shop.create(&format!("late-{number}")).await;
            orders.push(shop.attempt(&id).await);
        }
        let (refunded, order) = shop.paid("refunded").await;
        shop.server.kill().await;
        shop.gateway.refund(&order, 40_000).unwrap();
        for order in &orders {
            shop.gateway.pay(order, cards::ACCEPTED).unwrap();
        }

        let report = json(&shop.folder, "reconcile", 0).await;
        assert_eq!(report["payments"], 22);
        assert_eq!(column(&report["differences"], "kind"), ["mended"; 21]);
        assert!(!column(&report["differences"], "reference").contains(&"unchanged"));
        // A run across midnight has two days.
        let total = |key| {
            column(&report["days"], key)
                .iter()
                .map(|sum| sum.replace('.', "").parse::<u64>().unwrap())
                .sum::<u64>()
        };
        assert_eq!(
            ["captured", "refunded", "net"].map(total),
            [3_300_000, 40_000, 3_260_000]
        );

        assert_says(
            &run(&shop.folder, "reconcile", 0).await.stdout,
            &["Read 22 payments", "400.00", "The books match"],
        );
        assert_eq!(
            json(
                &shop.folder,
                "reconcile --from 2020-01-01 --to 2020-01-01",
                0
            )
            .await["payments"],
            0
        );
        shop.server = shop.folder.serve().await;
        assert_eq!(
            shop.delivered(&refunded, "payment.refunded").await.json()["data"]["amount_refunded"],
            "400.00"
        );
    }

    async fn whatever_is_left_for_a_person_exits_with_1(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("short").await;
        let order = shop.attempt(&id).await;
        shop.gateway
            .misreport(&order, Misreport::Amount(5000))
            .unwrap();
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        assert_says(
            &run(&shop.folder, "reconcile", 1).await.stdout,
            &[&id, "amount_mismatch", "1 left for a person"],
        );

        let review = format!(
            "/v1/reviews/{}/close",
            text(&shop.payment(&id).await["review"], "id")
        );
        shop.server
            .post(
                &review,
                json!({ "resolution": "dismiss", "note": "settled by hand" }),
            )
            .await
            .json(200);
        run(&shop.folder, "reconcile", 0).await;

        shop.gateway
            .fault_until_cleared(Target::Any, Fault::Http(503));
        assert_eq!(
            column(
                &json(&shop.folder, "reconcile", 1).await["differences"],
                "kind"
            ),
            ["unreadable"]
        );
    }
);
