use reqwest::Method;
use satim_simulator::cards;
use serde_json::{Value, json};
use testkit::{TestDatabase, eventually_some, on_both_engines};

use super::{act, begin_paying, create, read};
use crate::checkout::mishaps::keep_old_pages_open;
use crate::harness::{Reply, Shop, text};

pub(super) async fn patch(shop: &Shop, id: &str, changes: Value) -> Reply {
    let path = format!("/v1/bills/{id}");
    Reply::to(shop.server.api(Method::PATCH, &path).json(&changes)).await
}

on_both_engines!(
    async fn a_bill_is_created_once_corrected_and_paid_once(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let request = json!({
            "reference": "0012", "amount": 1500, "due_on": "2020-01-31", "description": "Fees",
            "customer": { "email": "parent@example.dz" },
        });
        let bill = shop
            .server
            .post("/v1/bills", request.clone())
            .await
            .json(201);
        let id = text(&bill, "id");
        assert!(!bill.to_string().contains("parent@"));
        let late = shop
            .server
            .get("/v1/bills?late=true&reference=0012")
            .await
            .json(200);
        assert_eq!(late["data"], json!([bill]));

        let first = begin_paying(&shop, id).await;
        assert_eq!(act(&shop, id, "payments").await.json(200)["id"], first);
        let stale = json!({ "amount": "1800", "version": bill["version"] });
        patch(&shop, id, stale).await.problem(409, "bill_changed");
        let corrected = patch(&shop, id, json!({ "amount": "1800", "due_on": null }))
            .await
            .json(200);
        assert_eq!(
            (&corrected["due_on"], &corrected["url"]),
            (&Value::Null, &bill["url"])
        );
        assert_eq!(corrected["description"], "Fees");
        assert_eq!(shop.payment(&first).await["status"], "cancelled");
        assert_eq!(
            shop.server
                .post("/v1/bills", request.clone())
                .await
                .json(200),
            corrected
        );
        let mut other = request;
        other["repeat"] = "yearly".into();
        shop.server
            .post("/v1/bills", other)
            .await
            .problem(409, "reference_in_use");

        let second = begin_paying(&shop, id).await;
        shop.pay(&second, cards::ACCEPTED).await;
        shop.until_status(&second, "paid").await;
        assert_eq!(read(&shop, id).await["status"], "paid");
        for action in ["payments", "settle", "void"] {
            act(&shop, id, action).await.problem(409, "bill_not_open");
        }
        act(&shop, id, "reopen").await.problem(409, "bill_paid");
        let summary = shop.server.get("/v1/bills/summary").await.json(200);
        assert_eq!(
            summary["totals"]["paid"],
            json!({ "count": 1, "amount": "1800.00" })
        );
        let history = shop
            .server
            .get(&format!("/v1/bills/{id}/history"))
            .await
            .json(200);
        let [created, change] = &history["data"].as_array().unwrap()[..] else {
            panic!("{history}");
        };
        assert_eq!(
            (text(created, "deed"), text(created, "actor")),
            ("created", "api")
        );
        assert_eq!(
            (text(change, "deed"), text(change, "former_amount")),
            ("corrected", "1500.00")
        );
    }
);

on_both_engines!(
    async fn b3_undoing_a_settlement_never_asks_again_for_money_that_came(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        keep_old_pages_open(&shop);
        let id = &create(&shop, "0012", json!({})).await;
        let payment = begin_paying(&shop, id).await;
        let order = shop.attempt(&payment).await;
        let settle = format!("/v1/bills/{id}/settle");
        let settled = shop
            .server
            .post(&settle, json!({ "note": "Cheque 41" }))
            .await
            .json(200);
        assert_eq!(settled["settlement"]["note"], "Cheque 41");
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        let review = shop.until_review(&payment, "late_payment").await;

        let reopened = act(&shop, id, "reopen").await.json(200);
        assert_eq!(
            (text(&reopened, "status"), &reopened["settlement"]),
            ("open", &Value::Null)
        );
        act(&shop, id, "payments")
            .await
            .problem(409, "payment_in_review");

        assert_eq!(act(&shop, id, "void").await.json(200)["status"], "void");
        let close = format!("/v1/reviews/{review}/close");
        shop.server
            .post(&close, json!({ "resolution": "accept" }))
            .await
            .json(200);
        shop.until_status(&payment, "paid").await;
        assert_eq!(read(&shop, id).await["status"], "void");
        assert_eq!(act(&shop, id, "reopen").await.json(200)["status"], "paid");
        act(&shop, id, "payments")
            .await
            .problem(409, "bill_not_open");
    }
);

#[tokio::test]
async fn a_bad_field_is_named() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    for (field, value, named) in [
        ("due_on", json!("31/01/2027"), "due_on"),
        ("due_on", json!("2027-02-30"), "due_on"),
        ("due_on", json!("2027-01-31T23:30:00Z"), "due_on"),
        ("due_on", json!("0027-01-31"), "due_on"),
        ("repeat", json!("weekly"), "repeat"),
        ("amount", json!("0"), "amount"),
        ("reference", json!("x".repeat(101)), "reference"),
        ("customer", json!({ "email": "nobody" }), "customer.email"),
    ] {
        let mut request = json!({ "reference": "0012", "amount": "1500" });
        request[field] = value;
        let reply = shop.server.post("/v1/bills", request).await;
        assert_eq!(reply.problem(422, "invalid_field")["field"], named);
    }
    for field in ["status", "late", "customer_id", "series_id", "cursor"] {
        let reply = shop.server.get(&format!("/v1/bills?{field}=what")).await;
        assert_eq!(reply.problem(422, "invalid_field")["field"], field);
    }
}

#[tokio::test]
async fn the_service_repeats_a_bill_and_the_commands_show_it() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let series =
        json!({ "due_on": "2020-01-15", "repeat": "monthly", "customer": { "name": "Pupil A" } });
    let id = create(&shop, "0012", series).await;
    eventually_some("the series to catch up", || async {
        let page = shop
            .server
            .get(&format!("/v1/bills?series_id={id}"))
            .await
            .json(200);
        page["data"].get(3).cloned()
    })
    .await;
    assert_eq!(
        act(&shop, &id, "stop").await.json(200)["repeat"],
        Value::Null
    );

    let listed = shop.folder.run(&["bills", "list", "--json"]).await.json();
    assert_eq!(listed, shop.server.get("/v1/bills").await.json(200));
    let shown = shop.folder.run(&["bills", "show", "0012"]).await;
    for fact in [&id, "open, late", "Pupil A", "stopped"] {
        assert!(shown.stdout.contains(fact), "{shown:?}");
    }
    let missing = shop.folder.run(&["bills", "show", "12"]).await;
    assert!(
        missing.code == 1 && missing.stderr.contains("no bill has"),
        "{missing:?}"
    );
}
