//! Many requests at once: they share commits and reads, and none suffers for another.

use std::collections::HashSet;

use futures_util::future::join_all;
use satim_inbox::{Claim, Outbox};
use satim_payments::{Capture, NewOperation, NewPayment, Payments, Status};
use satim_simulator::{Endpoint, cards};
use testkit::{TestDatabase, eventually, on_both_engines};

use crate::shop::{Shop, client, dinars, minutes, open_database};

async fn wakes(shop: &Shop) -> i64 {
    let job = shop.outbox.database().query("SELECT wakes FROM inbox_jobs");
    job.one().await.unwrap().get("wakes").unwrap()
}

on_both_engines!(
    async fn payments_that_share_every_commit_each_end_as_they_would_alone(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let create = |index: usize| {
            shop.payments
                .create(NewPayment::new(format!("cart-{}", index / 2), dinars(1000)))
        };
        let created = join_all((0..80).map(create)).await;
        let ids: HashSet<_> = created
            .into_iter()
            .map(|it| it.unwrap().payment.id)
            .collect();
        assert_eq!(ids.len(), 40);

        let pages = join_all(ids.iter().map(|id| shop.payments.start_attempt(id))).await;
        for page in pages {
            shop.gateway
                .pay(page.unwrap().order_id.as_str(), cards::ACCEPTED)
                .unwrap();
        }
        let hints = join_all(ids.iter().map(|id| shop.payments.sync(id)));
        let early_refunds = ids
            .iter()
            .map(|id| shop.payments.refund(id, NewOperation::new("early")));
        let (hints, early_refunds) = tokio::join!(hints, join_all(early_refunds));
        assert!(hints.iter().all(Result::is_ok) && early_refunds.iter().all(Result::is_err));

        join_all(
            shop.worker
                .claim()
                .await
                .unwrap()
                .into_iter()
                .map(Claim::run),
        )
        .await;
        for id in &ids {
            assert_eq!(shop.events(id).await, ["paid"]);
        }
        assert!(shop.gateway.orders().iter().all(|order| order.acknowledged));
    }

    async fn j3_a_job_that_lost_its_lease_changes_nothing_and_fails_no_neighbour(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let mut ids = Vec::new();
        for _ in 0..3 {
            let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
            shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
            shop.payments.sync(&id).await.unwrap();
            ids.push(id);
        }
        let claims = shop.worker.claim().await.unwrap();
        let mut tx = shop.outbox.database().begin().await.unwrap();
        let take_over = tx.query("UPDATE inbox_jobs SET claims = claims + 1 WHERE key = $1");
        take_over.bind(ids[1].as_str()).execute().await.unwrap();
        tx.commit().await.unwrap();

        join_all(claims.into_iter().map(Claim::run)).await;
        let statuses = join_all(ids.iter().map(async |id| shop.get(id).await.status)).await;
        assert_eq!(statuses, [Status::Paid, Status::Open, Status::Paid]);
    }

    async fn repeated_visits_cost_one_wake_until_the_job_has_run(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        for round in 1..=2 {
            for _ in 0..20 {
                let synced = shop.payments.sync_for_visitor(&shop.get(&id).await).await;
                assert!(!synced.unwrap().is_fresh);
            }
            assert_eq!(wakes(&shop).await, round);
            shop.work().await;
        }
        assert_eq!(shop.gateway.order(&order).unwrap().calls.len(), 3);
    }

    async fn every_return_is_heard_even_after_the_link_was_opened_again(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let mut orders = Vec::new();
        // More than the turns of repeated reads. These visitors have no patience at all.
        for _ in 0..50 {
            orders.push(shop.at_the_gateway(Capture::Automatic).await);
        }
        let everybody_visits = async || {
            let seen = join_all(orders.iter().map(|(id, _)| shop.get(id))).await;
            let visits = join_all(seen.iter().map(|it| shop.payments.sync_for_visitor(it))).await;
            assert!(visits.iter().all(Result::is_ok));
            shop.work().await;
        };
        everybody_visits().await;
        for (_, order) in &orders {
            shop.gateway.pay(order, cards::ACCEPTED).unwrap();
        }
        everybody_visits().await;
        assert!(shop.gateway.orders().iter().all(|order| order.acknowledged));
    }

    async fn visitors_who_wait_together_share_one_read_made_by_another_instance(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        let builder = Payments::builder(
            client(&shop.gateway).build().unwrap(),
            "https://pay.example.dz",
        );
        let clock = shop.outbox.database().clock().clone();
        let elsewhere = open_database(database.url(), clock).await;
        let patient = builder
            .max_wait(minutes(1))
            .open(Outbox::new(elsewhere))
            .await
            .unwrap();

        let seen = shop.get(&id).await;
        let visits = join_all((0..50).map(|_| patient.sync_for_visitor(&seen)));
        for synced in shop.attend(visits).await {
            let synced = synced.unwrap();
            assert!(synced.is_fresh && synced.payment.status == Status::Paid);
        }
        assert_eq!(shop.calls(&order, Endpoint::Acknowledge), 1);
        assert!(wakes(&shop).await <= 2);
    }
);

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn a_locked_payment_holds_up_no_other() {
    let database = TestDatabase::postgres().await;
    let shop = Shop::open(&database).await;
    let (locked, _) = shop.at_the_gateway(Capture::Automatic).await;
    let (free, _) = shop.at_the_gateway(Capture::Automatic).await;
    let mut tx = shop.outbox.database().begin().await.unwrap();
    let lock = tx.query("SELECT id FROM pay_payments WHERE id = $1 FOR UPDATE");
    lock.bind(locked.as_str()).execute().await.unwrap();

    // The lock ends only once the other payment has changed.
    let then_unlock = async {
        shop.payments.sync(&free).await.unwrap();
        tx.commit().await.unwrap();
    };
    tokio::join!(shop.payments.sync(&locked), then_unlock)
        .0
        .unwrap();
}

#[tokio::test]
#[ignore = "needs PostgreSQL, named by SATIM_TEST_POSTGRES"]
async fn a_click_that_waits_for_the_counter_holds_up_no_acknowledgement() {
    let database = TestDatabase::postgres().await;
    let shop = Shop::open(&database).await;
    let (paid, order) = shop.at_the_gateway(Capture::Automatic).await;
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    let created = shop.payments.create(NewPayment::new("next", dinars(1000)));
    let next = created.await.unwrap().payment.id;
    let mut tx = shop.outbox.database().begin().await.unwrap();
    let lock = tx.query("SELECT account FROM pay_accounts FOR UPDATE");
    lock.execute().await.unwrap();

    let then_unlock = async {
        eventually("the click waits", || async {
            let waiting = shop.outbox.database().query(
                "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'",
            );
            waiting.optional().await.unwrap().is_some()
        })
        .await;
        shop.payments.sync(&paid).await.unwrap();
        shop.work().await;
        assert_eq!(shop.events(&paid).await, ["paid"]);
        tx.commit().await.unwrap();
    };
    let (click, ()) = tokio::join!(shop.payments.start_attempt(&next), then_unlock);
    click.unwrap();
}
