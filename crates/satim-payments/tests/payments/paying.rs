use satim_payments::{Capture, NewPayment, Status};
use satim_simulator::{Access, Endpoint, Fault, Misreport, Target, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{LEASE, POLL_INTERVAL, Shop, dinars, minutes};

on_both_engines!(
    async fn p3_the_timer_alone_finds_and_acknowledges_a_payment(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        shop.pass(minutes(60)).await;
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
        assert_eq!(shop.events(&id).await, ["paid"]);
    }

    async fn p3_an_order_that_was_refused_can_still_pay(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&order, cards::INSUFFICIENT_FUNDS).unwrap();
        let refused = shop.sync(&id).await;
        assert_eq!(
            refused.attempts[0].refusal,
            Some(satim::RefusalCause::InsufficientFunds)
        );

        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        shop.pass(POLL_INTERVAL).await;
        assert_eq!(shop.events(&id).await, ["attempt_failed", "paid"]);
        let attempt = &shop.get(&id).await.attempts[0];
        assert!(attempt.refusal.is_none() && attempt.approval_code.is_some());
    }

    async fn p3_expires_at_only_stops_new_attempts(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let mut ids = Vec::new();
        for reference in ["slow but pays", "walks away"] {
            let mut new = NewPayment::new(reference, dinars(1000));
            new.expires_at = Some(shop.payments.now() + minutes(1));
            let id = shop.payments.create(new).await.unwrap().payment.id;
            ids.push((shop.click(&id).await.unwrap(), id));
        }
        shop.pass(minutes(15)).await;
        assert_eq!(
            shop.click(&ids[1].1).await.unwrap_err().code(),
            "payment_expired"
        );
        assert_eq!(shop.get(&ids[1].1).await.status, Status::Open);

        shop.gateway.pay(&ids[0].0, cards::ACCEPTED).unwrap();
        shop.pass(minutes(10)).await;
        assert_eq!(shop.events(&ids[0].1).await, ["paid"]);
        assert_eq!(shop.events(&ids[1].1).await, ["attempt_failed", "expired"]);
    }

    async fn p3_an_outage_longer_than_the_page_only_delays_the_truth(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (reversed, reversed_order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&reversed_order, cards::ACCEPTED).unwrap();
        shop.gateway
            .switch(|switches| switches.reverse_unacknowledged_after = None);
        let (kept, kept_order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&kept_order, cards::ACCEPTED).unwrap();

        shop.gateway
            .fault_until_cleared(Target::Any, Fault::Http(503));
        for _ in 0..26 {
            shop.skip(minutes(60));
            shop.work().await;
        }
        assert_eq!(shop.get(&kept).await.status, Status::Open);
        assert_eq!(
            shop.payments.attention().await.unwrap().unreadable_attempts,
            2
        );

        shop.gateway.clear_faults();
        shop.pass(POLL_INTERVAL * 4).await;
        assert_eq!(shop.events(&kept).await, ["paid"]);
        assert_eq!(shop.events(&reversed).await, ["attempt_failed", "expired"]);
        assert_eq!(
            shop.payments.attention().await.unwrap().unreadable_attempts,
            0
        );
    }

    async fn p4_money_is_acknowledged_once_and_then_read_with_status(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.settled(Capture::Automatic).await;
        let reads = || {
            (
                shop.calls(&order, Endpoint::Acknowledge),
                shop.calls(&order, Endpoint::Status),
            )
        };
        assert_eq!(reads(), (1, 0));
        shop.sync(&id).await;
        assert_eq!(reads(), (1, 1));

        shop.gateway.misreport(&order, Misreport::NoTotals).unwrap();
        shop.sync(&id).await;
        assert_eq!(reads(), (2, 2));
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
    }

    async fn p4_a_status_call_that_never_works_does_not_block_refunds(database: &TestDatabase) {
        for fault in [
            Fault::Html,
            Fault::Http(302),
            Fault::Http(405),
            Fault::Http(500),
        ] {
            let shop = Shop::open(database).await;
            let id = shop.create(&fault.to_string(), Capture::Automatic).await;
            let order = shop.click(&id).await.unwrap();
            shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
            shop.sync(&id).await;
            shop.gateway.fault_until_cleared(Endpoint::Status, fault);
            shop.refund(&id, "key", Some(300)).await.unwrap();
            shop.pass(POLL_INTERVAL * 3).await;
            let status = shop.agreed_status(&id, &order).await;
            assert_eq!(status, "partially_refunded", "{fault}");
        }
    }

    async fn p4_a_terminal_with_three_endpoints_takes_and_refunds_but_cannot_hold(
        database: &TestDatabase,
    ) {
        for access in [Access::Denied, Access::Absent] {
            let shop = Shop::open(database).await;
            shop.gateway
                .switch(|switches| switches.undocumented_endpoints = access);
            let id = shop
                .create(&format!("{access:?}"), Capture::Automatic)
                .await;
            let order = shop.click(&id).await.unwrap();
            shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
            shop.sync(&id).await;
            assert_eq!(
                shop.refund(&id, "key", Some(300))
                    .await
                    .unwrap()
                    .status
                    .as_str(),
                "succeeded"
            );
            shop.gateway.refund(&order, 0).unwrap();
            shop.sync(&id).await;
            assert_eq!(shop.agreed_status(&id, &order).await, "refunded");
            assert_eq!(
                shop.calls(&order, Endpoint::Status),
                1,
                "the denial is remembered"
            );

            let hold = shop.create("hold", Capture::Manual).await;
            assert_eq!(
                shop.click(&hold).await.unwrap_err().code(),
                "holds_unavailable"
            );
        }
    }

    async fn p5_partly_refunded_before_we_saw_it_is_paid_and_then_refunded(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        shop.gateway.refund(&order, 25_000).unwrap();
        shop.sync(&id).await;

        let histories = shop.outbox.timeline(id.as_str()).await.unwrap();
        let data: Vec<serde_json::Value> = histories
            .iter()
            .map(|it| it.event.data().unwrap())
            .collect();
        assert_eq!(shop.events(&id).await, ["paid", "refunded"]);
        assert_eq!(
            (&data[0]["status"], &data[0]["amount_refunded"]),
            (&"paid".into(), &"0.00".into())
        );
        assert_eq!(data[1]["amount_refunded"], "250.00");
        assert!(data[0]["version"].as_i64() < data[1]["version"].as_i64());
    }

    async fn p7_what_is_done_in_the_console_becomes_an_event(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (refunded, refunded_order) = shop.settled(Capture::Automatic).await;
        let (reversed, reversed_order) = shop.settled(Capture::Automatic).await;
        for day in 0..30 {
            match day {
                1 => drop(shop.gateway.reverse(&reversed_order).unwrap()),
                3 | 28 => drop(shop.gateway.refund(&refunded_order, 50_000).unwrap()),
                _ => {}
            }
            shop.skip(minutes(24 * 60));
            shop.work().await;
        }
        assert_eq!(
            shop.events(&refunded).await,
            ["paid", "refunded", "refunded"]
        );
        assert_eq!(
            shop.agreed_status(&refunded, &refunded_order).await,
            "refunded"
        );
        assert_eq!(
            shop.agreed_status(&reversed, &reversed_order).await,
            "reversed"
        );
    }

    async fn j4_a_hint_is_only_served_by_a_read_begun_after_it(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.fault(Endpoint::Acknowledge, Fault::HoldAfter);
        shop.skip(POLL_INTERVAL);
        let meanwhile = async {
            shop.gateway.held_call().await;
            shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
            shop.payments
                .wake(&id, &order.parse().unwrap())
                .await
                .unwrap();
            shop.gateway.release();
        };
        tokio::join!(shop.work(), meanwhile);
        assert_eq!(shop.events(&id).await, ["paid"]);
        assert_eq!(shop.calls(&order, Endpoint::Acknowledge), 2);
    }

    async fn j5_a_change_whose_event_cannot_be_stored_does_not_happen(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        let rename = |from, to| {
            shop.outbox
                .database()
                .query(format!("ALTER TABLE {from} RENAME TO {to}"))
                .execute()
        };

        shop.payments.sync(&id).await.unwrap();
        let claim = shop.worker.claim().await.unwrap().pop().unwrap();
        rename("inbox_events", "away").await.unwrap();
        claim.run().await.unwrap();
        rename("away", "inbox_events").await.unwrap();
        assert_eq!(shop.get(&id).await.status, Status::Open);

        shop.pass(LEASE).await;
        assert_eq!(shop.events(&id).await, ["paid"]);
    }
);
