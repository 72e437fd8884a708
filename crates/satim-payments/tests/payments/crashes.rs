//! A worker that is killed, or frozen past its lease, at each step of a refund.

use satim_inbox::Clock;
use satim_payments::{Capture, NewOperation, OperationStatus, PaymentId};
use satim_simulator::Endpoint;
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{LEASE, POLL_INTERVAL, Shop, dinars, minutes};
use crate::simulation::wire::Wire;

/// Just before and just after each of a refund's calls: the read, the refund, the second read.
const MOMENTS: u32 = 6;
/// "Sending" is committed, and the request has not left.
const ABOUT_TO_SEND: u32 = 2;

/// Has a second worker begin a refund, and gives its run, stopped at that moment.
async fn stopped_at(
    shop: &Shop,
    id: &PaymentId,
    wire: &Wire,
    moment: u32,
) -> impl Future<Output = ()> + use<> {
    let its_own_clock = Clock::manual(shop.payments.now());
    let other = wire
        .serve(shop.outbox.database().clone().with_clock(its_own_clock))
        .await;
    shop.payments
        .refund(id, NewOperation::new("key").amount(dinars(300)))
        .await
        .unwrap();
    wire.freeze_at(moment);
    let mut run = Box::pin(async move { other.work().await });
    tokio::select! {
        () = &mut run => panic!("a refund has no moment {moment}"),
        () = wire.frozen() => run,
    }
}

on_both_engines!(
    async fn p8_a_worker_killed_at_any_step_moves_the_money_at_most_once(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        for moment in 0..MOMENTS {
            let (id, order) = shop.settled(Capture::Automatic).await;
            drop(stopped_at(&shop, &id, &Wire::to(&shop.gateway), moment).await);
            shop.pass(minutes(30)).await;

            let retried = shop.refund(&id, "key", Some(300)).await.unwrap();
            let ends = (
                retried.status,
                shop.calls(&order, Endpoint::Refund),
                shop.review(&id).await,
            );
            let expected = match moment {
                ABOUT_TO_SEND => (OperationStatus::Unknown, 0, Some("operation_unknown")),
                _ => (OperationStatus::Succeeded, 1, None),
            };
            assert_eq!(ends, expected, "at moment {moment}");
            shop.agreed_status(&id, &order).await;
        }
    }

    async fn j3_a_worker_that_wakes_after_its_lease_changes_nothing(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        for moment in 0..MOMENTS {
            let (id, order) = shop.settled(Capture::Automatic).await;
            let wire = Wire::to(&shop.gateway);
            let run = stopped_at(&shop, &id, &wire, moment).await;
            shop.pass(LEASE * 2).await;

            let before = shop.get(&id).await;
            wire.thaw();
            run.await;
            assert_eq!(shop.get(&id).await, before, "at moment {moment}");

            shop.pass(POLL_INTERVAL * 2).await;
            assert_eq!(
                shop.get(&id).await.operations[0].status,
                OperationStatus::Succeeded
            );
            assert_eq!(
                shop.calls(&order, Endpoint::Refund),
                1,
                "at moment {moment}"
            );
            shop.agreed_status(&id, &order).await;
        }
    }

    async fn p8_only_a_request_that_never_left_is_tried_again(database: &TestDatabase) {
        let direct = Shop::open(database).await;
        let wire = Wire::to(&direct.gateway);
        let shop = wire.serve(direct.outbox.database().clone()).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        wire.refuse_connections(3);
        assert_eq!(
            shop.refund(&id, "key", Some(300)).await.unwrap().status,
            OperationStatus::Pending
        );
        assert_eq!(shop.calls(&order, Endpoint::Refund), 0);

        shop.pass(POLL_INTERVAL * 4).await;
        assert_eq!(
            shop.get(&id).await.operations[0].status,
            OperationStatus::Succeeded
        );
        assert_eq!(shop.calls(&order, Endpoint::Refund), 1);
    }
);
