use futures_util::future::join_all;
use satim_payments::limits::MAX_ATTEMPTS;
use satim_payments::{Capture, Status};
use satim_simulator::{Endpoint, Fault, Target, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, minutes};

on_both_engines!(
    async fn p1_the_attempt_is_stored_first_and_a_cancelled_payment_gives_no_form(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let id = shop.create("cart", Capture::Automatic).await;
        shop.gateway.fault(Endpoint::Register, Fault::HoldAfter);
        let meanwhile = async {
            let call = shop.gateway.held_call().await;
            assert_eq!(
                call.field("orderNumber"),
                Some(shop.get(&id).await.attempts[0].order_number.to_string())
            );
            // J6: this would wait for ever if the registration held a transaction.
            shop.payments.cancel(&id, None).await.unwrap();
            shop.gateway.release();
        };
        let (page, ()) = tokio::join!(shop.payments.start_attempt(&id), meanwhile);
        assert_eq!(page.unwrap_err().code(), "payment_not_open");
        assert_eq!(shop.get(&id).await.attempts[0].order_id, None);
    }

    async fn p1_a_lost_registration_reply_costs_a_new_order_number(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("cart", Capture::Automatic).await;
        shop.gateway.fault(Endpoint::Register, Fault::LoseReply);
        assert_eq!(
            shop.click(&id).await.unwrap_err().code(),
            "gateway_unavailable"
        );

        let order = shop.click(&id).await.unwrap();
        let ledger = shop.gateway.orders();
        assert_eq!((ledger.len(), &ledger[1].id), (2, &order));
        assert_ne!(ledger[0].order_number, ledger[1].order_number);
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        shop.sync(&id).await;
        assert_eq!(shop.events(&id).await, ["paid"]);
    }

    async fn an_error_says_its_cause_and_keeps_it_as_its_source(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("cart", Capture::Automatic).await;
        shop.gateway.fault(Endpoint::Register, Fault::Http(502));
        let error = shop.payments.start_attempt(&id).await.unwrap_err();

        let cause = error.gateway_error().unwrap();
        assert_eq!(cause.http_status(), Some(502));
        assert!(error.to_string().ends_with(&cause.to_string()));
        assert!(
            std::error::Error::source(&error)
                .unwrap()
                .is::<satim::Error>()
        );
    }

    async fn p2_many_clicks_share_one_order_even_if_the_first_hangs_up(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("cart", Capture::Automatic).await;
        shop.gateway.fault(Endpoint::Register, Fault::HoldBefore);
        tokio::select! {
            _ = shop.payments.start_attempt(&id) => panic!("the registration is held"),
            _ = shop.gateway.held_call() => {}
        }
        let clicks = join_all((0..8).map(|_| shop.payments.start_attempt(&id)));
        let (pages, _) = shop
            .attend(async { tokio::join!(clicks, async { shop.gateway.release() }) })
            .await;

        let ledger = shop.gateway.orders();
        assert_eq!(ledger.len(), 1);
        assert!(
            pages
                .into_iter()
                .all(|page| page.unwrap().form_url == ledger[0].form_url)
        );
    }

    async fn p2_an_attempt_with_no_order_id_is_abandoned_after_the_timeout(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let id = shop.create("cart", Capture::Automatic).await;
        shop.gateway.fault(Endpoint::Register, Fault::HoldAfter);
        let meanwhile = async {
            shop.gateway.held_call().await;
            shop.pass(minutes(1)).await;
            assert_eq!(shop.get(&id).await.attempts[0].state.as_str(), "failed");
            let second = shop.click(&id).await.unwrap();
            shop.gateway.release();
            second
        };
        let (first, second) = tokio::join!(shop.payments.start_attempt(&id), meanwhile);
        assert_eq!(first.unwrap_err().code(), "gateway_unavailable");
        assert_eq!(shop.click(&id).await.unwrap(), second);
    }

    async fn p2_an_attempt_is_read_before_it_is_replaced(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.gateway.pay(&order, cards::STOLEN).unwrap();
        shop.sync(&id).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();

        shop.gateway.fault(Target::Any, Fault::Http(502));
        assert_eq!(
            shop.click(&id).await.unwrap_err().code(),
            "gateway_unavailable"
        );
        assert_eq!(
            shop.click(&id).await.unwrap_err().code(),
            "payment_not_open"
        );
        assert_eq!(
            (shop.get(&id).await.status, shop.gateway.orders().len()),
            (Status::Paid, 1)
        );
    }

    async fn a_page_that_is_about_to_end_is_replaced(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.pass(minutes(17)).await;
        assert_eq!(shop.click(&id).await.unwrap(), order);
        shop.pass(minutes(2)).await;
        assert_ne!(shop.click(&id).await.unwrap(), order);
    }

    async fn a_link_cannot_be_used_to_try_card_after_card(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("cart", Capture::Automatic).await;
        for _ in 0..MAX_ATTEMPTS {
            shop.gateway
                .pay(&shop.click(&id).await.unwrap(), cards::WRONG_CVV)
                .unwrap();
        }
        assert_eq!(
            shop.click(&id).await.unwrap_err().code(),
            "too_many_attempts"
        );
        assert_eq!(shop.gateway.orders().len(), MAX_ATTEMPTS);
    }
);
