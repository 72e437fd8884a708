//! From a new payment to one signed `payment.paid`, whatever goes wrong on the way.

use futures_util::future::join_all;
use satim_simulator::{Endpoint, Fault, Misreport, Status, Target, cards};
use serde_json::json;
use standardwebhooks::Webhook;
use testkit::{TestDatabase, eventually, on_both_engines};

use crate::harness::{NO_TIMER, Reply, SHORT_LEASE, Shop, WEBHOOK_SECRET, text};

on_both_engines!(
    async fn p3_a_payment_is_paid_with_no_return_and_no_callback(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.paid("order-1").await;

        let delivery = shop.delivered(&id, "payment.paid").await;
        let library = Webhook::new(WEBHOOK_SECRET).unwrap();
        library
            .verify(delivery.body.as_bytes(), &delivery.headers)
            .unwrap();
        assert_eq!(delivery.json()["id"], delivery.header("webhook-id"));
        assert_eq!(delivery.json()["data"]["reference"], "order-1");
        assert_eq!(shop.server.events().await, [delivery.json()]);

        shop.assert_books(&id, &order, 1500, 0).await;
        assert!(shop.order(&order).acknowledged);
        assert_eq!(
            shop.order(&order).calls[0].field("dynamicCallbackUrl"),
            None
        );
    }

    async fn p5_twenty_returns_race_the_timer_and_there_is_one_event(database: &TestDatabase) {
        let shop = Shop::open_with(database, "gateway.poll_interval = '50ms'").await;
        let id = shop.create("order-1").await;
        let order = shop.pay(&id, cards::ACCEPTED).await;

        let return_url = shop.order(&order).calls[0].field("returnUrl").unwrap();
        let come_back = |_| {
            Reply::once_available(
                shop.server
                    .http
                    .get(format!("{return_url}?orderId={order}")),
            )
        };
        for reply in join_all((0..20).map(come_back)).await {
            // The result, or else the page that waits for it.
            assert!(
                reply.status == 200 || reply.header("location").ends_with("/result"),
                "{}",
                reply.text()
            );
        }
        shop.until_status(&id, "paid").await;
        shop.sync(&id).await;
        assert_eq!(shop.event_types(&id).await, ["payment.paid"]);
        shop.server.until_delivered(1).await;
        assert_eq!(shop.webhook.received().len(), 1);
    }

    async fn p2_a_refused_card_then_a_good_one_is_paid_once(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("order-1").await;
        let refused = shop.pay(&id, cards::INSUFFICIENT_FUNDS).await;
        let failure = shop.delivered(&id, "payment.attempt_failed").await;
        assert_eq!(failure.json()["data"]["status"], "open");

        let accepted = shop.pay(&id, cards::ACCEPTED).await;
        shop.delivered(&id, "payment.paid").await;
        shop.assert_books(&id, &accepted, 1500, 0).await;
        assert_eq!(shop.order(&refused).status, Status::Declined);
        assert_eq!(
            shop.event_types(&id).await,
            ["payment.attempt_failed", "payment.paid"]
        );
    }

    async fn p5_another_amount_pays_nothing_and_opens_a_review(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("order-1").await;
        let order = shop.attempt(&id).await;
        shop.gateway
            .misreport(&order, Misreport::Amount(10_000))
            .unwrap();
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();

        shop.until_review(&id, "amount_mismatch").await;
        let payment = shop.sync(&id).await;
        assert_eq!(
            (text(&payment, "status"), text(&payment, "amount_captured")),
            ("open", "0.00")
        );
        assert_eq!(shop.event_types(&id).await, ["payment.needs_review"]);
        assert_eq!(
            shop.server
                .post(&format!("/v1/payments/{id}/attempts"), json!({}))
                .await
                .status,
            409
        );
    }

    async fn j5_a_shop_that_was_down_gets_the_event_once_it_is_up(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        shop.webhook.go_down();
        let (id, _) = shop.paid("order-1").await;
        eventually("a failed delivery", || async {
            shop.server.jobs("kind=webhook:").await[0]["last_error"].is_string()
        })
        .await;

        shop.webhook.answer(500);
        shop.webhook.come_up();
        let refused = shop.webhook.wait_for(1).await.remove(0);
        shop.webhook.answer(200);
        let accepted = shop.delivered(&id, "payment.paid").await;
        assert_eq!(
            (refused.header("webhook-id"), &refused.body),
            (accepted.header("webhook-id"), &accepted.body)
        );
        shop.server.until_delivered(1).await;
    }

    async fn j5_a_kill_between_payment_and_delivery_loses_nothing(database: &TestDatabase) {
        let mut shop = Shop::open_with(database, SHORT_LEASE).await;
        shop.webhook.go_down();
        let (undelivered, _) = shop.paid("paid, and not delivered").await;

        let unseen = shop.create("paid while we were dead").await;
        let unseen_order = shop.attempt(&unseen).await;
        shop.server.kill().await;
        shop.gateway.pay(&unseen_order, cards::ACCEPTED).unwrap();

        shop.webhook.come_up();
        shop.server = shop.folder.serve().await;
        for id in [undelivered, unseen] {
            shop.delivered(&id, "payment.paid").await;
            assert_eq!(shop.event_types(&id).await, ["payment.paid"]);
        }
    }

    async fn p4_a_kill_while_the_gateway_answers_an_acknowledgement_loses_nothing(
        database: &TestDatabase,
    ) {
        let mut shop = Shop::open_with(database, &[NO_TIMER, SHORT_LEASE].concat()).await;
        let id = shop.create("order-1").await;
        let order = shop.pay(&id, cards::ACCEPTED).await;
        shop.gateway.fault(Endpoint::Acknowledge, Fault::HoldAfter);
        tokio::spawn(
            shop.server
                .api(reqwest::Method::POST, &format!("/v1/payments/{id}/sync"))
                .send(),
        );
        shop.until_held(&order).await;
        assert!(shop.order(&order).acknowledged);

        shop.restart().await;
        shop.delivered(&id, "payment.paid").await;
        assert_eq!(shop.event_types(&id).await, ["payment.paid"]);
    }

    async fn attempts_repeated_through_an_outage_do_not_use_the_payment_up(
        database: &TestDatabase,
    ) {
        let mut shop = Shop::open_with(database, SHORT_LEASE).await;
        let id = shop.create("order-1").await;
        shop.gateway
            .fault_until_cleared(Target::Any, Fault::Http(503));
        // More than a payment keeps of failed registrations.
        for _ in 0..150 {
            shop.server
                .post(&format!("/v1/payments/{id}/attempts"), json!({}))
                .await
                .problem(503, "gateway_unavailable");
        }

        shop.gateway.clear_faults();
        // A new instance does not hold its calls back.
        shop.restart().await;
        shop.pay(&id, cards::ACCEPTED).await;
        shop.delivered(&id, "payment.paid").await;
    }

    async fn p3_a_gateway_that_is_down_gives_503_and_only_delays_a_payment(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let id = shop.create("order-1").await;
        shop.gateway.fault(Endpoint::Register, Fault::LoseReply);
        shop.server
            .post(&format!("/v1/payments/{id}/attempts"), json!({}))
            .await
            .problem(503, "gateway_unavailable");

        let order = shop.attempt(&id).await;
        shop.gateway
            .fault_until_cleared(Target::Any, Fault::Http(503));
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        assert_eq!(shop.sync(&id).await["status"], "open");
        assert_eq!(shop.server.get("/readyz").await.status, 200);

        shop.gateway.clear_faults();
        shop.delivered(&id, "payment.paid").await;
        shop.assert_books(&id, &order, 1500, 0).await;
    }
);
