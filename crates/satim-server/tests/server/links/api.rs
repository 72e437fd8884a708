use futures_util::future::join_all;
use reqwest::Method;
use serde_json::{Value, json};
use testkit::{TestDatabase, on_both_engines};

use super::{ask, buy, change, create, places, start};
use crate::harness::{Reply, Shop, text};

async fn with_key(shop: &Shop, path: &str, key: &str, body: Value) -> Reply {
    let request = shop.server.api(Method::POST, path);
    Reply::to(request.header("idempotency-key", key).json(&body)).await
}

on_both_engines!(
    async fn a_repeated_request_makes_one_link_and_one_payment(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let terms = json!({ "title": "Sortie", "amount": 1500 });
        let mut path = "/v1/links".to_owned();
        for body in [terms, json!({})] {
            let replies =
                join_all((0..6).map(|_| with_key(&shop, &path, "click", body.clone()))).await;
            let (new, repeats): (Vec<_>, Vec<_>) = replies.iter().partition(|it| it.status == 201);
            assert_eq!(new.len(), 1);
            let id = text(&new[0].json(201), "id").to_owned();
            assert!(repeats.iter().all(|it| it.json(200)["id"] == *id));
            let listed = shop.server.get(&path).await.json(200);
            assert_eq!(listed["data"].as_array().unwrap().len(), 1);
            path = format!("{path}/{id}/payments");
        }
        let other = json!({ "title": "Another" });
        let reused = with_key(&shop, "/v1/links", "click", other.clone()).await;
        reused.problem(409, "idempotency_key_reused");
        let too_long = with_key(&shop, "/v1/links", &"k".repeat(256), other).await;
        assert_eq!(
            too_long.problem(422, "invalid_field")["field"],
            "Idempotency-Key"
        );
    }
);

#[tokio::test]
async fn a_change_keeps_what_it_leaves_out_and_null_removes_a_term() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let terms = json!({
        "title": "Don", "description": "Pour la bibliothèque", "language": "ar",
        "min_amount": "100.00", "max_amount": "9000.00", "suggested_amounts": ["500.00", "1000.00"],
        "max_payments": 5, "expires_at": "2099-01-01T00:00:00Z",
        "required_details": ["name"], "fields": [{ "label": "Classe", "required": true }],
    });
    let link = create(&shop, terms.clone()).await;
    let holds = |link: &Value, expected: &Value| {
        for (name, value) in expected.as_object().unwrap() {
            assert_eq!(&link[name], value, "{name}");
        }
    };
    let paused = change(&shop, &link, json!({ "paused": true }))
        .await
        .json(200);
    holds(&paused, &terms);
    ask(&shop, &link, json!({}))
        .await
        .problem(409, "link_paused");

    for (bad, field) in [
        (json!({ "title": null }), "title"),
        (json!({ "max_amount": 99 }), "max_amount"),
        (json!({ "max_quantity": 2 }), "max_quantity"),
        (
            json!({ "amount": "1500", "min_amount": "100" }),
            "min_amount",
        ),
        (
            json!({ "suggested_amounts": [500, "a lot"] }),
            "suggested_amounts[1]",
        ),
        (
            json!({ "expires_at": "2001-01-01T00:00:00Z", "paused": false }),
            "expires_at",
        ),
        (json!({ "places": 3 }), "places"),
    ] {
        let problem = change(&shop, &link, bad)
            .await
            .problem(422, "invalid_field");
        assert_eq!(problem["field"], field);
    }
    assert_eq!(shop.server.get(&link).await.json(200), paused);

    let changes = json!({
        "amount": "1500.00", "description": null, "max_payments": null, "expires_at": null,
        "required_details": null, "fields": null, "paused": false,
    });
    let expected = json!({
        "title": "Don", "url": paused["url"], "status": "active", "amount": "1500.00", "min_amount": null,
        "suggested_amounts": [], "description": null, "places_left": null, "expires_at": null, "fields": [],
    });
    holds(&change(&shop, &link, changes).await.json(200), &expected);
    let no_body = shop.server.api(Method::POST, &format!("{link}/payments"));
    let expected = json!({ "amount": "1500.00", "language": "ar", "link_id": paused["id"] });
    holds(&Reply::to(no_body).await.json(201), &expected);
}

on_both_engines!(
    async fn a_links_payments_are_listed_with_their_payers(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let terms = json!({
            "title": "Sortie", "amount": "500", "max_quantity": 3, "max_payments": 5, "fields": [{ "label": "Classe" }],
        });
        let link = create(&shop, terms).await;
        let answers = json!([{ "label": "Classe", "value": "4 AM" }]);
        let purchase =
            json!({ "quantity": 3, "customer": { "name": "Parent A" }, "answers": answers });
        let first = buy(&shop, &link, purchase).await;
        let (open, last) = (
            start(&shop, &link, json!({})).await,
            buy(&shop, &link, json!({})).await,
        );
        assert_eq!(places(&shop, &link).await, json!(["full", 4, 1, 0]));
        ask(&shop, &link, json!({})).await.problem(409, "link_full");

        let page = async |query: &str| {
            shop.server
                .get(&format!("{link}/payments?{query}"))
                .await
                .json(200)
        };
        let all = page("").await;
        assert_eq!(
            [0, 1, 2].map(|it| text(&all["data"][it], "id")),
            [&last, &open, &first]
        );
        let newest = page("paid=true&limit=1").await;
        assert_eq!(newest["data"][0]["id"], *last);
        let rest = page(&format!(
            "paid=true&limit=1&cursor={}",
            text(&newest, "next_cursor")
        ))
        .await;
        let mut expected = shop.payment(&first).await;
        let sale = &rest["data"][0];
        assert_eq!(sale["customer"]["name"], "Parent A");
        (expected["quantity"], expected["answers"]) = (json!(3), answers);
        for name in [
            "id",
            "status",
            "amount",
            "metadata",
            "customer_id",
            "quantity",
            "answers",
        ] {
            assert_eq!(sale[name], expected[name], "{name}");
        }
        assert_eq!(rest["next_cursor"], Value::Null);
    }
);
