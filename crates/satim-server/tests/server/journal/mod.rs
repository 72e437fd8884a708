//! The journal of movements: its route, its command, its page and its files.

mod files;
mod months;

use serde_json::{Value, json};
use testkit::{TestDatabase, on_both_engines};

use crate::harness::{Reply, Shop, text};
use crate::stored_data::{fixtures, load, serve_without_worker};

async fn refund(shop: &Shop, id: &str, dinars: u32) {
    let refund = shop.operation(id, "refunds", "return-1", json!({ "amount": dinars }));
    Reply::to(refund).await.json(200);
    shop.until_status(id, "partially_refunded").await;
}

fn centimes(amount: &Value) -> i64 {
    amount.as_str().unwrap().replace('.', "").parse().unwrap()
}

on_both_engines!(
    async fn the_route_and_the_command_list_movements_oldest_first(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.paid("order-1").await;
        refund(&shop, &id, 400).await;
        let attempt = shop.payment(&id).await["attempts"][0].clone();

        let first = shop.server.get("/v1/movements?limit=1").await.json(200);
        let next = format!("/v1/movements?cursor={}", text(&first, "next_cursor"));
        let last = shop.server.get(&next).await.json(200);
        assert_eq!(last["next_cursor"], Value::Null);
        let (paid, refunded) = (&first["data"][0], &last["data"][0]);
        let expected = json!({
            "id": refunded["id"], "kind": "refund", "amount": "-400.00", "currency": "DZD", "at": refunded["at"],
            "payment": id, "reference": "order-1", "attempt_id": attempt["id"], "order_id": order,
            "order_number": attempt["order_number"], "approval_code": attempt["approval_code"],
            "set_aside": false, "internal": false,
        });
        assert_eq!(refunded, &expected);
        assert_eq!([&paid["kind"], &paid["amount"]], ["payment", "1500.00"]);

        let listed = async |more: &[&str]| {
            let arguments = [&["movements", "--json"], more].concat();
            shop.folder.run(&arguments).await.json()
        };
        assert_eq!(listed(&[]).await, json!({ "data": [paid, refunded] }));
        let at = text(refunded, "at");
        assert_eq!(listed(&["--from", at]).await, json!({ "data": [refunded] }));
        assert_eq!(listed(&["--to", at]).await, json!({ "data": [paid] }));
        assert_eq!(listed(&["--month", "2020-02"]).await, json!({ "data": [] }));
        for query in ["cursor=pay_1", "from=31/12/2026", "limit=101"] {
            let refused = shop.server.get(&format!("/v1/movements?{query}")).await;
            refused.problem(422, "invalid_field");
        }
    }

    async fn k2_the_journal_of_the_first_release_adds_up(database: &TestDatabase) {
        load(database, &fixtures().join("1")).await;
        let (_folder, server) = serve_without_worker(database).await;
        let journal = server.get("/v1/movements").await.json(200);
        let journal = journal["data"].as_array().unwrap();
        let line = |it: &Value| {
            let mark = if it["set_aside"] == true {
                " aside"
            } else {
                ""
            };
            format!(
                "{} {} {}{mark}",
                text(it, "reference"),
                text(it, "kind"),
                text(it, "amount")
            )
        };
        assert_eq!(
            Vec::from_iter(journal.iter().map(line)),
            [
                "refunded payment 1500.00",
                "refunded refund -500.00",
                "in-review payment 1500.00 aside",
                "reviewed payment 1500.00 aside",
                "reviewed refund -1500.00 aside",
                "unknown-refund payment 1500.00",
            ]
        );
        let payments = server.get("/v1/payments").await.json(200);
        for payment in payments["data"].as_array().unwrap() {
            let own = journal.iter().filter(|it| it["payment"] == payment["id"]);
            let counted = Vec::from_iter(own.filter(|it| it["set_aside"] == false));
            assert_eq!(
                counted
                    .iter()
                    .map(|it| centimes(&it["amount"]))
                    .sum::<i64>(),
                centimes(&payment["amount_captured"]) - centimes(&payment["amount_refunded"])
            );
            assert_eq!(
                counted.first().map_or(&Value::Null, |it| &it["at"]),
                &payment["paid_at"]
            );
        }
    }
);
