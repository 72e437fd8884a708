use serde_json::{Value, json};
use testkit::{TestDatabase, on_both_engines};

use crate::harness::{Folder, Shop, text};

fn references(page: &Value) -> Vec<&str> {
    page["data"]
        .as_array()
        .unwrap()
        .iter()
        .map(|payment| text(payment, "reference"))
        .collect()
}

on_both_engines!(
    async fn payments_are_paged_and_filtered(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        shop.create("a").await;
        let (_, order) = shop.paid("b").await;
        shop.create("c").await;
        let list = async |query: &str| {
            shop.server
                .get(&format!("/v1/payments?{query}"))
                .await
                .json(200)
        };

        let first = list("limit=2").await;
        assert_eq!(references(&first), ["c", "b"]);
        let second = list(&format!("limit=2&cursor={}", text(&first, "next_cursor"))).await;
        assert_eq!(
            (references(&second), &second["next_cursor"]),
            (vec!["a"], &json!(null))
        );

        let b_created = text(&first["data"][1], "created_at");
        for (query, expected) in [
            ("reference=a", vec!["a"]),
            ("reference=%00", vec![]),
            (&format!("search={order}"), vec!["b"]),
            ("status=open", vec!["c", "a"]),
            ("review=true", vec![]),
            (
                "review=false&from=2001-01-01&to=2999-01-01",
                vec!["c", "b", "a"],
            ),
            (&format!("from={b_created}"), vec!["c", "b"]),
            (&format!("to={b_created}"), vec!["a"]),
            (
                &format!("from={}", b_created.replace('Z', "+00:00")),
                vec!["c", "b"],
            ),
        ] {
            assert_eq!(references(&list(query).await), expected, "{query}");
        }
    }

    async fn a_bad_parameter_is_named(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("a").await;
        for (path, field) in [
            (&*format!("payments/{id}?expand=events"), "expand"),
            (&format!("payments/{id}/timeline?limit=1"), "limit"),
            (&format!("payments/{id}/receipt.pdf?lang=ar"), "lang"),
            ("jobs/job_1?state=dead", "state"),
            ("payments?limit=0", "limit"),
            ("payments?limit=ten", "limit"),
            ("payments?status=payed", "status"),
            ("payments?status=open&status=paid", "status"),
            ("payments?from=01/02/2027", "from"),
            ("payments?cursor=x", "cursor"),
            ("payments?page=2", "page"),
            ("events?limit=101", "limit"),
            ("events?cursor=x", "cursor"),
            ("jobs?state=gone", "state"),
        ] {
            let problem = shop
                .server
                .get(&format!("/v1/{path}"))
                .await
                .problem(422, "invalid_field");
            assert_eq!(problem["field"], field, "{path}");
        }
        shop.server
            .get("/v1/jobs?kind=%00")
            .await
            .problem(422, "invalid_field");
    }

    async fn an_inbox_alone_has_a_feed_and_no_payments(database: &TestDatabase) {
        let folder = Folder::new(database);
        let server = folder.serve().await;
        assert!(server.get("/v1/events").await.json(200)["next_cursor"].is_string());
        let problem = server.get("/v1/payments").await.problem(404, "not_found");
        assert!(text(&problem, "detail").contains("[gateway]"));
    }
);
