use satim_inbox::{JobState, NewEvent, Outbox, Replay, SigningSecret, Subscription, Webhook};
use serde_json::json;
use testkit::{Received, Receiver, TestDatabase};

use crate::fixtures::*;

/// By the Standard Webhooks project's own library.
fn verifies(secret: &str, request: &Received) -> bool {
    let theirs = standardwebhooks::Webhook::new(secret).unwrap();
    theirs
        .verify(request.body.as_bytes(), &request.headers)
        .is_ok()
}

testkit::on_both_engines!(
    async fn the_standardwebhooks_library_verifies_what_we_send(place: &TestDatabase) {
        let (database, receiver) = (open_frozen(place).await, Receiver::start().await);
        let outbox = outbox_to(&database, webhook("shop", &receiver));
        publish(&outbox, event("evt_1")).await;
        courier(&outbox).run_due().await.unwrap();

        let request = receiver.received().remove(0);
        assert!(verifies(WEBHOOK_SECRET, &request));
        assert!(!verifies(OTHER_WEBHOOK_SECRET, &request));
        assert_eq!(request.header("webhook-id"), "evt_1");
        assert_eq!(request.header("content-type"), "application/json");
        assert_eq!(
            request.json(),
            json!({ "id": "evt_1", "type": "order.shipped", "timestamp": database.now(), "merchant": "shop", "data": { "item": "thé" } })
        );
    }

    async fn every_unexpired_secret_signs(place: &TestDatabase) {
        let (database, receiver) = (open_frozen(place).await, Receiver::start().await);
        let secrets = [
            SigningSecret::new(WEBHOOK_SECRET).expires(database.now() + SECOND * 2),
            SigningSecret::new(OTHER_WEBHOOK_SECRET).expires(database.now() + SECOND),
        ];
        let outbox = outbox_to(
            &database,
            Webhook::new("shop", &receiver.url(), secrets).unwrap(),
        );
        for id in ["both", "one", "none"] {
            publish(&outbox, event(id)).await;
            courier(&outbox).run_due().await.unwrap();
            database.clock().advance(SECOND);
        }
        let signed_by = |request| {
            (
                verifies(WEBHOOK_SECRET, request),
                verifies(OTHER_WEBHOOK_SECRET, request),
            )
        };
        assert_eq!(
            receiver
                .received()
                .iter()
                .map(signed_by)
                .collect::<Vec<_>>(),
            [(true, true), (true, false)]
        );
        assert!(
            jobs(&database).await[2]
                .last_error
                .as_ref()
                .unwrap()
                .contains("expired")
        );
    }

    async fn j5_a_change_its_event_and_its_jobs_commit_together(place: &TestDatabase) {
        let (database, receiver) = (open(place).await, Receiver::start().await);
        let outbox = outbox_to(
            &database,
            webhook("orders", &receiver).events(["order.*"]).unwrap(),
        )
        .with_webhook(
            webhook("refunds", &receiver)
                .events(["refund.*", "order"])
                .unwrap(),
        )
        .and_then(|outbox| {
            outbox.with_subscription(&Subscription::new("stock", ["order.shipped"])?)
        })
        .unwrap();
        let mut tx = begin_effect(&database, "abandoned").await.unwrap();
        assert!(outbox.publish(&mut tx, event("evt_1")).await.unwrap());
        drop(tx);
        assert_eq!(
            count(&database, "inbox_events").await + count(&database, "inbox_jobs").await,
            0
        );

        assert!(publish(&outbox, event("evt_1")).await);
        assert!(
            !publish(
                &outbox,
                NewEvent::new("evt_1", "order.shipped", &"other data").unwrap()
            )
            .await
        );
        let kinds: Vec<_> = jobs(&database)
            .await
            .into_iter()
            .map(|job| job.kind)
            .collect();
        assert_eq!(kinds, ["webhook:orders", "handler:stock"]);
        assert_eq!(count(&database, "inbox_events").await, 1);
        assert_eq!(
            count(&database, "inbox_jobs WHERE payload IS NOT NULL").await,
            0
        );
    }

    async fn j6_no_transaction_is_open_during_a_delivery(place: &TestDatabase) {
        let (database, receiver) = (open(place).await, Receiver::start().await);
        receiver.delay(HOUR);
        let outbox = outbox_to(&database, webhook("shop", &receiver));
        publish(&outbox, event("evt_1")).await;
        let _running = Running::start(courier(&outbox));
        receiver.wait_for(1).await;

        let mut tx = database.begin().await.unwrap();
        let job = tx
            .query("SELECT state FROM inbox_jobs")
            .for_update()
            .one()
            .await
            .unwrap();
        assert_eq!(job.get::<JobState>("state").unwrap(), JobState::Running);
    }

    async fn j7_a_dead_delivery_is_kept_and_replayed_under_the_same_id(place: &TestDatabase) {
        let (database, receiver) = (open_frozen(place).await, Receiver::start().await);
        let outbox = outbox_to(
            &database,
            webhook("shop", &receiver).retry_schedule([SECOND * 10, HOUR]),
        );
        publish(&outbox, event("evt_1").subject("order-7")).await;
        receiver.answer_with(500, &[], &format!("Fatal\0error\n{}", "x".repeat(100_000)));
        // Each try is by a new worker: the waits are in the database.
        for (waited, runs) in [
            (SECOND, 1),
            (SECOND * 7, 0),
            (SECOND * 3, 1),
            (HOUR, 1),
            (DAY, 0),
        ] {
            database.clock().advance(waited);
            assert_eq!(courier(&outbox).run_due().await.unwrap(), runs);
        }
        let dead = only_job(&database).await;
        assert_eq!((dead.state, dead.attempts.len()), (JobState::Dead, 3));
        assert_eq!(dead.attempts[0].status, Some(500));
        let excerpt = dead.attempts[0].excerpt.as_ref().unwrap();
        assert!(excerpt.starts_with("Fatal error x") && excerpt.len() == 300);

        receiver.answer(204);
        for _dead_then_succeeded in 0..2 {
            assert_eq!(database.replay(dead.id).await.unwrap(), Replay::Queued);
            assert_eq!(courier(&outbox).run_due().await.unwrap(), 1);
        }
        let received = receiver.received();
        assert_eq!(received.len(), 5);
        assert!(
            received
                .iter()
                .all(|each| each.header("webhook-id") == "evt_1" && each.body == received[0].body)
        );

        let timeline = outbox.timeline("order-7").await.unwrap();
        let statuses: Vec<_> = timeline[0].jobs[0]
            .attempts
            .iter()
            .filter_map(|each| each.status)
            .collect();
        assert_eq!(
            (timeline.len(), statuses),
            (1, vec![500, 500, 500, 204, 204])
        );
        assert!(outbox.timeline("order-8").await.unwrap().is_empty());
    }

    async fn j8_a_slow_destination_holds_up_no_other(place: &TestDatabase) {
        let (database, slow, quick) = (
            open(place).await,
            Receiver::start().await,
            Receiver::start().await,
        );
        slow.delay(HOUR);
        let outbox = outbox_to(&database, webhook("slow", &slow).concurrency(2));
        let outbox = outbox.with_webhook(webhook("quick", &quick)).unwrap();
        let _running = Running::start(courier(&outbox));
        for id in 0..20 {
            publish(&outbox, event(&format!("evt_{id}"))).await;
        }
        quick.wait_for(20).await;
        assert_eq!(slow.wait_for(2).await.len(), 2);
    }

    async fn retry_after_is_heeded_up_to_a_day(place: &TestDatabase) {
        let (database, receiver) = (open_frozen(place).await, Receiver::start().await);
        let outbox = outbox_to(
            &database,
            webhook("shop", &receiver).retry_schedule([SECOND; 9]),
        );
        publish(&outbox, event("evt_1")).await;
        let date = jiff::fmt::rfc2822::DateTimePrinter::new()
            .timestamp_to_rfc9110_string(&(database.now() + HOUR));
        for (header, wait) in [
            (&*date.unwrap(), HOUR),
            ("120", SECOND * 120),
            ("18446744073709551615", DAY),
        ] {
            receiver.answer_with(429, &[("retry-after", header)], "");
            assert_eq!(courier(&outbox).run_due().await.unwrap(), 1);
            assert_eq!(
                only_job(&database).await.run_at,
                Some(database.now() + wait)
            );
            database.clock().advance(wait);
        }
    }

    async fn neither_a_redirect_nor_silence_counts_as_delivered(place: &TestDatabase) {
        let (database, receiver, elsewhere) = (
            open_frozen(place).await,
            Receiver::start().await,
            Receiver::start().await,
        );
        let url = format!("{}/events?token=hunter2", receiver.url());
        let outbox = outbox_to(
            &database,
            Webhook::new("shop", &url, [SigningSecret::new(WEBHOOK_SECRET)]).unwrap(),
        );
        publish(&outbox, event("evt_1")).await;
        receiver.go_down();
        courier(&outbox).run_due().await.unwrap();
        receiver.come_up();
        receiver.answer_with(307, &[("location", &elsewhere.url())], "");
        database.clock().advance(HOUR);
        courier(&outbox).run_due().await.unwrap();

        let job = only_job(&database).await;
        assert_eq!(job.state, JobState::Pending);
        assert_eq!(
            job.attempts
                .iter()
                .map(|each| each.status)
                .collect::<Vec<_>>(),
            [None, Some(307)]
        );
        assert!(!format!("{job:?}{outbox:?}").contains("hunter2"));
        assert!(elsewhere.received().is_empty());
    }

    async fn a_test_event_goes_to_one_webhook_and_not_to_the_feed(place: &TestDatabase) {
        let (database, chosen, other) = (
            open(place).await,
            Receiver::start().await,
            Receiver::start().await,
        );
        let outbox = outbox_to(
            &database,
            webhook("chosen", &chosen).events(["payment.*"]).unwrap(),
        );
        let outbox: Outbox = outbox.with_webhook(webhook("other", &other)).unwrap();
        let id = outbox.send_test("chosen").await.unwrap();
        assert_eq!(courier(&outbox).run_due().await.unwrap(), 1);
        assert_eq!(chosen.received()[0].header("webhook-id"), id);
        assert!(outbox.events(None, 10).await.unwrap().events.is_empty());
        assert!(outbox.send_test("unknown").await.is_err());
    }
);
