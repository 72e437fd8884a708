use reqwest::Method;
use serde_json::json;
use testkit::{TestDatabase, on_both_engines};

use crate::harness::{Folder, Reply, Shop, text};

async fn create(shop: &Shop, body: impl Into<reqwest::Body>) -> Reply {
    Reply::to(shop.server.api(Method::POST, "/v1/payments").body(body)).await
}

on_both_engines!(
    async fn a_bad_field_is_named_with_its_cause_and_changes_nothing(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let deep = format!(
            r#""metadata": {}1{}"#,
            r#"{"a":"#.repeat(100_000),
            "}".repeat(100_000)
        );
        let amounts = [
            (r#""0""#, "greater than zero"),
            (r#""-5""#, "negative"),
            (r#""1,500""#, "comma"),
            (r#""1500.505""#, "two decimals"),
            ("1500.505", "two decimals"),
            ("1e3", "decimal number"),
            ("null", "decimal number"),
            (r#""99999999999999999999""#, "at most"),
            (r#""49""#, "50"),
        ];
        let others = [
            ("currency", r#""currency": "GBP""#, "DZD"),
            ("language", r#""language": "de""#, "fr, ar, en"),
            ("capture", r#""capture": "later""#, "automatic, manual"),
            ("description", r#""description": 7"#, "expected a string"),
            ("description", r#""description": "a\u0000b""#, "control"),
            (
                "return_url",
                r#""return_url": "javascript:alert(1)""#,
                "http",
            ),
            ("metadata", r#""metadata": "text""#, "object"),
            ("metadata", &deep, "at most"),
            (
                "expires_at",
                r#""expires_at": "2099-01-01T10:00""#,
                "offset",
            ),
            (
                "expires_at",
                r#""expires_at": "2001-01-01T10:00:00Z""#,
                "future",
            ),
            ("ammount", r#""ammount": "1""#, "unknown field"),
            ("amount", r#""amount": "9000""#, "duplicate"),
        ];
        let amounts = amounts.map(|(amount, cause)| {
            (
                "amount",
                format!(r#"{{"reference": "a", "amount": {amount}}}"#),
                cause,
            )
        });
        let others = others.map(|(field, more, cause)| {
            (
                field,
                format!(r#"{{"reference": "a", "amount": 100, {more}}}"#),
                cause,
            )
        });
        let missing = [
            ("reference", r#"{"amount": 100}"#.to_owned(), "missing"),
            (
                "reference",
                r#"{"reference": " ", "amount": 100}"#.to_owned(),
                "empty",
            ),
            ("amount", r#"{"reference": "a"}"#.to_owned(), "missing"),
        ];
        for (field, body, cause) in amounts.into_iter().chain(others).chain(missing) {
            let problem = create(&shop, body).await.problem(422, "invalid_field");
            assert_eq!(problem["field"], field, "{problem}");
            assert!(
                text(&problem, "detail").contains(cause),
                "no {cause:?} in {problem}"
            );
        }
        for malformed in [
            &b"{\"reference\": "[..],
            b"[1]",
            b"reference=a&amount=100",
            b"{\"a\": \"\xff\"}",
        ] {
            create(&shop, malformed)
                .await
                .problem(400, "malformed_json");
        }
        assert_eq!(
            shop.server.get("/v1/payments").await.json(200)["data"],
            json!([])
        );
    }

    async fn a_payment_is_the_same_however_its_request_was_written(database: &TestDatabase) {
        let shop = Shop::open_with(database, "gateway.allow_centimes = true").await;
        let first = r#"{"reference": "كتاب-1", "amount": 1500.1, "metadata": {"n": 12345678901234567890.10}}"#;
        let created = create(&shop, first).await;
        assert!(created.text().contains(r#"{"n": 12345678901234567890.10}"#));
        let created = created.json(201);
        assert_eq!(created["amount"], "1500.10");
        for same in [
            r#"{"reference": " كتاب-1 ", "amount": " 1500.10 ", "currency": "dzd", "metadata": []}"#,
            "\u{feff}{\"amount\": \"1500.1\",\r\n\"reference\": \"كتاب-1\", \"description\": null}\r\n",
        ] {
            assert_eq!(create(&shop, same).await.json(200)["id"], created["id"]);
        }
        create(&shop, r#"{"reference": "كتاب-1", "amount": 1500}"#)
            .await
            .problem(409, "reference_in_use");
    }

    async fn a_refund_that_is_not_plainly_meant_moves_nothing(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.paid("order-1").await;
        let refund = |route, body| Reply::to(shop.operation(&id, route, "key", body));

        shop.server
            .post(&format!("/v1/payments/{id}/refunds"), json!({}))
            .await
            .problem(400, "missing_idempotency_key");
        let long_key = shop.operation(&id, "refunds", &"k".repeat(256), json!({}));
        let problem = Reply::to(long_key).await.problem(422, "invalid_field");
        assert_eq!(problem["field"], "Idempotency-Key");
        refund("refunds?amount=100", json!({}))
            .await
            .problem(422, "invalid_field");
        for body in [
            json!({ "amount": null }),
            json!({ "amount": 0 }),
            json!({ "amount": "" }),
            json!({ "ammount": 100 }),
        ] {
            refund("refunds", body).await.problem(422, "invalid_field");
        }
        refund("refunds", json!({ "amount": 1501 }))
            .await
            .problem(422, "amount_over_balance");
        assert_eq!(shop.gateway.order(&order).unwrap().refunded, 0);
        assert_eq!(shop.payment(&id).await["operations"], json!([]));
    }

    async fn an_id_that_nothing_has_is_not_found(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let absent = format!("pay_{}", "0".repeat(32));
        for id in [&absent, "x", "%00", "%ff", "job_99999999999999999999"] {
            shop.server
                .get(&format!("/v1/payments/{id}"))
                .await
                .problem(404, "not_found");
            shop.server
                .post(&format!("/v1/jobs/{id}/replay"), json!({}))
                .await
                .problem(404, "not_found");
            let close = shop
                .server
                .post(
                    &format!("/v1/reviews/{id}/close"),
                    json!({ "resolution": "dismiss" }),
                )
                .await;
            close.problem(404, "not_found");
        }
    }

    async fn only_an_unexpired_key_is_let_in(database: &TestDatabase) {
        let keys = r#"api_keys = ["new", { value = "old", expires = 2999-01-01 }, { value = "gone", expires = 2001-01-01 }]"#;
        let folder = Folder::new(database).with(keys);
        let server = folder.serve().await;
        let with = |key: &str| {
            Reply::to(
                server
                    .request(Method::GET, "/v1/events")
                    .header("authorization", key),
            )
        };
        for good in ["Bearer new", "bearer  old"] {
            with(good).await.json(200);
        }
        for bad in ["Bearer gone", "Bearer ne", "Bearer ", "Basic new", "new"] {
            let reply = with(bad).await;
            assert_eq!(reply.problem(401, "unauthorized")["field"], "Authorization");
            assert_eq!(reply.header("www-authenticate"), "Bearer");
        }
        assert!(!server.process.output().contains("gone"));
    }
);
