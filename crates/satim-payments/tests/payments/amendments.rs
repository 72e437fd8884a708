//! Changing an open payment, and renewing its link.

use satim::Language;
use satim_payments::UnpayableReason::{Expired, InReview, NotOpen, TooManyAttempts};
use satim_payments::limits::{MAX_ATTEMPTS, MAX_ATTEMPTS_WITH_RENEWALS};
use satim_payments::{Capture, EntryKind, Error, Payment, PaymentChanges, PaymentId, Status};
use satim_simulator::{Fault, Target, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, minutes};

async fn expire_in(shop: &Shop, id: &PaymentId, time: u64) -> Result<Payment, Error> {
    let mut changes = PaymentChanges::default();
    changes.expires_at = Some(shop.payments.now() + minutes(time));
    shop.payments.update(id, changes, Some("sales")).await
}

async fn renew(shop: &Shop, id: &PaymentId) -> Result<Payment, Error> {
    let renewed = shop.attend(shop.payments.renew(id, None, None)).await;
    renewed.map(|it| it.payment)
}

/// Gives the last order.
async fn use_up(shop: &Shop, id: &PaymentId) -> String {
    let mut order = String::new();
    for _ in 0..MAX_ATTEMPTS {
        order = shop.click(id).await.unwrap();
        assert_eq!(shop.get(id).await.unpayable_reason, None);
        shop.gateway.pay(&order, cards::WRONG_CVV).unwrap();
    }
    assert_eq!(shop.sync(id).await.unpayable_reason, Some(TooManyAttempts));
    order
}

async fn own_lines(shop: &Shop, id: &PaymentId) -> Vec<String> {
    let timeline = shop.payments.timeline(id).await.unwrap().into_iter();
    let own = timeline.filter(|it| it.kind == EntryKind::Payment);
    own.map(|it| it.state).collect()
}

on_both_engines!(
    async fn the_timer_follows_an_expiry_that_is_moved_either_way(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("cart", Capture::Automatic).await;
        expire_in(&shop, &id, 10).await.unwrap();
        let later = expire_in(&shop, &id, 30).await.unwrap();
        assert_eq!(expire_in(&shop, &id, 30).await.unwrap(), later);
        let past = expire_in(&shop, &id, 0).await.unwrap_err();
        assert_eq!(past.field(), Some("expires_at"));

        shop.pass(minutes(29)).await;
        assert_eq!(shop.get(&id).await, later);
        shop.pass(minutes(1)).await;
        assert_eq!(shop.events(&id).await, ["expired"]);
        let too_late = expire_in(&shop, &id, 30).await.unwrap_err();
        assert_eq!(too_late.code(), "payment_not_open");
        assert_eq!(
            own_lines(&shop, &id).await,
            ["created", "changed", "changed"]
        );
    }

    async fn a_change_that_comes_before_the_timer_keeps_the_payment_open(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("cart", Capture::Automatic).await;
        shop.skip(minutes(25 * 60));
        let claims = shop.worker.claim().await.unwrap();
        assert_eq!(shop.get(&id).await.unpayable_reason, Some(Expired));
        assert_eq!(
            expire_in(&shop, &id, 10).await.unwrap().unpayable_reason,
            None
        );
        assert_eq!(claims.len(), 1);
        for claim in claims {
            claim.run().await.unwrap();
        }
        assert_eq!(shop.get(&id).await.status, Status::Open);
        shop.pass(minutes(10)).await;
        assert_eq!(shop.events(&id).await, ["expired"]);
    }

    async fn p3_a_page_that_is_out_outlives_a_change(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        let mut changes = PaymentChanges::default();
        changes.language = Some(Language::Arabic);
        shop.payments.update(&id, changes, None).await.unwrap();
        assert_eq!(shop.click(&id).await.unwrap(), order);

        expire_in(&shop, &id, 1).await.unwrap();
        shop.pass(minutes(10)).await;
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        assert_eq!(shop.sync(&id).await.unpayable_reason, Some(NotOpen));
        assert_eq!(shop.events(&id).await, ["paid"]);
        assert_eq!(
            renew(&shop, &id).await.unwrap_err().code(),
            "payment_not_open"
        );
    }

    async fn each_renewal_gives_ten_attempts_up_to_a_limit(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("cart", Capture::Automatic).await;
        for _ in 1..MAX_ATTEMPTS_WITH_RENEWALS / MAX_ATTEMPTS {
            use_up(&shop, &id).await;
            let dead = shop.get(&id).await;
            let renewed = renew(&shop, &id).await.unwrap();
            assert_eq!(renewed.unpayable_reason, None);
            assert_eq!(renewed.expires_at, dead.expires_at);
            assert!(renewed.version > dead.version);
            assert_eq!(renew(&shop, &id).await.unwrap(), renewed);
        }
        use_up(&shop, &id).await;
        assert_eq!(
            renew(&shop, &id).await.unwrap_err().code(),
            "too_many_attempts"
        );
        assert_eq!(own_lines(&shop, &id).await[1..], ["renewed"; 4]);
    }

    async fn p2_a_renewed_link_gives_no_page_if_an_old_one_was_paid(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let id = shop.create("cart", Capture::Automatic).await;
        let last = use_up(&shop, &id).await;
        expire_in(&shop, &id, 1).await.unwrap();
        shop.pass(minutes(2)).await;
        shop.gateway.pay(&last, cards::ACCEPTED).unwrap();

        let renewed = shop.payments.renew(&id, None, None).await.unwrap();
        assert_eq!(renewed.payment.unpayable_reason, None);
        assert_eq!(
            shop.click(&id).await.unwrap_err().code(),
            "payment_not_open"
        );
        assert_eq!(shop.agreed_status(&id, &last).await, "paid");
    }

    async fn an_expired_payment_is_read_before_another_follows_it(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, _) = shop.at_the_gateway(Capture::Manual).await;
        expire_in(&shop, &id, 1).await.unwrap();
        shop.pass(minutes(30)).await;

        shop.gateway.fault(Target::Any, Fault::Http(502));
        assert_eq!(
            renew(&shop, &id).await.unwrap_err().code(),
            "gateway_unavailable"
        );
        let (next, old) = (renew(&shop, &id).await.unwrap(), shop.get(&id).await);
        assert_eq!(
            (old.status, old.unpayable_reason),
            (Status::Expired, Some(Expired))
        );
        assert_ne!(next.checkout_url, old.checkout_url);
        assert_eq!(
            (&next.reference, next.capture),
            (&old.reference, old.capture)
        );
        assert_eq!(renew(&shop, &id).await.unwrap(), next);

        shop.payments.cancel(&next.id, None).await.unwrap();
        assert_eq!(
            renew(&shop, &id).await.unwrap_err().code(),
            "payment_not_open"
        );
    }

    async fn late_money_on_an_expired_payment_stops_its_renewal(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (id, order) = shop.at_the_gateway(Capture::Automatic).await;
        expire_in(&shop, &id, 1).await.unwrap();
        // Only our clock moves, so the page outlives what we believe of it.
        for _ in 0..6 {
            shop.outbox.database().clock().advance(minutes(5));
            shop.work().await;
        }
        assert_eq!(shop.get(&id).await.status, Status::Expired);
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();

        assert_eq!(
            renew(&shop, &id).await.unwrap_err().code(),
            "payment_in_review"
        );
        assert_eq!(shop.review(&id).await, Some("late_payment"));
        assert_eq!(shop.get(&id).await.unpayable_reason, Some(InReview));
    }

    async fn late_money_stops_the_renewal_of_any_payment_under_its_reference(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let (first, _) = shop.at_the_gateway(Capture::Automatic).await;
        expire_in(&shop, &first, 1).await.unwrap();
        shop.pass(minutes(30)).await;
        let second = renew(&shop, &first).await.unwrap().id;
        let page = shop
            .attend(shop.payments.start_attempt(&second))
            .await
            .unwrap();
        expire_in(&shop, &second, 1).await.unwrap();
        for _ in 0..6 {
            shop.outbox.database().clock().advance(minutes(5));
            shop.work().await;
        }
        assert_eq!(shop.get(&second).await.status, Status::Expired);
        let third = renew(&shop, &second).await.unwrap().id;
        expire_in(&shop, &third, 1).await.unwrap();
        shop.outbox.database().clock().advance(minutes(2));
        shop.gateway
            .pay(page.order_id.as_str(), cards::ACCEPTED)
            .unwrap();

        for id in [&first, &third] {
            assert_eq!(
                renew(&shop, id).await.unwrap_err().code(),
                "payment_in_review"
            );
        }
        assert_eq!(shop.review(&second).await, Some("late_payment"));
    }
);
