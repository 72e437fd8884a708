//! Pages that nobody should pay on any more, and tries that gave nobody a page.

use satim::{OrderState, RefusalCause};
use satim_payments::Capture;
use satim_simulator::{Access, Endpoint, Fault, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{POLL_INTERVAL, Shop, minutes};
use crate::simulation::wire::Wire;

on_both_engines!(
    async fn p13_a_replaced_page_is_closed_and_still_read(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, first) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&first, cards::WRONG_CVV).unwrap();
        let second = shop.click(&id).await.unwrap();
        shop.gateway.pay(&second, cards::ACCEPTED).unwrap();
        shop.gateway.pay(&first, cards::ACCEPTED).unwrap_err();

        let reads = shop.calls(&first, Endpoint::Acknowledge);
        shop.pass(minutes(15)).await;
        assert_eq!(shop.calls(&first, Endpoint::Acknowledge), reads + 3);
        assert_eq!(shop.calls(&first, Endpoint::Decline), 1);
        assert_eq!(shop.events(&id).await, ["attempt_failed", "paid"]);
        assert_eq!(
            shop.get(&id).await.attempts[0].refusal,
            Some(RefusalCause::WrongCvv)
        );
    }

    async fn p13_a_cancelled_payments_page_is_closed_through_an_error(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.fault(Endpoint::Decline, Fault::ErrorCode(7));
        shop.payments.cancel(&id, None).await.unwrap();
        shop.work().await;
        shop.pass(POLL_INTERVAL * 2).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap_err();
        let attempt = shop.get(&id).await.attempts.remove(0);
        assert_eq!(
            (attempt.state, attempt.refusal),
            (OrderState::Cancelled, None)
        );
    }

    async fn p13_the_newer_page_is_closed_when_the_older_one_pays(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, first) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&first, cards::WRONG_CVV).unwrap();
        shop.gateway.fault(Endpoint::Decline, Fault::Http(502));
        let second = shop.click(&id).await.unwrap();
        shop.gateway.pay(&first, cards::ACCEPTED).unwrap();
        shop.sync(&id).await;
        shop.gateway.pay(&second, cards::ACCEPTED).unwrap_err();
        assert_eq!(shop.agreed_status(&id, &first).await, "paid");
    }

    async fn p13_a_terminal_that_cannot_close_pages_is_asked_once(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        shop.gateway
            .switch(|it| it.undocumented_endpoints = Access::Denied);
        for _ in 0..3 {
            let (id, _) = shop.at_the_gateway(Capture::Automatic).await;
            shop.payments.cancel(&id, None).await.unwrap();
            shop.pass(POLL_INTERVAL * 2).await;
        }
        let calls = shop.gateway.calls();
        assert_eq!(
            calls
                .iter()
                .filter(|it| it.endpoint == Endpoint::Decline)
                .count(),
            1
        );
    }

    async fn a_try_that_never_left_leaves_nothing(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let wire = Wire::to(&shop.gateway);
        let shop = wire.serve(shop.outbox.database().clone()).await;
        let id = shop.create("cart", Capture::Automatic).await;
        wire.refuse_connections(150);
        for _ in 0..150 {
            let error = shop.payments.start_attempt(&id).await.unwrap_err();
            assert_eq!(error.code(), "gateway_unavailable");
        }
        assert_eq!(shop.payments.timeline(&id).await.unwrap().len(), 1);
        shop.payments.start_attempt(&id).await.unwrap();
        assert_eq!(shop.get(&id).await.attempts.len(), 1);
    }
);
