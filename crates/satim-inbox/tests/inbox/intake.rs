use std::collections::HashSet;

use futures_util::future::join_all;
use jiff::Timestamp;
use satim_inbox::limits::MAX_BODY_BYTES;
use satim_inbox::{Environment, Intake, Outbox, Replay, Scheme, Scope, SigningSecret, Source};
use serde_json::json;
use testkit::{Receiver, TestDatabase};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::fixtures::*;
use crate::sender::*;

/// The status line that answers a request which is never finished.
async fn answer_to_unfinished(sender: &Sender, header: &str, body: &str) -> String {
    let mut socket = TcpStream::connect(sender.address).await.unwrap();
    let request = format!("POST /hooks/monedo HTTP/1.1\r\nhost: test\r\n{header}\r\n\r\n{body}");
    socket.write_all(request.as_bytes()).await.unwrap();
    let mut status = [0; 12];
    socket.read_exact(&mut status).await.unwrap();
    String::from_utf8_lossy(&status).into_owned()
}

#[tokio::test]
async fn a_refusal_that_leaves_the_body_unread_says_that_the_connection_closes() {
    let place = TestDatabase::sqlite();
    let sender = Sender::to_monedo_source(&Outbox::new(open(&place).await)).await;
    for (source, rest, status) in [
        ("monedo", "content-length: 50000000\r\n\r\n", 413),
        ("nobody", "content-length: 9\r\n\r\n{", 404),
        (
            "monedo",
            "transfer-encoding: chunked\r\n\r\nnot a size\r\n",
            400,
        ),
    ] {
        let mut socket = TcpStream::connect(sender.address).await.unwrap();
        let request = format!("POST /hooks/{source} HTTP/1.1\r\nhost: test\r\n{rest}");
        socket.write_all(request.as_bytes()).await.unwrap();
        let mut answer = String::new();
        socket.read_to_string(&mut answer).await.unwrap();
        assert!(
            answer.starts_with(&format!("HTTP/1.1 {status}")),
            "{answer}"
        );
        assert!(answer.contains("\r\nconnection: close\r\n"), "{answer}");
    }
}

testkit::on_both_engines!(
    async fn j1_an_acknowledged_event_is_stored_with_its_job_and_forwarded(place: &TestDatabase) {
        let (database, receiver) = (open(place).await, Receiver::start().await);
        let outbox = outbox_to(
            &database,
            webhook("shop", &receiver).events(["monedo.*"]).unwrap(),
        );
        let original = r#"{"id": "evt_1", "type":"order.paid", "n": 1.10000000000000000001, "s": "é\u0000\ud800"}"#;
        assert_eq!(
            Sender::to_monedo_source(&outbox)
                .await
                .post("monedo", original)
                .await
                .status(),
            204
        );

        let restarted = outbox_to(&open(place).await, webhook("shop", &receiver));
        assert_eq!(courier(&restarted).run_due().await.unwrap(), 1);
        let body = receiver.received().remove(0).body;
        assert!(body.contains(r#""type":"monedo.order.paid""#), "{body}");
        assert!(
            body.ends_with(&format!(r#""data":{{"event":{original}}}}}"#)),
            "{body}"
        );
        assert_eq!(
            restarted.events(None, 10).await.unwrap().events[0].body(),
            body
        );
    }

    async fn j1_an_event_whose_job_cannot_be_stored_is_not_acknowledged(place: &TestDatabase) {
        let (database, receiver) = (open(place).await, Receiver::start().await);
        let sender =
            Sender::to_monedo_source(&outbox_to(&database, webhook("shop", &receiver))).await;
        database
            .query("CREATE UNIQUE INDEX one_job_only ON inbox_jobs (kind)")
            .execute()
            .await
            .unwrap();
        assert_eq!(
            [sender.send("evt_1").await, sender.send("evt_2").await],
            [204, 503]
        );
        assert_eq!(count(&database, "inbox_events").await, 1);
    }

    async fn j1_an_event_that_the_database_refuses_fails_no_neighbour(place: &TestDatabase) {
        let database = open(place).await;
        let sender = &Sender::to_monedo_source(&Outbox::new(database.clone())).await;
        let trap = "CREATE UNIQUE INDEX one_bad_only ON inbox_events (type) WHERE source_id > 'x'";
        database.query(trap).execute().await.unwrap();
        assert_eq!(sender.send("x_first").await, 204);

        let ids = (0..40).map(|number| {
            if number % 10 == 5 {
                format!("x_{number}")
            } else {
                format!("evt_{number}")
            }
        });
        for (status, id) in
            join_all(ids.map(|id| async move { (sender.send(&id).await, id) })).await
        {
            assert_eq!(status, if id.starts_with('x') { 503 } else { 204 }, "{id}");
        }
        assert_eq!(count(&database, "inbox_events").await, 37);
    }

    async fn j1_input_that_can_never_be_stored_is_400_and_harms_no_other_request(
        place: &TestDatabase,
    ) {
        let database = open(place).await;
        let sender = &Sender::to_monedo_source(&Outbox::new(database.clone())).await;
        let nested = format!(
            r#"{{"id":"a","type":"b","data":{}{}}}"#,
            "[".repeat(200_000),
            "]".repeat(200_000)
        );
        let cases: Vec<(Vec<u8>, &str)> = vec![
            (paid("evt\0", "o").into(), "id holds a control character"),
            (paid(&"e".repeat(10_000), "o").into(), "MAX_ID_BYTES"),
            (paid("", "o").into(), "id is empty"),
            (nested.into(), "MAX_JSON_DEPTH"),
            (
                json!({ "id": "a", "type": "t".repeat(256) })
                    .to_string()
                    .into(),
                "type is longer",
            ),
            (
                r#"{"id":7,"type":"a"}"#.into(),
                "id is missing, or is not a text",
            ),
            (r#"{"id":"a"}"#.into(), "type is missing"),
            (
                r#"{"id":"a","id":"b","type":"a"}"#.into(),
                "unexpected value",
            ),
            (
                r#"{"id":"a","type":"b","livemode":true}"#.into(),
                "this is the test environment",
            ),
            (
                r#"{"id":"a","type":"b","livemode":"false"}"#.into(),
                "neither true nor false",
            ),
            (r#"["a","b",false]"#.into(), "not a JSON object"),
            (r#"{"id":"a","type":"b"} and more"#.into(), "not JSON"),
            (Vec::new(), "not JSON"),
            (b"{\"id\":\"\xff\"}".into(), "not UTF-8"),
        ];
        let bad = cases.len();
        join_all(
            cases
                .into_iter()
                .enumerate()
                .map(|(number, (body, cause))| async move {
                    let good = format!("evt_{number}");
                    let (refused, accepted) =
                        tokio::join!(sender.post("monedo", body), sender.send(&good));
                    assert_problem(refused, 400, cause).await;
                    assert_eq!(accepted, 204);
                }),
        )
        .await;
        assert_eq!(count(&database, "inbox_events").await, bad as i64);
    }

    async fn input_at_the_limits_is_stored_and_a_larger_body_is_not_read(place: &TestDatabase) {
        let database = open(place).await;
        let sender = Sender::to_monedo_source(&Outbox::new(database.clone())).await;
        let body = |padding| {
            json!({ "id": "i".repeat(255), "type": "t".repeat(255), "text": "[".repeat(padding) })
                .to_string()
        };
        assert_eq!(
            sender
                .post("monedo", body(MAX_BODY_BYTES - body(0).len()))
                .await
                .status(),
            204
        );

        assert_eq!(
            answer_to_unfinished(&sender, "content-length: 50000000", "").await,
            "HTTP/1.1 413"
        );
        let chunk = format!("{:x}\r\n{}", 50_000_000, " ".repeat(MAX_BODY_BYTES + 1));
        assert_eq!(
            answer_to_unfinished(&sender, "transfer-encoding: chunked", &chunk).await,
            "HTTP/1.1 413"
        );
    }

    async fn j2_duplicates_that_race_across_instances_make_one_event(place: &TestDatabase) {
        let (database, receiver) = (open(place).await, Receiver::start().await);
        let mut senders = Vec::new();
        for _ in 0..2 {
            senders.push(
                Sender::to_monedo_source(&outbox_to(
                    &open(place).await,
                    webhook("shop", &receiver),
                ))
                .await,
            );
        }
        let ids = ["a", "b", "c", "d", "e"];
        let statuses = join_all((0..50).map(|turn| senders[turn % 2].send(ids[turn % 5]))).await;
        assert_eq!(statuses, [204; 50]);
        assert_eq!(
            (
                count(&database, "inbox_events").await,
                count(&database, "inbox_jobs").await
            ),
            (5, 5)
        );
    }

    async fn j2_the_same_id_in_another_source_app_or_environment_is_another_event(
        place: &TestDatabase,
    ) {
        let receiver = Receiver::start().await;
        let mut outboxes = Vec::new();
        for (app, environment) in [
            ("shop", Environment::Test),
            ("shop", Environment::Live),
            ("other", Environment::Test),
        ] {
            let database = open_as(place.url(), Scope::new(app, environment).unwrap()).await;
            let outbox = outbox_to(&database, webhook("shop", &receiver));
            let intake = Intake::new(outbox.clone())
                .with_source(source("one"))
                .unwrap();
            let sender = Sender::to(&intake.with_source(source("two")).unwrap()).await;
            for source in ["one", "two"] {
                assert_eq!(
                    sender
                        .post(source, r#"{"id":"evt_1","type":"a"}"#)
                        .await
                        .status(),
                    204
                );
            }
            outboxes.push(outbox);
        }
        let foreign = jobs(outboxes[1].database()).await[0].id;
        assert!(outboxes[0].database().job(foreign).await.unwrap().is_none());
        assert_eq!(
            outboxes[0].database().replay(foreign).await.unwrap(),
            Replay::NotFound
        );
        for outbox in &outboxes {
            assert_eq!(outbox.events(None, 10).await.unwrap().events.len(), 2);
            assert_eq!(courier(outbox).run_due().await.unwrap(), 2);
        }
        let received = receiver.received();
        assert_eq!(
            received
                .iter()
                .map(|each| each.header("webhook-id"))
                .collect::<HashSet<_>>()
                .len(),
            6
        );
    }

    async fn forged_stale_misaddressed_and_unwanted_requests_store_nothing(place: &TestDatabase) {
        let database = open(place).await;
        let refunds_only = source("monedo").events(["refund.*"]).unwrap();
        let sender = Sender::to(
            &Intake::new(Outbox::new(database.clone()))
                .with_source(refunds_only)
                .unwrap(),
        )
        .await;
        let (body, now) = (
            r#"{"id":"evt_1","type":"refund.made"}"#,
            Timestamp::now().as_second(),
        );
        for (secret, seconds, cause) in [
            ("a guess", now, "does not match"),
            (MONEDO_SECRET, now - 400, "300 s"),
        ] {
            let request = sender.unsigned("monedo").header(
                "monedo-signature",
                monedo_header(secret, seconds, body.as_bytes()),
            );
            assert_problem(request.body(body).send().await.unwrap(), 400, cause).await;
        }
        assert_problem(
            sender.unsigned("monedo").body(body).send().await.unwrap(),
            400,
            "missing",
        )
        .await;
        assert_problem(sender.post("stranger", body).await, 404, "no such source").await;
        assert_problem(sender.post("%ff", body).await, 404, "no such source").await;
        assert_eq!(sender.send("of_another_type").await, 204);
        assert_eq!(count(&database, "inbox_events").await, 0);
    }

    async fn a_standard_webhook_is_deduplicated_by_its_header(place: &TestDatabase) {
        let outbox = Outbox::new(open(place).await);
        let source = Source::new(
            "crm",
            Scheme::StandardWebhooks,
            [SigningSecret::new(WEBHOOK_SECRET)],
        )
        .unwrap();
        let sender = Sender::to(&Intake::new(outbox.clone()).with_source(source).unwrap()).await;
        let (body, now) = (
            r#"{"type":"contact.created"}"#,
            Timestamp::now().as_second(),
        );
        for id in ["msg_1", "msg_1", "msg_2"] {
            let signature = standardwebhooks::Webhook::new(WEBHOOK_SECRET)
                .unwrap()
                .sign(id, now, body.as_bytes())
                .unwrap();
            let request = sender
                .unsigned("crm")
                .header("webhook-id", id)
                .header("webhook-timestamp", now);
            assert_eq!(
                request
                    .header("webhook-signature", signature)
                    .body(body)
                    .send()
                    .await
                    .unwrap()
                    .status(),
                204
            );
        }
        let events = outbox.events(None, 10).await.unwrap().events;
        assert_eq!(
            events
                .iter()
                .map(|event| event.event_type())
                .collect::<Vec<_>>(),
            ["crm.contact.created"; 2]
        );
    }
);
