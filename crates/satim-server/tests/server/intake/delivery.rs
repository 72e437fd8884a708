//! Signing, dead letters and replay.

use serde_json::json;
use standardwebhooks::Webhook;
use testkit::{TestDatabase, eventually_some, on_both_engines};

use crate::harness::inbox::webhook_to;
use crate::harness::{Inbox, WEBHOOK_SECRET, text};

on_both_engines!(
    async fn j7_dead_letters_keep_their_attempts_and_are_replayed_under_the_same_id(
        database: &TestDatabase,
    ) {
        let mut inbox = Inbox::open(database).await;
        inbox
            .restart_with(&(webhook_to(&inbox.webhook) + "retry_schedule = ['10ms']"))
            .await;
        let server = &inbox.server;
        inbox.webhook.answer_with(500, &[], "out of paper");
        for id in ["evt_1", "evt_2", "evt_3"] {
            assert_eq!(server.offer(id).await, 204);
        }
        let dead = eventually_some("three dead letters", || async {
            Some(server.jobs("state=dead").await).filter(|dead| dead.len() == 3)
        })
        .await;
        let attempts = dead[0]["attempts"].as_array().unwrap();
        assert_eq!(attempts.len(), 2);
        assert!(
            attempts
                .iter()
                .all(|attempt| attempt["status"] == 500 && attempt["excerpt"] == "out of paper")
        );
        assert!(
            server
                .get("/metrics")
                .await
                .text()
                .contains("\nsatim_dead_jobs 3\n")
        );

        inbox.webhook.answer(200);
        let replay_one = format!("/v1/jobs/{}/replay", text(&dead[0], "id"));
        server.post(&replay_one, json!({})).await.json(200);
        let replay_all = async |period| {
            server.post("/v1/jobs/replay", period).await.json(200)["replayed"].clone()
        };
        assert_eq!(replay_all(json!({ "to": "2020-01-01" })).await, 0);
        assert_eq!(replay_all(json!({ "from": "2020-01-01" })).await, 2);
        server.until_delivered(3).await;

        server.post(&replay_one, json!({})).await.json(200);
        let mut requests = inbox.webhook.wait_for(10).await;
        requests.retain(|request| request.header("webhook-id") == dead[0]["event_id"]);
        assert_eq!(
            requests
                .iter()
                .map(|request| request.status)
                .collect::<Vec<_>>(),
            [500, 500, 200, 200]
        );
        assert!(
            requests
                .iter()
                .all(|request| request.body == requests[0].body)
        );
        assert_eq!(server.events().await.len(), 3);
    }
);

#[tokio::test]
async fn the_standard_library_verifies_a_delivery_with_each_unexpired_secret() {
    const OLD: &str = "whsec_dGhlLW9sZC1zZWNyZXQtb2YtdGhpcy13ZWJob29r";
    const EXPIRED: &str = "whsec_YS1zZWNyZXQtdGhhdC1oYXMtZXhwaXJlZC1ub3c=";
    let database = TestDatabase::sqlite();
    let mut inbox = Inbox::open(&database).await;
    let secrets = format!(
        "['{WEBHOOK_SECRET}', {{ value = '{OLD}', expires = 2999-01-01 }}, {{ value = '{EXPIRED}', expires = 2020-01-01 }}]"
    );
    let url = inbox.webhook.url();
    inbox
        .restart_with(&format!(
            "webhooks = [{{ name = 'shop', url = '{url}', secrets = {secrets} }}]"
        ))
        .await;
    assert_eq!(inbox.server.offer("طلب é").await, 204);

    let delivery = inbox.webhook.wait_for(1).await.remove(0);
    let verifies = |secret| {
        Webhook::new(secret)
            .unwrap()
            .verify(delivery.body.as_bytes(), &delivery.headers)
            .is_ok()
    };
    assert_eq!(
        [WEBHOOK_SECRET, OLD, EXPIRED].map(verifies),
        [true, true, false]
    );
}
