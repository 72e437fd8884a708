//! A shop whose gateway login changes (M4).

use satim_inbox::{Clock, Outbox};
use satim_payments::{Capture, NewOperation, PaymentsBuilder, RecoveryObstacle, Status};
use satim_simulator::{Endpoint, Fault, Login, TERMINAL_ID, Target, USERNAME, cards};
use testkit::{TestDatabase, on_both_engines};

use crate::shop::{Shop, client, client_of, minutes, open_database, payments_of, simulator};

const NEW: &str = "new-login";

/// Settings that name the new login alone.
fn with_new_login(shop: &Shop) -> PaymentsBuilder {
    let login = Login::new(NEW, "new-password", "E000000002");
    shop.gateway.add_login(login.clone());
    payments_of(client_of(&shop.gateway, &login))
}

fn with_both_logins(shop: &Shop) -> PaymentsBuilder {
    with_new_login(shop).former_account(client(&shop.gateway).build().unwrap())
}

fn calls_by(shop: &Shop, login: &str) -> usize {
    let calls = shop.gateway.calls().into_iter();
    calls
        .filter(|it| it.field("userName").unwrap() == login)
        .count()
}

async fn run(shop: &Shop, sql: &'static str) {
    shop.outbox.database().query(sql).execute().await.unwrap();
}

on_both_engines!(
    async fn m4_every_call_about_an_order_uses_the_login_that_made_it(database: &TestDatabase) {
        let old = Shop::open(database).await;
        let (paid, paid_order) = old.settled(Capture::Automatic).await;
        let (held, held_order) = old.settled(Capture::Manual).await;
        let (released, released_order) = old.settled(Capture::Manual).await;
        let (open, open_order) = old.at_the_gateway(Capture::Automatic).await;
        let (unwanted, unwanted_order) = old.at_the_gateway(Capture::Automatic).await;
        let token = old.get(&open).await.checkout_token;

        let shop = old.with(with_both_logins(&old)).await;
        assert_eq!(
            shop.click(&open).await.unwrap(),
            open_order,
            "P2: the page is shared"
        );
        shop.gateway.pay(&open_order, cards::ACCEPTED).unwrap();
        shop.refund(&paid, "key", None).await.unwrap();
        shop.payments
            .capture(&held, NewOperation::new("key"))
            .await
            .unwrap();
        shop.payments.cancel(&released, None).await.unwrap();
        shop.payments.cancel(&unwanted, None).await.unwrap();
        shop.pass(minutes(5)).await;

        assert_eq!(shop.agreed_status(&paid, &paid_order).await, "refunded");
        assert_eq!(shop.agreed_status(&held, &held_order).await, "paid");
        assert_eq!(
            shop.agreed_status(&released, &released_order).await,
            "reversed"
        );
        assert_eq!(shop.agreed_status(&open, &open_order).await, "paid");
        assert_eq!(shop.calls(&unwanted_order, Endpoint::Decline), 1);
        assert_eq!(calls_by(&shop, NEW), 0);
        assert_eq!(shop.get(&open).await.checkout_token, token);

        let (_, order) = shop.settled(Capture::Automatic).await;
        assert_eq!(shop.gateway.order(&order).unwrap().login, NEW);
    }
);

on_both_engines!(
    async fn m4_a_new_password_applies_to_the_old_orders(database: &TestDatabase) {
        let old = Shop::open(database).await;
        let (id, order) = old.settled(Capture::Automatic).await;
        let login = Login::new(USERNAME, "newer", TERMINAL_ID);
        old.gateway.add_login(login.clone());

        // Even if the old password is still listed.
        let stale = client(&old.gateway).build().unwrap();
        let settings = payments_of(client_of(&old.gateway, &login)).former_account(stale);
        let shop = old.with(settings).await;
        shop.refund(&id, "key", None).await.unwrap();
        assert_eq!(shop.agreed_status(&id, &order).await, "refunded");
    }
);

on_both_engines!(
    async fn m4_an_order_whose_login_is_missing_waits_for_it(database: &TestDatabase) {
        let old = Shop::open(database).await;
        let (paid, paid_order) = old.settled(Capture::Automatic).await;
        let (queued, queued_order) = old.settled(Capture::Automatic).await;
        old.payments
            .refund(&queued, NewOperation::new("key"))
            .await
            .unwrap();
        let (open, open_order) = old.at_the_gateway(Capture::Automatic).await;
        old.gateway
            .switch(|it| it.reverse_unacknowledged_after = None);
        old.gateway.pay(&open_order, cards::ACCEPTED).unwrap();

        let shop = old.with(with_new_login(&old)).await;
        let refused = shop.refund(&paid, "key", None).await.unwrap_err();
        assert!(refused.to_string().contains("former account"), "{refused}");
        assert_eq!(
            shop.click(&open).await.unwrap_err().code(),
            "gateway_unavailable"
        );
        let waiting = shop.refund(&queued, "key", None).await.unwrap();
        assert!(waiting.message.unwrap().contains("former account"));
        for _ in 0..3 {
            shop.skip(minutes(24 * 60));
            shop.work().await;
        }
        let attention = shop.payments.attention().await.unwrap();
        assert_eq!(
            (attention.unreadable_attempts, attention.open_reviews),
            (3, 0)
        );
        assert_eq!(shop.get(&open).await.status, Status::Open);
        assert_eq!(calls_by(&shop, NEW), 0);

        let shop = old.with(with_both_logins(&old)).await;
        shop.pass(minutes(20)).await;
        assert_eq!(shop.agreed_status(&open, &open_order).await, "paid");
        assert_eq!(shop.agreed_status(&queued, &queued_order).await, "refunded");
        assert_eq!(shop.agreed_status(&paid, &paid_order).await, "paid");
    }
);

on_both_engines!(
    async fn m4_an_attempt_of_format_1_belongs_to_the_first_account(database: &TestDatabase) {
        let old = Shop::open(database).await;
        let (id, order) = old.settled(Capture::Automatic).await;
        run(&old, "UPDATE pay_attempts SET account = NULL").await;
        let shop = old.with(with_new_login(&old)).await;
        shop.refund(&id, "first", Some(100)).await.unwrap_err();

        // The login changes together with the upgrade, so the books know neither account.
        run(&old, "DELETE FROM pay_accounts").await;
        let shop = old.with(with_both_logins(&old)).await;
        shop.refund(&id, "second", None).await.unwrap();
        assert_eq!(shop.agreed_status(&id, &order).await, "refunded");
    }
);

on_both_engines!(
    async fn m4_a_login_that_was_renamed_answers_for_its_old_orders(database: &TestDatabase) {
        let old = Shop::open(database).await;
        let (id, order) = old.settled(Capture::Automatic).await;
        // The gateway knows the order under the present name, and the books under another.
        let rename = "UPDATE pay_attempts SET account = $1";
        let rename = old.outbox.database().query(rename);
        rename
            .bind(satim::Client::account_id_of("old-name"))
            .execute()
            .await
            .unwrap();
        old.refund(&id, "key", None).await.unwrap_err();

        let settings = payments_of(client(&old.gateway)).renamed_from(" old-name ");
        let shop = old.with(settings).await;
        shop.refund(&id, "key", None).await.unwrap();
        assert_eq!(shop.agreed_status(&id, &order).await, "refunded");
    }
);

on_both_engines!(
    async fn v2_the_search_covers_former_accounts_and_gives_back_every_link(
        database: &TestDatabase,
    ) {
        let old = Shop::open(database).await;
        let new = old.with(with_both_logins(&old)).await;
        let backup = old.back_up().await;
        let (first, _) = old.settled(Capture::Automatic).await;
        let second = old
            .create("made before the change", Capture::Automatic)
            .await;
        let order = new.click(&second).await.unwrap();
        new.gateway.pay(&order, cards::ACCEPTED).unwrap();
        let links = [
            old.get(&first).await.checkout_url,
            old.get(&second).await.checkout_url,
        ];

        backup.put_back(old.outbox.database()).await;
        let shop = old.with(with_both_logins(&old)).await;
        shop.mark_restored().await;
        shop.work().await;
        assert_eq!(shop.payments.recovery().await.unwrap(), None);
        for (id, link) in [first, second].iter().zip(links) {
            assert_eq!(shop.review(id).await, Some("recovered_order"));
            assert_eq!(shop.get(id).await.checkout_url, link);
        }
    }
);

on_both_engines!(
    async fn v4_a_search_outlives_a_change_of_account(database: &TestDatabase) {
        let old = Shop::open(database).await;
        let id = old.create("cart", Capture::Automatic).await;
        let backup = old.back_up().await;
        let order = old.click(&id).await.unwrap();
        old.gateway.pay(&order, cards::ACCEPTED).unwrap();
        let old = old.restore(&backup).await;

        let shop = old.with(with_new_login(&old)).await;
        assert_eq!(shop.click(&id).await.unwrap_err().code(), "recovering");
        let recovery = shop.payments.recovery().await.unwrap().unwrap();
        assert_eq!(recovery.obstacle, Some(RecoveryObstacle::NoSearch));

        let shop = old.with(with_both_logins(&old)).await;
        shop.pass(minutes(5)).await;
        assert_eq!(shop.payments.recovery().await.unwrap(), None);
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
    }
);

on_both_engines!(
    async fn v5_a_missing_login_holds_up_a_restore_only_if_it_was_in_use(database: &TestDatabase) {
        let old = Shop::open(database).await;
        old.settled(Capture::Automatic).await;
        let shop = old.with(with_new_login(&old)).await;
        shop.mark_restored().await;
        shop.work().await;
        assert!(shop.payments.end_recovery().await.unwrap().is_some());

        shop.skip(minutes(1));
        shop.settled(Capture::Automatic).await;
        shop.mark_restored().await;
        shop.work().await;
        assert_eq!(shop.payments.recovery().await.unwrap(), None);
    }
);

on_both_engines!(
    async fn v5_an_order_is_adopted_from_whichever_account_has_it(database: &TestDatabase) {
        let old = Shop::open(database).await;
        let id = old.create("cart", Capture::Automatic).await;
        let backup = old.back_up().await;
        let order = old.click(&id).await.unwrap();
        old.gateway.pay(&order, cards::ACCEPTED).unwrap();
        backup.put_back(old.outbox.database()).await;

        let shop = old.with(with_both_logins(&old)).await;
        let adopt = async || {
            shop.payments
                .adopt(&order.parse().unwrap(), None, None)
                .await
        };
        let outage = shop
            .gateway
            .fault_for(USERNAME, Target::Any, Fault::Http(502), Some(2));
        outage.unwrap();
        assert_eq!(adopt().await.unwrap_err().code(), "gateway_unavailable");
        adopt().await.unwrap();
        shop.work().await;
        assert_eq!(shop.agreed_status(&id, &order).await, "paid");
    }
);

on_both_engines!(
    async fn m4_two_logins_that_open_new_books_at_once_agree_on_the_first(place: &TestDatabase) {
        let gateway = simulator().await;
        let outbox = Outbox::new(open_database(place.url(), Clock::manual(gateway.now())).await);
        satim_payments::migrate(outbox.database()).await.unwrap();
        let open = |number| {
            let login = Login::new(&format!("login-{number}"), "password", TERMINAL_ID);
            payments_of(client_of(&gateway, &login)).open(outbox.clone())
        };
        futures_util::future::try_join_all((0..6).map(open))
            .await
            .unwrap();
        let positions = outbox
            .database()
            .query("SELECT position FROM pay_accounts ORDER BY 1");
        let positions = positions.all().await.unwrap();
        let positions = positions
            .iter()
            .map(|it| it.get::<i64>("position").unwrap());
        assert_eq!(Vec::from_iter(positions), [0, 1, 2, 3, 4, 5]);
    }
);
