//! Clocks that jump, and instances that disagree about the time.

use jiff::SignedDuration;
use satim_inbox::Outbox;
use satim_payments::Capture;
use satim_simulator::{Endpoint, Fault, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, client, minutes};

fn step(shop: &Shop, by_minutes: i64) {
    let (clock, by) = (
        shop.outbox.database().clock(),
        minutes(by_minutes.unsigned_abs()),
    );
    if by_minutes < 0 {
        clock.set_back(by)
    } else {
        clock.advance(by)
    }
}

on_both_engines!(
    async fn p12_a_page_is_still_read_after_the_clock_has_jumped(database: &TestDatabase) {
        let mut shop = Shop::open(database).await;
        for (jump, restarts) in [(-30, false), (30, false), (-500_000, true), (500_000, true)] {
            let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
            shop.gateway.pay(&order, cards::WRONG_CVV).unwrap();
            shop.pass(minutes(5)).await;
            step(&shop, jump);
            if restarts {
                shop = shop.restart().await;
            }
            shop.work().await;
            shop.pass(minutes(14)).await;
            shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
            shop.pass(minutes(25)).await;
            assert_eq!(shop.agreed_status(&id, &order).await, "paid", "{jump}");
        }
    }

    async fn p12_a_jump_does_not_shorten_the_settling_period(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        for jump in [-30, 30] {
            let (id, _) = shop.settled(Capture::Automatic).await;
            shop.gateway
                .fault(Endpoint::Refund, Fault::ErrorThenApply(7, minutes(14)));
            shop.refund(&id, "key", Some(300)).await.unwrap();
            step(&shop, jump);
            shop.work().await;
            shop.pass(minutes(20)).await;
            assert_eq!(shop.events(&id).await, ["paid", "refunded"], "{jump}");
        }
    }

    async fn j3_instances_whose_clocks_differ_keep_one_time(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        for skew in [-30, 30] {
            let shared = shop.outbox.database();
            let clock = shared
                .clock()
                .on_a_machine_off_by(SignedDuration::from_mins(skew));
            let outbox = Outbox::new(shared.clone().with_clock(clock));
            let other = Shop::assemble(outbox, client(&shop.gateway), shop.gateway.clone()).await;

            let (id, order) = other.at_the_gateway(Capture::Automatic).await;
            assert_eq!(shop.get(&id).await.created_at, shop.gateway.now());
            for instance in [&shop, &other, &shop] {
                instance.pass(minutes(5)).await;
            }
            shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
            other.pass(minutes(5)).await;
            assert_eq!(shop.agreed_status(&id, &order).await, "paid");
        }
    }
);
