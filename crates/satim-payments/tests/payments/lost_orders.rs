//! Orders made after the backup that a restore puts back.

use satim::{Language, Registration};
use satim_inbox::{Clock, Outbox};
use satim_payments::{
    Capture, NewPayment, Payment, PaymentId, RecoveryObstacle, Resolution, Status,
};
use satim_simulator::{Access, Endpoint, Fault, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::rows::Rows;
use crate::shop::{POLL_INTERVAL, Shop, client, dinars, minutes, open_database};

async fn pay(shop: &Shop, id: &PaymentId) -> String {
    let order = shop.click(id).await.unwrap();
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    shop.sync(id).await;
    order
}

async fn click_fails_with(shop: &Shop, id: &PaymentId) -> &'static str {
    shop.payments.start_attempt(id).await.unwrap_err().code()
}

async fn obstacle(shop: &Shop) -> Option<RecoveryObstacle> {
    shop.payments.recovery().await.unwrap().unwrap().obstacle
}

/// A payment that is in the backup, and the order that paid it afterwards.
async fn paid_after_the_backup(shop: &Shop) -> (Rows, PaymentId, String) {
    let id = shop.create("cart", Capture::Automatic).await;
    let backup = shop.back_up().await;
    let order = pay(shop, &id).await;
    (backup, id, order)
}

async fn with_three_calls(database: &TestDatabase) -> Shop {
    let shop = Shop::open(database).await;
    shop.gateway
        .switch(|it| it.undocumented_endpoints = Access::Denied);
    shop
}

/// The shop's books as they stand, in a database of their own.
async fn set_apart(shop: &Shop, like: &TestDatabase) -> (TestDatabase, Shop) {
    let place = match like.is_postgres() {
        true => TestDatabase::postgres().await,
        false => TestDatabase::sqlite(),
    };
    let empty = Shop::reopen(place.url(), shop.gateway.clone()).await;
    shop.back_up().await.put_back(empty.outbox.database()).await;
    (place, empty.restart().await)
}

on_both_engines!(
    async fn v2_an_order_paid_since_the_backup_pays_its_payment_under_the_same_event_id(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (backup, id, order) = paid_after_the_backup(&shop).await;
        let told = shop.event_ids(&id, "paid").await;

        let shop = shop.restore(&backup).await;
        assert_eq!(click_fails_with(&shop, &id).await, "recovering");
        shop.work().await;
        assert_eq!(shop.payments.recovery().await.unwrap(), None);
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
        assert_eq!((told.len(), shop.event_ids(&id, "paid").await), (1, told));
        shop.settled(Capture::Automatic).await;
    }

    async fn v2_no_run_of_failed_registrations_hides_a_later_order(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("cart", Capture::Automatic).await;
        let backup = shop.back_up().await;
        shop.gateway
            .fault_times(Endpoint::Register, Fault::LoseReply, 1);
        shop.gateway
            .fault_times(Endpoint::Register, Fault::Http(502), 300);
        // Code 1 for a number that the gateway does not have must not move the counter on.
        shop.gateway.fault(Endpoint::Register, Fault::ErrorCode(1));
        shop.gateway
            .fault_times(Endpoint::Register, Fault::Http(502), 150);
        for _ in 0..451 {
            assert_eq!(click_fails_with(&shop, &id).await, "gateway_unavailable");
        }
        let order = pay(&shop, &id).await;
        assert!(shop.get(&id).await.attempts.len() <= 101);

        let shop = shop.restore(&backup).await;
        shop.work().await;
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
    }

    async fn v2_an_order_whose_registration_the_backup_caught_under_way_is_found(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let id = shop.create("slow", Capture::Automatic).await;
        shop.gateway.fault(Endpoint::Register, Fault::HoldBefore);
        let (page, backup) = tokio::join!(shop.payments.start_attempt(&id), async {
            shop.gateway.held_call().await;
            shop.at_the_gateway(Capture::Automatic).await;
            let backup = shop.back_up().await;
            shop.gateway.release();
            backup
        });
        let order = page.unwrap().order_id.to_string();

        let shop = shop.restore(&backup).await;
        shop.work().await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        shop.pass(POLL_INTERVAL).await;
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
        assert_eq!(shop.get(&id).await.attempts.len(), 1);
    }

    async fn v2_a_search_outlasts_system_errors_and_a_restart(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (backup, id, order) = paid_after_the_backup(&shop).await;
        let shop = shop.restore(&backup).await;
        shop.gateway
            .fault_until_cleared(Endpoint::StatusExtended, Fault::ErrorCode(7));
        shop.pass(minutes(10)).await;
        assert_eq!(obstacle(&shop).await, None);
        shop.pass(minutes(15)).await;
        assert_eq!(obstacle(&shop).await, Some(RecoveryObstacle::NoSearch));
        assert_eq!(click_fails_with(&shop, &id).await, "recovering");

        shop.gateway.clear_faults();
        let shop = shop.restart().await;
        shop.pass(POLL_INTERVAL).await;
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
    }

    async fn v3_a_payment_that_the_backup_lacks_is_rebuilt_from_its_order(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let backup = shop.back_up().await;
        let long = "é".repeat(512);
        let mut lost = Vec::new();
        for (reference, description) in [
            ("order-1042", Some("Thé [vert]")),
            ("0d9c2a6e-41b7-4f0e-9d55-3c1f6a7b8e90", Some("Two books")),
            ("فاتورة <7> & ~5B [x] 100%", None),
            (&"&".repeat(128), Some(&long)),
        ] {
            let mut new = NewPayment::new(reference, dinars(1000));
            (new.description, new.language) = (description.map(String::from), Language::Arabic);
            let payment = shop.payments.create(new).await.unwrap().payment;
            pay(&shop, &payment.id).await;
            lost.push((shop.event_ids(&payment.id, "paid").await, payment));
        }

        let shop = shop.restore(&backup).await;
        shop.work().await;
        for (told, was) in lost {
            let identity = |it: &Payment| {
                (
                    it.reference.clone(),
                    it.checkout_url.clone(),
                    it.amount,
                    it.language,
                    it.created_at,
                )
            };
            let is = shop.get(&was.id).await;
            assert_eq!(identity(&is), identity(&was));
            assert!(
                was.description
                    .unwrap_or_default()
                    .starts_with(&is.description.unwrap_or_default())
            );
            assert_eq!(shop.review(&was.id).await, Some("recovered_order"));
            assert_eq!(click_fails_with(&shop, &was.id).await, "payment_in_review");
            shop.close(&was.id, Resolution::Accept).await.unwrap();
            assert_eq!(shop.event_ids(&was.id, "paid").await, told);
        }
    }

    async fn v4_a_new_payment_under_a_lost_reference_does_not_ask_for_the_money_again(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let backup = shop.back_up().await;
        let lost = shop.create("cart", Capture::Automatic).await;
        pay(&shop, &lost).await;
        let told = shop.event_ids(&lost, "paid").await;
        shop.skip(minutes(1));

        let shop = shop.restore(&backup).await;
        let again = shop.create("cart", Capture::Automatic).await;
        assert_eq!(click_fails_with(&shop, &again).await, "recovering");
        shop.work().await;
        assert_eq!(click_fails_with(&shop, &again).await, "payment_in_review");
        shop.close(&again, Resolution::Accept).await.unwrap();
        assert_eq!(shop.event_ids(&again, "paid").await, told);
    }

    async fn v3_a_payment_that_was_cancelled_since_gives_its_reference_to_the_lost_one(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let first = shop.create("cart", Capture::Automatic).await;
        let backup = shop.back_up().await;
        shop.payments.cancel(&first, None).await.unwrap();
        shop.skip(minutes(1));
        let second = shop.create("cart", Capture::Manual).await;
        pay(&shop, &second).await;

        let shop = shop.restore(&backup).await;
        shop.work().await;
        assert_eq!(shop.get(&first).await.status, Status::Cancelled);
        let accepted = shop.close(&second, Resolution::Accept).await.unwrap();
        assert_eq!(
            (accepted.status, accepted.capture),
            (Status::Authorized, Capture::Manual)
        );
    }

    async fn v2_the_replaced_database_stands_in_for_a_search_and_keeps_the_details(
        database: &TestDatabase,
    ) {
        let shop = with_three_calls(database).await;
        let (backup, known, order) = paid_after_the_backup(&shop).await;
        let mut new = NewPayment::new("newer", dinars(1000));
        new.metadata = r#"{"basket":7}"#.parse().unwrap();
        new.customer = crate::details::order("").customer;
        let newer = shop.payments.create(new).await.unwrap().payment;
        let customer = shop.payments.customer_of(&newer).await.unwrap().unwrap();
        pay(&shop, &newer.id).await;
        let (_place, replaced) = set_apart(&shop, database).await;

        let shop = shop.restore(&backup).await;
        assert_eq!(
            shop.payments
                .recover_from(&replaced.payments)
                .await
                .unwrap(),
            2
        );
        shop.work().await;
        assert_eq!(shop.agreed_status(&known, &order).await, "paid");
        assert_eq!(shop.get(&newer.id).await.metadata, newer.metadata);
        let kept = shop.payments.customer_of(&shop.get(&newer.id).await).await;
        assert_eq!(
            kept.unwrap().map(|it| (it.id, it.details)),
            Some((customer.id, customer.details))
        );
        assert_eq!(shop.review(&newer.id).await, Some("recovered_order"));
        let (next, order) = shop.settled(Capture::Automatic).await;
        assert_eq!(shop.agreed_status(&next, &order).await, "paid");
    }

    async fn v4_a_replaced_database_that_is_not_the_one_that_served_ends_no_recovery(
        database: &TestDatabase,
    ) {
        let shop = with_three_calls(database).await;
        let (backup, ..) = paid_after_the_backup(&shop).await;
        let place = TestDatabase::sqlite();
        let later = Clock::manual(shop.gateway.now());
        let empty = open_database(place.url(), later).await;
        empty.clock().advance(minutes(1));
        let empty = Shop::assemble(
            Outbox::new(empty),
            client(&shop.gateway),
            shop.gateway.clone(),
        )
        .await;

        let shop = shop.restore(&backup).await;
        shop.payments.recover_from(&empty.payments).await.unwrap();
        shop.work().await;
        assert_eq!(obstacle(&shop).await, Some(RecoveryObstacle::NoSearch));
    }

    async fn v5_with_three_calls_an_operator_adopts_the_order_and_ends_the_recovery(
        database: &TestDatabase,
    ) {
        let shop = with_three_calls(database).await;
        let (backup, id, order) = paid_after_the_backup(&shop).await;
        let shop = shop.restore(&backup).await;
        shop.pass(minutes(60)).await;
        assert_eq!(obstacle(&shop).await, Some(RecoveryObstacle::NoSearch));
        assert_eq!(click_fails_with(&shop, &id).await, "recovering");

        for is_new in [true, false] {
            let adopted = shop
                .payments
                .adopt(&order.parse().unwrap(), None, None)
                .await
                .unwrap();
            assert_eq!((adopted.is_new, &adopted.payment.id), (is_new, &id));
        }
        assert_eq!(
            shop.payments
                .end_recovery()
                .await
                .unwrap()
                .unwrap()
                .orders_found,
            1
        );
        shop.work().await;
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
        let (next, _) = shop.settled(Capture::Automatic).await;
        assert_eq!(shop.review(&next).await, None);
    }

    async fn v5_a_fresh_number_that_the_gateway_has_is_a_review_that_names_it(
        database: &TestDatabase,
    ) {
        let shop = with_three_calls(database).await;
        let (backup, id, order) = paid_after_the_backup(&shop).await;
        let shop = shop.restore(&backup).await;
        shop.payments.end_recovery().await.unwrap();

        assert_eq!(click_fails_with(&shop, &id).await, "payment_in_review");
        let review = shop.get(&id).await.review().unwrap().clone();
        let number = shop.gateway.order(&order).unwrap().order_number;
        assert_eq!(
            (review.reason.as_str(), review.evidence.order_number),
            ("lost_order", Some(number))
        );
        shop.payments
            .adopt(&order.parse().unwrap(), None, None)
            .await
            .unwrap();
        shop.work().await;
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
        assert_eq!(shop.review(&id).await, None);
    }

    async fn v5_books_that_were_put_back_in_silence_begin_their_own_recovery(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (backup, id, order) = paid_after_the_backup(&shop).await;
        backup.put_back(shop.outbox.database()).await;
        assert_eq!(click_fails_with(&shop, &id).await, "recovering");
        shop.work().await;
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
    }

    async fn v5_a_refused_number_that_has_no_order_is_replaced_at_once(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("cart", Capture::Automatic).await;
        shop.gateway
            .fault_times(Endpoint::Register, Fault::ErrorCode(1), 3);
        pay(&shop, &id).await;
        assert_eq!(shop.events(&id).await, ["paid"]);
        assert_eq!(shop.payments.recovery().await.unwrap(), None);

        // Code 1 also means a number that is not valid, which no other number would cure.
        let other = shop.create("other", Capture::Automatic).await;
        shop.gateway
            .fault_until_cleared(Endpoint::Register, Fault::ErrorCode(1));
        assert_eq!(click_fails_with(&shop, &other).await, "gateway_unavailable");
        assert_eq!(shop.get(&other).await.attempts.len(), 4);
    }

    async fn v5_an_order_with_a_random_number_is_adopted_by_a_named_payment_or_a_new_one(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let sdk = client(&shop.gateway).build().unwrap();
        let paid_elsewhere = async || {
            let sale = Registration::new(dinars(1000), "https://shop.example.dz/".parse().unwrap());
            let order = sdk.register(&sale).await.unwrap().order_id().clone();
            shop.gateway.pay(order.as_str(), cards::ACCEPTED).unwrap();
            order
        };
        let (named, order) = (
            shop.create("cart", Capture::Automatic).await,
            paid_elsewhere().await,
        );
        shop.payments
            .adopt(&order, Some(&named), Some("accounts"))
            .await
            .unwrap();
        shop.work().await;
        assert_eq!(shop.agreed_status(&named, order.as_str()).await, "paid");

        let order = paid_elsewhere().await;
        let made = shop
            .payments
            .adopt(&order, None, None)
            .await
            .unwrap()
            .payment
            .id;
        shop.work().await;
        assert_eq!(shop.review(&made).await, Some("recovered_order"));
        assert!(shop.gateway.order(order.as_str()).unwrap().acknowledged);

        let error = shop
            .payments
            .adopt(&order, Some(&named), None)
            .await
            .unwrap_err();
        assert_eq!(error.code(), "order_of_another_payment");
        let error = shop
            .payments
            .adopt(&"nothing".parse().unwrap(), None, None)
            .await
            .unwrap_err();
        assert_eq!(error.code(), "not_found");
    }

    async fn v4_no_paid_payment_expires_for_having_been_lost(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (backup, known, order) = paid_after_the_backup(&shop).await;
        let (unknown, _) = shop.settled(Capture::Automatic).await;
        shop.skip(minutes(3 * 24 * 60));

        let shop = shop.restore(&backup).await;
        shop.gateway
            .fault(Endpoint::StatusExtended, Fault::Http(502));
        shop.pass(minutes(120)).await;
        assert_eq!(shop.agreed_status(&known, &order).await, "paid");
        assert_eq!(shop.events(&unknown).await, ["needs_review"]);
        shop.close(&unknown, Resolution::Dismiss).await.unwrap();
        shop.pass(minutes(120)).await;
        assert_eq!(shop.get(&unknown).await.status, Status::Expired);
    }

    async fn v3_what_the_replaced_database_did_not_count_is_not_counted_now(
        database: &TestDatabase,
    ) {
        let shop = with_three_calls(database).await;
        let twice = shop.create("twice", Capture::Automatic).await;
        let late = shop.create("late", Capture::Automatic).await;
        let backup = shop.back_up().await;
        let first = shop.click(&twice).await.unwrap();
        shop.gateway.pay(&first, cards::WRONG_CVV).unwrap();
        let second = shop.click(&twice).await.unwrap();
        let too_late = shop.click(&late).await.unwrap();
        shop.payments.cancel(&late, None).await.unwrap();
        for order in [&first, &second, &too_late] {
            shop.gateway.pay(order, cards::ACCEPTED).unwrap();
            shop.sync(&twice).await;
        }
        let told = shop.event_ids(&twice, "paid").await;
        let (_place, replaced) = set_apart(&shop, database).await;

        let shop = shop.restore(&backup).await;
        shop.payments
            .recover_from(&replaced.payments)
            .await
            .unwrap();
        shop.work().await;
        assert_eq!(shop.event_ids(&twice, "paid").await, told);
        assert_eq!(shop.review(&late).await, Some("late_payment"));
    }

    async fn v6_a_second_charge_never_has_the_event_id_of_a_lost_one(database: &TestDatabase) {
        let shop = with_three_calls(database).await;
        let (backup, id, _) = paid_after_the_backup(&shop).await;
        let told = shop.event_ids(&id, "paid").await;
        let shop = shop.restore(&backup).await;
        shop.payments.end_recovery().await.unwrap();
        click_fails_with(&shop, &id).await;
        shop.close(&id, Resolution::Dismiss).await.unwrap();
        pay(&shop, &id).await;
        let again = shop.event_ids(&id, "paid").await;
        assert!(again.len() == 1 && again != told);
    }
);
