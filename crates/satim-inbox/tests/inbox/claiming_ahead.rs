//! Deliveries to a quick receiver are claimed before a slot is free.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use axum::Router;
use axum::routing::post;
use satim_inbox::{Database, JobState, NewEvent, Outbox, SigningSecret, Webhook};
use testkit::{TestDatabase, eventually};
use tokio::net::TcpListener;
use tokio::sync::Semaphore;

use crate::fixtures::*;

const SLOTS: usize = 2;
const ANSWERED: usize = 60;

/// A shop that gives `ANSWERED` answers at once, and then only those that the test adds.
async fn outbox_to_a_shop(database: &Database) -> (Outbox, Arc<AtomicUsize>, Arc<Semaphore>) {
    let (arrived, answers) = (
        Arc::new(AtomicUsize::new(0)),
        Arc::new(Semaphore::new(ANSWERED)),
    );
    let receive = {
        let (arrived, answers) = (arrived.clone(), answers.clone());
        move |_body: String| async move {
            arrived.fetch_add(1, SeqCst);
            answers.acquire().await.unwrap().forget();
        }
    };
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, Router::new().route("/", post(receive))).into_future());
    let webhook = Webhook::new("shop", &url, [SigningSecret::new(WEBHOOK_SECRET)]).unwrap();
    (
        outbox_to(database, webhook.concurrency(SLOTS)),
        arrived,
        answers,
    )
}

async fn in_state(database: &Database, state: JobState) -> usize {
    jobs(database)
        .await
        .iter()
        .filter(|it| it.state == state)
        .count()
}

testkit::on_both_engines!(
    async fn a_large_event_is_not_claimed_before_it_has_a_slot(place: &TestDatabase) {
        let database = open(place).await;
        let (outbox, arrived, answers) = outbox_to_a_shop(&database).await;
        for id in 0..ANSWERED {
            publish(&outbox, event(&id.to_string())).await;
        }
        for id in 0..20 {
            let large = NewEvent::new(&format!("large{id}"), "large", &"x".repeat(20_000));
            publish(&outbox, large.unwrap()).await;
        }
        let _running = Running::start(courier(&outbox));
        eventually("every slot waits for an answer", || async {
            in_state(&database, JobState::Done).await == ANSWERED
                && arrived.load(SeqCst) == ANSWERED + SLOTS
        })
        .await;
        assert_eq!(in_state(&database, JobState::Running).await, SLOTS);

        answers.add_permits(20);
        eventually("the large ones are delivered too", || async {
            in_state(&database, JobState::Done).await == ANSWERED + 20
        })
        .await;
    }

    async fn the_receiver_gets_no_more_at_once_and_a_stop_puts_the_rest_back(place: &TestDatabase) {
        let database = open(place).await;
        let (outbox, arrived, answers) = outbox_to_a_shop(&database).await;
        for id in 0..100 {
            publish(&outbox, event(&id.to_string())).await;
        }
        let count = async |state| in_state(&database, state).await;
        let running = Running::start(courier(&outbox));
        eventually("every slot waits for an answer", || async {
            count(JobState::Done).await == ANSWERED && arrived.load(SeqCst) >= ANSWERED + SLOTS
        })
        .await;

        let answer_at_last = async {
            eventually("the others are put back", || async {
                count(JobState::Running).await == SLOTS
            })
            .await;
            answers.add_permits(100);
        };
        tokio::join!(biased; running.stop(), answer_at_last);
        let sent = arrived.load(SeqCst);
        assert_eq!(
            (sent, count(JobState::Done).await),
            (ANSWERED + SLOTS, sent)
        );
        assert_eq!(count(JobState::Pending).await, 100 - sent);
        assert!(jobs(&database).await.iter().all(|job| job.tries == 0));
    }
);
