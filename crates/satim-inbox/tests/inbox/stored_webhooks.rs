use satim_inbox::{Database, JobState, NewEvent, Outbox, Replay, SigningSecret, Webhook};
use testkit::{Receiver, TestDatabase, eventually};

use crate::fixtures::*;
use crate::sender::Sender;

async fn store(database: &Database, webhook: &Webhook) -> Outbox {
    let mut tx = database.begin().await.unwrap();
    tx.store_webhook(webhook).await.unwrap();
    tx.commit().await.unwrap();
    let outbox = Outbox::new(database.clone());
    outbox.with_stored_webhook(webhook.clone()).unwrap()
}

async fn remove(database: &Database, name: &str) -> bool {
    let mut tx = database.begin().await.unwrap();
    let was_stored = tx.remove_webhook(name, "owner").await.unwrap();
    tx.commit().await.unwrap();
    was_stored
}

async fn states(database: &Database) -> Vec<JobState> {
    jobs(database).await.iter().map(|job| job.state).collect()
}

/// On SQLite it waits for the only writer, where nobody can see it.
async fn until_one_waits(place: &TestDatabase, database: &Database) {
    eventually("a wait for a lock", || async {
        !place.is_postgres() || lock_waiters(database).await == 1
    })
    .await;
}

testkit::on_both_engines!(
    async fn m5_an_outbox_that_never_heard_of_a_webhook_makes_its_deliveries(place: &TestDatabase) {
        let (database, receiver) = (open(place).await, Receiver::start().await);
        let stale = Outbox::new(database.clone());
        let sender = Sender::to_monedo_source(&stale).await;
        publish(&stale, event("too_early")).await;
        let fresh = store(&database, &webhook("shop", &receiver)).await;

        publish(&stale, event("evt_1")).await;
        assert_eq!(sender.send("evt_2").await, 204);
        publish(
            &Outbox::new(database.for_app("other").unwrap()),
            event("theirs"),
        )
        .await;
        fresh.send_test("shop").await.unwrap();
        assert_eq!(count(&database, "inbox_jobs").await, 3);
        assert_eq!(courier(&fresh).run_due().await.unwrap(), 3);
        assert_eq!(receiver.received().len(), 3);
    }

    async fn m5_the_stored_patterns_choose_the_events(place: &TestDatabase) {
        let (database, receiver) = (open(place).await, Receiver::start().await);
        let wanting = |name, patterns: &[&str]| webhook(name, &receiver).events(patterns).unwrap();
        store(&database, &wanting("exact", &["*"])).await;
        store(&database, &wanting("exact", &["é.b", "c"])).await;
        store(&database, &wanting("prefix", &["é.*", "é.b"])).await;
        store(&database, &wanting("all", &["*"])).await;
        // It is both stored and given, and must get each event once.
        let outbox = outbox_to(&database, wanting("all", &["*"]));
        for (event_type, expected) in [
            ("é.b", "all exact prefix"),
            ("é.bc", "all prefix"),
            ("éa.b", "all"),
            ("é", "all"),
            ("c", "all exact"),
        ] {
            let before = jobs(&database).await.len();
            let event = NewEvent::new(&format!("evt_{before}"), event_type, &()).unwrap();
            publish(&outbox, event).await;
            let made = jobs(&database).await.split_off(before);
            let mut names: Vec<_> = made.iter().map(|it| &it.kind["webhook:".len()..]).collect();
            names.sort();
            assert_eq!(names.join(" "), expected, "{event_type}");
        }

        let mut tx = database.begin().await.unwrap();
        let error = tx.store_webhook(&wanting("many", &["a"; 101])).await;
        assert!(
            error
                .unwrap_err()
                .to_string()
                .contains("MAX_STORED_PATTERNS")
        );
    }

    async fn m5_a_removal_leaves_no_delivery_waiting(place: &TestDatabase) {
        let (database, receiver) = (open(place).await, Receiver::start().await);
        let hook = webhook("shop", &receiver)
            .retry_schedule([])
            .without_excerpts();
        let outbox = store(&database, &hook).await;
        publish(&outbox, event("done")).await;
        courier(&outbox).run_due().await.unwrap();
        receiver.answer_with(500, &[], "a private page");
        publish(&outbox, event("dead")).await;
        courier(&outbox).run_due().await.unwrap();
        publish(&outbox, event("running")).await;
        let running = courier(&outbox).claim().await.unwrap().remove(0);
        publish(&outbox, event("pending")).await;

        assert!(!remove(&database.for_app("other").unwrap(), "shop").await);
        assert!(remove(&database, "shop").await);
        assert!(!remove(&database, "shop").await);
        drop(running.run().await);
        publish(&outbox, event("too_late")).await;
        assert!(outbox.send_test("shop").await.is_err());
        assert_eq!(database.replay_dead(None, None).await.unwrap(), 0);
        let all = jobs(&database).await;
        for job in &all {
            assert_eq!(
                database.replay(job.id).await.unwrap(),
                Replay::WebhookRemoved
            );
        }
        let [done, discarded] = [JobState::Done, JobState::Discarded];
        assert_eq!(
            states(&database).await,
            [done, discarded, discarded, discarded]
        );
        assert_eq!(
            count(&database, "inbox_jobs WHERE discarded_by = 'owner'").await,
            3
        );
        assert_eq!(
            count(&database, "inbox_attempts WHERE status = 500").await,
            1
        );
        assert_eq!(
            count(&database, "inbox_attempts WHERE excerpt <> ''").await,
            0
        );

        store(&database, &hook).await;
        assert_eq!(database.replay(all[3].id).await.unwrap(), Replay::Queued);
    }

    async fn m5_a_removal_waits_for_a_publish_and_discards_its_delivery(place: &TestDatabase) {
        let (database, receiver) = (open(place).await, Receiver::start().await);
        let outbox = store(&database, &webhook("shop", &receiver)).await;
        let mut tx = database.begin().await.unwrap();
        outbox.publish(&mut tx, event("evt_1")).await.unwrap();
        tokio::join!(remove(&database, "shop"), async {
            until_one_waits(place, &database).await;
            tx.commit().await.unwrap();
        });
        assert_eq!(states(&database).await, [JobState::Discarded]);
    }

    async fn m5_a_publish_and_a_replay_wait_for_a_removal(place: &TestDatabase) {
        let (database, receiver) = (open(place).await, Receiver::start().await);
        for round in ["publish", "replay"] {
            let outbox = store(&database, &webhook("shop", &receiver)).await;
            publish(&outbox, event(round)).await;
            courier(&outbox).run_due().await.unwrap();
            let done = jobs(&database).await[0].id;
            let mut tx = database.begin().await.unwrap();
            tx.remove_webhook("shop", "owner").await.unwrap();
            let late = async {
                match round {
                    "publish" => assert!(publish(&outbox, event("late")).await),
                    _ => assert_eq!(database.replay(done).await.unwrap(), Replay::WebhookRemoved),
                }
            };
            tokio::join!(late, async {
                until_one_waits(place, &database).await;
                tx.commit().await.unwrap();
            });
        }
        assert_eq!(states(&database).await, [JobState::Done; 2]);
    }
);

/// Nothing here is resolved or connected to.
#[test]
fn m6_a_plainly_private_url_is_refused_however_it_is_written() {
    let public_only =
        |url| Webhook::new("shop", url, [SigningSecret::new(WEBHOOK_SECRET)])?.public_only();
    for url in [
        "http://localhost/events",
        "https://localhost/events",
        "https://LOCALHOST./events",
        "https://shop.localhost./events",
        "https://shop/events",
        "https://shop.internal/events",
        "https://127.0.0.1/events",
        "https://127.1/events",
        "https://2130706433/events",
        "https://0x7f.0.0.1/events",
        "https://0/events",
        "https://[::1]/events",
        "https://[::ffff:127.0.0.1]/events",
        "https://[64:ff9b::7f00:1]/events",
    ] {
        let error = public_only(url).unwrap_err().to_string();
        assert!(error.contains("public internet"), "{url}: {error}");
    }
    public_only("https://shop.example.dz/events").unwrap();
}
