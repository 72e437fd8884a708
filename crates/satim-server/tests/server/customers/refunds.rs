use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::{open, order, with};
use crate::checkout::customer::Customer;
use crate::console::tab::{assert_says, field, html};
use crate::harness::Reply;

on_both_engines!(
    async fn a_refund_has_a_reason_and_can_be_made_by_choosing_lines(database: &TestDatabase) {
        let (shop, tab) = open(database, "").await;
        let id = Customer::who_paid(&shop, with(order(), json!({ "reference": "order-1" })))
            .await
            .id;
        let form = format!("/payments/{id}/refund");
        for (choice, says) in [
            ("", "at least one item"),
            ("line-0=3", "no more than what is left"),
            ("line-0=1.5", "whole number"),
            ("line-2=1", "no more than what is left"),
        ] {
            let refused = tab.get(&format!("{form}?by=lines&{choice}")).await;
            assert_says(&html(&refused, 422), says);
        }

        // 800 and 400, less a quarter.
        let page = tab
            .page(&format!("{form}?by=lines&line-0=%D9%A1&line-1=1"))
            .await;
        assert_eq!(field(&page, "amount"), "900.00");
        let chosen = [
            ("by", "lines"),
            ("line-0", "١"),
            ("line-1", "1"),
            ("amount", "900.00"),
            ("seen", "0"),
        ];
        let too_long = "é".repeat(1001);
        let refused = tab
            .submit(&form, &[&chosen[..], &[("reason", &too_long)]].concat())
            .await;
        let refused = html(&refused, 422);
        assert!(refused.contains(&too_long) && field(&refused, "line-1") == "1");
        let confirmed = [&chosen[..], &[("reason", "Couverture <déchirée>")]].concat();
        for click in <[_; 2]>::from(tokio::join!(
            tab.submit(&form, &confirmed),
            tab.submit(&form, &confirmed)
        )) {
            assert_eq!(click.status, 303);
        }
        let payment = shop.until_status(&id, "partially_refunded").await;
        assert_eq!(payment["amount_refunded"], "900.00");
        assert_eq!(payment["operations"][0]["reason"], "Couverture <déchirée>");
        let shown = tab.page(&format!("/payments/{id}")).await;
        assert!(shown.contains("déchirée") && shown.contains("Refunded: 1"));
        assert!(!tab.page(&form).await.contains("line-1"));
        let event = shop.delivered(&id, "payment.refunded").await;
        assert!(!event.body.contains("Couverture"));

        for reason in ["Retard", "Another word"] {
            let body = json!({ "amount": 100, "reason": reason });
            let refund = Reply::to(shop.operation(&id, "refunds", "late", body)).await;
            assert_eq!(refund.json(200)["reason"], "Retard");
        }
        let command =
            "payments refund order-1 --idempotency-key gift --amount 50 --reason Geste --json";
        for _ in 0..2 {
            assert_eq!(
                crate::cli::run(&shop.folder, command, 0).await.json()["reason"],
                "Geste"
            );
        }
        shop.until(&id, "three refunds", |it| {
            it["amount_refunded"] == "1050.00"
        })
        .await;
        let last = tab.page(&format!("{form}?by=lines&line-0=1")).await;
        assert_eq!(field(&last, "amount"), "450.00");
    }
);
