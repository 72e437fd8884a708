use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use super::{buy_from_a_link, open, order, with};
use crate::checkout::customer::Customer;
use crate::cli::run;
use crate::console::tab::{assert_says, link};
use crate::harness::{Reply, Shop, text};

on_both_engines!(
    async fn an_order_is_shown_everywhere_and_found_by_its_details(database: &TestDatabase) {
        let (shop, tab) = open(database, "").await;
        shop.create("other").await;
        let customer =
            Customer::of_new(&shop, with(order(), json!({ "reference": "order-1" }))).await;
        let checkout = customer.get("").await.text();
        shop.pay(&customer.id, satim_simulator::cards::ACCEPTED)
            .await;
        let payment = shop.until_status(&customer.id, "paid").await;
        assert_eq!(
            payment["items"][1],
            json!({ "name": "Cahier", "quantity": 1, "unit_amount": "400.00" })
        );
        let console = tab.page(&format!("/payments/{}", customer.id)).await;
        let (result, print) = (
            customer.get("/result").await,
            customer.get("/receipt").await,
        );
        for page in [checkout, result.text(), print.text(), console] {
            for words in [
                "Benzaoui",
                "h.benzaoui@example.dz",
                "0550123456",
                "Cahier",
                "2 × 800.00 DZD",
                "500.00 DZD",
            ] {
                assert_says(&page, words);
            }
            assert!(!page.contains("<Benzaoui>") && !page.contains("<b>"));
        }
        let shown = run(&shop.folder, "payments show order-1", 0).await.stdout;
        assert_says(&shown, "Hélène <Benzaoui>");
        assert_says(&shown, "2 × 800.00 = 1600.00: Atlas");

        let event = shop.delivered(&customer.id, "payment.paid").await;
        let id = text(&payment, "customer_id");
        assert!(event.body.contains(id) && !event.body.to_lowercase().contains("benzaoui"));
        let stored = shop
            .server
            .get(&format!("/v1/customers/{id}"))
            .await
            .json(200);
        assert_eq!(stored["phone"], "0550123456");

        for query in [
            "matching=HELENE",
            "matching=%2B213+550+12+34+56",
            "matching=cahier",
            &format!("customer_id={id}"),
        ] {
            let found = shop
                .server
                .get(&format!("/v1/payments?{query}"))
                .await
                .json(200);
            assert_eq!(found["data"], json!([payment]), "{query}");
        }
        let found = tab.page("/payments?search=helene").await;
        assert!(found.contains("Benzaoui") && !found.contains(">other<"));
        let listed = run(&shop.folder, "payments list --matching benzaoui", 0)
            .await
            .stdout;
        assert!(listed.contains("order-1") && !listed.contains("other"));

        let bill =
            json!({ "reference": "canteen", "amount": "900", "customer": order()["customer"] });
        let bill = shop.server.post("/v1/bills", bill).await.json(201);
        let paying = format!("/v1/bills/{}/payments", text(&bill, "id"));
        let paying = shop.server.post(&paying, json!({})).await.json(201);
        let checkout = Reply::to(shop.server.http.get(text(&paying, "checkout_url")))
            .await
            .text();
        assert!(checkout.contains("Benzaoui") && !checkout.contains("0550123456"));

        let bought = buy_from_a_link(&shop, "Zoubida").await;
        let checkout = Reply::to(shop.server.http.get(text(&bought, "checkout_url"))).await;
        assert_says(&checkout.text(), "Zoubida");
        let found = tab.page("/payments?search=zoubida").await;
        assert_says(&tab.page(link(&found, r#"id="payments""#)).await, "Zoubida");
    }
);

#[tokio::test]
async fn a_bad_order_is_refused_with_its_cause_and_a_repeat_changes_nothing() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let request = |more| with(json!({ "reference": "order-1", "amount": "1500" }), more);
    let line =
        |more| json!({ "items": [with(json!({ "name": "Atlas", "unit_amount": "1500" }), more)] });
    for (more, field, cause) in [
        (
            line(json!({ "unit_amount": "1400" })),
            "items",
            "1500.00, and not to 1400.00",
        ),
        (line(json!({ "quantity": 0 })), "items", "line 1: quantity"),
        (line(json!({ "name": " " })), "items", "line 1: name"),
        (line(json!({ "quantity": u32::MAX })), "items", "too large"),
        (line(json!({ "quantity": 1.5 })), "items[0].quantity", "1.5"),
        (
            line(json!({ "unit_amount": "1.234" })),
            "items[0].unit_amount",
            "decimal",
        ),
        (
            json!({ "items": vec![json!({ "name": "a", "unit_amount": 1 }); 201] }),
            "items",
            "at most 200",
        ),
        (
            json!({ "customer": { "email": "secret@" } }),
            "customer.email",
            "one address",
        ),
        (
            json!({ "customer": { "phone": "secret" } }),
            "customer.phone",
            "one number",
        ),
        (
            json!({ "customer": { "name": "secret\r\nBcc:" } }),
            "customer.name",
            "control",
        ),
    ] {
        let problem = shop
            .server
            .post("/v1/payments", request(more))
            .await
            .problem(422, "invalid_field");
        assert_eq!(problem["field"], field, "{problem}");
        assert_says(text(&problem, "detail"), cause);
        assert!(!problem.to_string().contains("secret"));
    }

    let first = shop.create_with(request(order())).await;
    let same = shop.server.post("/v1/payments", request(order())).await;
    assert!(!same.headers.contains_key("satim-ignored-fields"));
    let other = json!({ "customer": { "name": "Karim" }, "failure_url": "https://example.dz/" });
    let other = shop
        .server
        .post("/v1/payments", request(with(line(json!({})), other)))
        .await;
    assert_eq!(
        other.header("satim-ignored-fields"),
        "failure_url, items, customer"
    );
    assert_eq!((same.json(200), other.json(200)), (first.clone(), first));
    let customers = shop.server.get("/v1/customers").await.json(200);
    assert_eq!(customers["data"].as_array().unwrap().len(), 1);
}
