//! Several merchants in one database: suspension (M8), and what is asked about all of them.

use std::time::Duration;

use jiff::civil::date;
use satim_inbox::Outbox;
use satim_payments::{
    Capture, ErrorKind, NewOperation, NewPayment, Takings, Unsettled, app_of_checkout_token,
    overview_of_apps, unsettled,
};
use satim_simulator::{Endpoint, Fault, Login, Target, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, client, client_of, dinars, minutes, payments_of};

async fn neighbour(shop: &Shop, app: &str) -> Shop {
    let login = Login::new(app, "password", "E000000002");
    shop.gateway.add_login(login.clone());
    let client = client_of(&shop.gateway, &login);
    let outbox = Outbox::new(shop.outbox.database().for_app(app).unwrap());
    Shop::assemble(outbox, client, shop.gateway.clone()).await
}

on_both_engines!(
    async fn m8_a_suspended_merchant_takes_nothing_new_and_finishes_the_rest(
        database: &TestDatabase,
    ) {
        let before = Shop::open(database).await;
        let (paid, paid_order) = before.settled(Capture::Automatic).await;
        let (held, held_order) = before.settled(Capture::Manual).await;
        let (open, open_order) = before.at_the_gateway(Capture::Automatic).await;
        let shop = before
            .with(payments_of(client(&before.gateway)).suspended(true))
            .await;
        let payments = &shop.payments;
        assert!(payments.is_suspended() && !before.payments.is_suspended());

        for refusal in [
            payments
                .create(NewPayment::new("new", dinars(1000)))
                .await
                .unwrap_err(),
            payments.renew(&open, None, None).await.unwrap_err(),
            payments.start_attempt(&open).await.unwrap_err(),
        ] {
            assert_eq!(
                (refusal.kind(), refusal.code()),
                (ErrorKind::Conflict, "merchant_suspended")
            );
        }
        assert_eq!(
            shop.click(&paid).await.unwrap_err().code(),
            "payment_not_open"
        );
        let reference = shop.get(&open).await.reference;
        assert_eq!(shop.create(&reference, Capture::Automatic).await, open);

        shop.gateway.pay(&open_order, cards::ACCEPTED).unwrap();
        shop.refund(&paid, "key", None).await.unwrap();
        payments
            .capture(&held, NewOperation::new("key"))
            .await
            .unwrap();
        shop.pass(minutes(5)).await;
        assert_eq!(shop.agreed_status(&open, &open_order).await, "paid");
        assert_eq!(shop.events(&open).await, ["paid"]);
        assert_eq!(shop.agreed_status(&paid, &paid_order).await, "refunded");
        assert_eq!(shop.agreed_status(&held, &held_order).await, "paid");
    }
);

on_both_engines!(
    async fn m7_a_wrong_password_or_an_open_circuit_stops_no_other_merchant(
        database: &TestDatabase,
    ) {
        let shop = Shop::open(database).await;
        let lender = client(&shop.gateway).build().unwrap();
        let open = async |app: &str| {
            let login = Login::new(app, "password", "E000000002");
            shop.gateway.add_login(login.clone());
            let client = client_of(&shop.gateway, &login)
                .circuit_breaker(1, Duration::from_secs(3600))
                .sharing_connections(&lender);
            let outbox = Outbox::new(shop.outbox.database().for_app(app).unwrap());
            Shop::assemble(outbox, client, shop.gateway.clone()).await
        };
        let (wrong, down, sound) = (open("wrong").await, open("down").await, open("sound").await);
        shop.gateway.set_password("wrong", "another").unwrap();
        let outage = shop
            .gateway
            .fault_for("down", Target::Any, Fault::Http(502), Some(1));
        outage.unwrap();
        for failing in [&wrong, &down, &wrong, &down] {
            let id = failing.create("cart", Capture::Automatic).await;
            assert_eq!(
                failing.click(&id).await.unwrap_err().code(),
                "gateway_unavailable"
            );
        }
        let (id, order) = sound.settled(Capture::Automatic).await;
        assert_eq!(sound.agreed_status(&id, &order).await, "paid");
    }
);

on_both_engines!(
    async fn a_checkout_token_names_its_app(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let other = neighbour(&shop, "other").await;
        let app_of = async |token: &str| {
            app_of_checkout_token(shop.outbox.database(), token)
                .await
                .unwrap()
        };
        for (owner, app) in [(&shop, "shop"), (&other, "other")] {
            let id = owner.create("cart", Capture::Automatic).await;
            assert_eq!(
                app_of(&owner.get(&id).await.checkout_token).await.unwrap(),
                app
            );
        }
        for unknown in ["", "00ff", "a\0b"] {
            assert_eq!(app_of(unknown).await, None);
        }
    }
);

on_both_engines!(
    async fn the_overview_has_each_apps_takings_and_troubles(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        let (other, idle) = (
            neighbour(&shop, "other").await,
            neighbour(&shop, "idle").await,
        );
        let (id, _) = shop.settled(Capture::Automatic).await;
        shop.refund(&id, "key", Some(300)).await.unwrap();
        shop.skip(minutes(24 * 60));
        shop.settled(Capture::Automatic).await;
        let (id, _) = other.settled(Capture::Automatic).await;
        shop.gateway.fault(Endpoint::Refund, Fault::ErrorCode(7));
        other.refund(&id, "key", None).await.unwrap();
        idle.payments.after_restore().await.unwrap();

        let on = async |day| overview_of_apps(shop.outbox.database(), day).await.unwrap();
        let told = |takings: &[Takings]| {
            let line = |it: &Takings| {
                let (count, dinars) = (it.sums.payments_taken(), it.sums.net() / 100);
                format!("{count} {dinars}.00 {}", it.currency)
            };
            Vec::from_iter(takings.iter().map(line))
        };
        let apps = on(date(2027, 3, 2)).await;
        assert_eq!(told(&apps["shop"].today), ["1 1000.00 DZD"]);
        assert_eq!(told(&apps["shop"].last_30_days), ["2 1700.00 DZD"]);
        assert_eq!(told(&apps["other"].last_30_days), ["1 1000.00 DZD"]);
        assert_eq!(apps["other"].attention.unknown_operations, 1);
        for (app, opened) in [("shop", &shop), ("other", &other), ("idle", &idle)] {
            assert_eq!(
                apps[app].attention,
                opened.payments.attention().await.unwrap()
            );
            assert_eq!(apps[app].is_recovering, app == "idle");
        }
        let later = on(date(2027, 3, 31)).await;
        assert_eq!(later["shop"].today, []);
        assert_eq!(told(&later["shop"].last_30_days), ["1 1000.00 DZD"]);
    }
);

on_both_engines!(
    async fn money_is_unsettled_until_nothing_more_can_happen_to_it(database: &TestDatabase) {
        let shop = Shop::open(database).await;
        neighbour(&shop, "other")
            .await
            .settled(Capture::Manual)
            .await;
        let expect = async |set: fn(&mut Unsettled)| {
            let mut expected = Unsettled::default();
            set(&mut expected);
            let found = unsettled(shop.outbox.database()).await.unwrap();
            assert_eq!(found, expected);
            found.is_empty()
        };
        shop.create("never clicked", Capture::Automatic).await;
        let (paid, _) = shop.settled(Capture::Automatic).await;
        assert!(expect(|_| ()).await);

        shop.at_the_gateway(Capture::Automatic).await;
        shop.pass(minutes(30)).await;
        assert!(
            !expect(|it| it.payable_payments = 1).await,
            "it is still read"
        );
        shop.skip(minutes(25 * 60));
        shop.work().await;

        let (held, _) = shop.settled(Capture::Manual).await;
        expect(|it| it.holds = 1).await;
        shop.payments.cancel(&held, None).await.unwrap();
        expect(|it| (it.holds, it.open_operations) = (1, 1)).await;
        shop.work().await;

        shop.gateway
            .fault_until_cleared(Target::Any, Fault::Http(502));
        shop.sync(&paid).await;
        expect(|it| it.unreadable_attempts = 1).await;
        shop.gateway.clear_faults();
        shop.sync(&paid).await;

        shop.payments.after_restore().await.unwrap();
        expect(|it| it.is_recovering = true).await;
        shop.work().await;

        shop.leave_pages_open();
        let (late, order) = shop.at_the_gateway(Capture::Automatic).await;
        shop.payments.cancel(&late, None).await.unwrap();
        shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
        shop.sync(&late).await;
        expect(|it| (it.open_reviews, it.charges_set_aside) = (1, 1)).await;
    }
);
