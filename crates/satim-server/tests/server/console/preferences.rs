use reqwest::Method;
use serde_json::{Value, json};
use testkit::TestDatabase;

use super::open;
use super::tab::{assert_says, field, html};
use crate::harness::{Reply, Shop};

async fn stored(shop: &Shop) -> Value {
    shop.server.get("/v1/preferences").await.json(200)
}

async fn patch(shop: &Shop, body: Value) -> Reply {
    Reply::to(
        shop.server
            .api(Method::PATCH, "/v1/preferences")
            .json(&body),
    )
    .await
}

testkit::on_both_engines!(
    async fn the_console_and_the_api_change_the_same_preferences(database: &TestDatabase) {
        let (shop, tab) = open(database).await;
        let nothing =
            json!({ "send_receipts": false, "remind_days": [], "erase_after_days": null });
        assert_eq!(stored(&shop).await, nothing);

        let form = [
            ("send_receipts", "on"),
            ("days_before", " ٣ "),
            ("on_the_day", "on"),
            ("days_after", "15، 7;7"),
        ];
        let saved = tab.follow(tab.submit("/preferences", &form).await).await;
        assert_eq!(field(&saved, "days_after"), "7, 15");
        let changed = patch(&shop, json!({ "erase_after_days": 400 }))
            .await
            .json(200);
        let all = json!({ "send_receipts": true, "remind_days": [-3, 0, 7, 15], "erase_after_days": 400 });
        assert_eq!((&changed, &stored(&shop).await), (&all, &all));
        assert_says(&tab.page("/preferences").await, "After 400 days");

        // This tab was drawn before the period was set.
        assert_eq!(tab.submit("/preferences", &form).await.status, 303);
        assert_eq!(stored(&shop).await, all);
        let kept = patch(&shop, json!({ "erase_after_days": null }))
            .await
            .json(200);
        assert_eq!(kept["erase_after_days"], Value::Null);
    }
);

#[tokio::test]
async fn a_bad_choice_or_an_unconfirmed_erasure_saves_nothing() {
    let database = TestDatabase::sqlite();
    let (shop, tab) = open(&database).await;
    let before = stored(&shop).await;
    for (name, typed, says) in [
        ("days_before", "61", "up to 60"),
        ("days_after", "1.5", "up to 365"),
        ("days_after", "1 2 3 4 5 6 7", "at most 6 reminders"),
        ("erase_after_days", "90", "tick the last box"),
    ] {
        let refused = tab
            .submit("/preferences", &[("send_receipts", "on"), (name, typed)])
            .await;
        assert_says(&html(&refused, 422), says);
    }
    for (name, value) in [
        ("remind_days", json!([366])),
        ("erase_after_days", json!(30)),
    ] {
        let problem = patch(&shop, json!({ "send_receipts": true, name: value })).await;
        assert_eq!(problem.problem(422, "invalid_field")["field"], name);
    }
    assert_eq!(stored(&shop).await, before);

    tab.submit(
        "/preferences",
        &[("erase_after_days", "90"), ("understood", "on")],
    )
    .await;
    assert_eq!(stored(&shop).await["erase_after_days"], 90);
}
