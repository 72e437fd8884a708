//! How reads are shared out: between workers, and under the cap.

use std::time::Duration;

use futures_util::future::join_all;
use satim_inbox::{Clock, Database, Environment, Outbox, Scope, Worker};
use satim_payments::{Capture, ErrorKind, PaymentId, Payments, Status};
use satim_simulator::{Endpoint, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, client, minutes, open_database};

/// On a busy machine the wait for the payment's lock can run out, and the browser tries again.
async fn come_back(shop: &Shop, id: &PaymentId) {
    for _ in 0..20 {
        match shop.payments.sync(id).await {
            Ok(_) => return,
            Err(error) => assert_eq!(error.kind(), ErrorKind::Storage, "{error}"),
        }
    }
    panic!("the database stays unavailable");
}

on_both_engines!(
    async fn p5_twenty_returns_race_the_timer_on_two_instances_and_make_one_event(
        database: &TestDatabase,
    ) {
        let first = Shop::open(database).await;
        let (id, order) = first.at_the_gateway(Capture::Automatic).await;
        first.gateway.pay(&order, cards::ACCEPTED).unwrap();
        first.skip(minutes(5));
        let second = Shop::reopen(database.url(), first.gateway.clone()).await;

        let returns = async |shop: &Shop| {
            shop.attend(join_all((0..10).map(|_| come_back(shop, &id))))
                .await;
        };
        tokio::join!(returns(&first), returns(&second));
        assert_eq!(first.events(&id).await, ["paid"]);
        assert_eq!(first.calls(&order, Endpoint::Acknowledge), 1);
    }

    async fn timed_reads_are_capped_and_wait_behind_customers_and_open_attempts(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let mut old_orders = Vec::new();
        for _ in 0..4 {
            old_orders.push(shop.settled(Capture::Automatic).await.1);
        }
        shop.skip(minutes(60));
        let (open, open_order) = shop.at_the_gateway(Capture::Automatic).await;
        let (waiting, waiting_order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&open_order, cards::ACCEPTED).unwrap();
        shop.gateway.pay(&waiting_order, cards::ACCEPTED).unwrap();
        shop.skip(minutes(5));

        let clock = Clock::manual(shop.payments.now());
        let capped = open_database(database.url(), clock.clone()).await;
        let builder = Payments::builder(
            client(&shop.gateway).build().unwrap(),
            "https://pay.example.dz",
        );
        let payments = builder
            .reads_per_second(1)
            .open(Outbox::new(capped.clone()))
            .await
            .unwrap();
        let worker = payments.register_job(Worker::new(capped)).unwrap();
        let rereads = || {
            old_orders
                .iter()
                .map(|order| shop.calls(order, Endpoint::Status))
                .sum::<usize>()
        };

        // The second's one timed read goes to the open attempt, though the others are long overdue.
        assert_eq!(worker.run_due().await.unwrap(), 1);
        let (seen, unseen) = (
            shop.get(&open).await.status,
            shop.get(&waiting).await.status,
        );
        assert_eq!((seen, unseen, rereads()), (Status::Paid, Status::Open, 0));

        shop.payments.sync(&waiting).await.unwrap();
        worker.run_due().await.unwrap();
        assert_eq!(
            (shop.get(&waiting).await.status, rereads()),
            (Status::Paid, 0)
        );

        for second in 1..=4 {
            clock.advance(Duration::from_secs(1));
            worker.run_due().await.unwrap();
            assert_eq!(rereads(), second);
        }
    }

    async fn j2_a_worker_of_another_app_is_not_given_the_payments(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let other = Scope::new("other", Environment::Test).unwrap();
        let other = Database::open(database.url(), other).await.unwrap();
        let error = shop.payments.register_job(Worker::new(other)).unwrap_err();
        assert!(
            error.to_string().contains("the app other (test)"),
            "{error}"
        );
    }
);
