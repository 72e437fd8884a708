use satim_inbox::{Intake, JobState, Outbox, Reread, Worker};
use serde_json::{Value, json};
use testkit::{Receiver, TestDatabase};

use crate::fixtures::*;
use crate::sender::*;

struct Rig {
    api: Receiver,
    outbox: Outbox,
    sender: Sender,
    worker: Worker,
}

impl Rig {
    async fn new(place: &TestDatabase) -> Self {
        let (outbox, api) = (Outbox::new(open(place).await), Receiver::start().await);
        api.answer_with(200, &[], r#"{"status":"refunded"}"#);
        let reread = Reread::new(&format!("{}/v1/orders/{{id}}?expand=items", api.url())).and_then(
            |reread| {
                reread
                    .api_key("the API key")?
                    .header("Monedo-Version", "2026-09-04")?
                    .events(["order.*"])
            },
        );
        let intake = Intake::new(outbox.clone())
            .with_source(source("monedo").reread(reread.unwrap()).unwrap())
            .unwrap();
        let worker = Worker::new(outbox.database().clone())
            .reread(&intake)
            .unwrap();
        Self {
            sender: Sender::to(&intake).await,
            api,
            outbox,
            worker,
        }
    }

    async fn published(&self) -> Vec<Value> {
        let page = self.outbox.events(None, 100).await.unwrap();
        page.events
            .iter()
            .map(|event| event.data().unwrap())
            .collect()
    }
}

testkit::on_both_engines!(
    async fn j6_the_resource_is_read_by_the_worker_and_never_by_the_request(place: &TestDatabase) {
        let rig = Rig::new(place).await;
        assert_eq!(rig.sender.send("evt_1").await, 204);
        assert!(rig.api.received().is_empty() && rig.published().await.is_empty());

        assert_eq!(rig.worker.run_due().await.unwrap(), 1);
        let request = rig.api.received().remove(0);
        assert_eq!(request.target, "/v1/orders/ord_1?expand=items");
        assert_eq!(request.header("authorization"), "Bearer the API key");
        assert_eq!(request.header("monedo-version"), "2026-09-04");

        assert_eq!(rig.sender.send("evt_1").await, 204);
        assert_eq!(rig.worker.run_due().await.unwrap(), 0);
        let original: Value = serde_json::from_str(&paid("evt_1", "ord_1")).unwrap();
        assert_eq!(
            rig.published().await,
            [json!({ "event": original, "resource": { "status": "refunded" } })]
        );
    }

    async fn an_event_waits_until_its_resource_can_be_read(place: &TestDatabase) {
        let rig = Rig::new(place).await;
        rig.sender.send("evt_1").await;
        for (status, body, published) in [(503, "{}", 0), (200, "<html>", 0), (200, "{}", 1)] {
            rig.api.answer_with(status, &[], body);
            assert_eq!(rig.worker.run_due().await.unwrap(), 1);
            assert_eq!(rig.published().await.len(), published);
            rig.outbox.database().clock().advance(HOUR);
        }
    }

    async fn an_event_with_no_resource_to_read_is_published_without_one(place: &TestDatabase) {
        let rig = Rig::new(place).await;
        rig.sender
            .post("monedo", r#"{"id":"a","type":"order.purged"}"#)
            .await;
        rig.sender
            .post(
                "monedo",
                r#"{"id":"b","type":"customer.made","data":{"object":{"id":"c"}}}"#,
            )
            .await;
        rig.worker.run_due().await.unwrap();
        let published = rig.published().await;
        assert!(
            published.len() == 2 && published.iter().all(|data| data.get("resource").is_none())
        );
        assert!(rig.api.received().is_empty());
    }

    async fn an_id_from_the_payload_cannot_change_the_shape_of_the_url(place: &TestDatabase) {
        let rig = Rig::new(place).await;
        let refused = ["..", ".", "", "../keys", "a/b", "a\\b", "a\nb"];
        for (number, order) in refused.iter().chain(&["a?b#c@d e", "%2e%2e"]).enumerate() {
            assert_eq!(
                rig.sender
                    .post("monedo", paid(&number.to_string(), order))
                    .await
                    .status(),
                204
            );
        }
        rig.worker.run_due().await.unwrap();
        let targets: Vec<_> = rig
            .api
            .received()
            .into_iter()
            .map(|request| request.target)
            .collect();
        assert_eq!(
            targets,
            [
                "/v1/orders/a%3Fb%23c%40d%20e?expand=items",
                "/v1/orders/%252e%252e?expand=items"
            ]
        );
        let jobs = jobs(rig.outbox.database()).await;
        assert_eq!(
            jobs.iter()
                .filter(|job| job.state == JobState::Dead)
                .count(),
            refused.len()
        );
    }

    async fn whatever_the_intake_accepts_can_be_read_again(place: &TestDatabase) {
        let rig = Rig::new(place).await;
        let id = "123456789012345678901234567890";
        let object = format!(r#"{{"id":{id},"note":"cut short \ud83d","weight":1e999}}"#);
        let event = format!(r#"{{"id":"a","type":"order.paid","data":{{"object":{object}}}}}"#);
        assert_eq!(rig.sender.post("monedo", event).await.status(), 204);
        rig.worker.run_due().await.unwrap();
        assert_eq!(only_job(rig.outbox.database()).await.state, JobState::Done);
        assert_eq!(
            rig.api.received()[0].target,
            format!("/v1/orders/{id}?expand=items")
        );
    }

    async fn an_event_is_let_through_once_its_reread_is_no_longer_wanted(place: &TestDatabase) {
        let rig = Rig::new(place).await;
        let database = rig.outbox.database();
        rig.api.answer(404);
        let narrowed = Reread::new(&format!("{}/{{id}}", rig.api.url())).unwrap();
        let narrowed = source("monedo").reread(narrowed.events(["order.made"]).unwrap());
        for (held, source) in [narrowed.unwrap(), source("monedo")]
            .into_iter()
            .enumerate()
        {
            rig.sender.send(&format!("evt_{held}")).await;
            rig.worker.run_due().await.unwrap();
            assert_eq!(rig.published().await.len(), held);

            let job = jobs(database).await.pop().unwrap();
            database.replay(job.id).await.unwrap();
            let intake = Intake::new(rig.outbox.clone()).with_source(source).unwrap();
            let restarted = Worker::new(database.clone()).reread(&intake).unwrap();
            restarted.run_due().await.unwrap();
            assert!(rig.published().await[held].get("resource").is_none());
        }
    }
);
