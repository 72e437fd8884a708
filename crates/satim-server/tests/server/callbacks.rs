//! The gateway's callbacks. The timer is off, so only a callback can cause a read.

use futures_util::future::join_all;
use reqwest::Method;
use satim_simulator::{CALLBACK_SECRET, CallbackMode, Fault, Target, cards};
use testkit::{TestDatabase, eventually, on_both_engines};

use crate::harness::{NO_TIMER, Reply, Shop};

async fn open(database: &TestDatabase) -> Shop {
    let secrets = format!("['{CALLBACK_SECRET}', {{ value = 'retired', expires = 2020-01-01 }}]");
    Shop::open_with(
        database,
        &format!("{NO_TIMER}gateway.callback_secrets = {secrets}"),
    )
    .await
}

async fn call(shop: &Shop, query: &str) -> Reply {
    Reply::to(
        shop.server
            .request(Method::GET, &format!("/callbacks/satim?{query}")),
    )
    .await
}

/// Pays a new payment while the gateway keeps its callback back. Gives its id and that callback.
async fn pay_silently(shop: &Shop, reference: &str) -> (String, String) {
    shop.gateway
        .switch(|switches| switches.callbacks = CallbackMode::Drop);
    let id = shop.create(reference).await;
    shop.pay(&id, cards::ACCEPTED).await;
    (
        id,
        shop.gateway.callbacks().pop().expect("a callback").query,
    )
}

/// The timer is an hour away, so a wake shows as a change of some job.
async fn assert_nothing_stored(shop: &Shop, refusals: impl Future<Output = ()>) {
    let before = (shop.server.jobs("kind=payment").await, shop.gateway.calls());
    assert!(!before.0.is_empty());
    refusals.await;
    assert_eq!(
        (shop.server.jobs("kind=payment").await, shop.gateway.calls()),
        before
    );
}

on_both_engines!(
    async fn a_callback_by_get_or_post_has_the_payment_read(database: &TestDatabase) {
        let shop = open(database).await;
        for by_post in [false, true] {
            shop.gateway
                .switch(|switches| switches.post_callbacks = by_post);
            let (_, order) = shop.paid(&format!("order-{by_post}")).await;
            let registered = shop.order(&order).calls[0].field("dynamicCallbackUrl");
            assert_eq!(
                registered,
                Some(format!("{}/callbacks/satim", shop.server.url))
            );
        }
        eventually("each callback is answered 200 at its first try", || async {
            shop.gateway
                .callbacks()
                .iter()
                .all(|callback| callback.tries == [Some(200)])
        })
        .await;
    }

    async fn j4_a_callback_is_only_a_hint_and_its_repeat_wakes_again(database: &TestDatabase) {
        let shop = open(database).await;
        let (id, callback) = pay_silently(&shop, "order-1").await;
        let order = shop.gateway.orders().remove(0).id;

        shop.gateway.fault(Target::Any, Fault::HoldBefore);
        assert_eq!(
            call(&shop, &callback).await.status,
            200,
            "it does not wait for the gateway"
        );
        shop.until_held(&order).await;
        assert_eq!(shop.payment(&id).await["status"], "open");
        shop.gateway.release();
        shop.until_status(&id, "paid").await;

        shop.gateway.refund(&order, 20_000).unwrap();
        assert_eq!(call(&shop, &callback).await.status, 200);
        shop.assert_books(&id, &order, 1500, 200).await;
    }

    async fn a_callback_that_was_answered_outlives_a_kill(database: &TestDatabase) {
        let mut shop = open(database).await;
        shop.restart_without_worker().await;
        let (id, callback) = pay_silently(&shop, "order-1").await;
        assert_eq!(call(&shop, &callback).await.status, 200);
        assert_eq!(shop.gateway.calls().len(), 1, "the registration alone");

        shop.restart().await;
        shop.until_status(&id, "paid").await;
    }

    async fn forged_and_unknown_callbacks_store_nothing_and_spend_no_budget(
        database: &TestDatabase,
    ) {
        let (shop, elsewhere) = (open(database).await, TestDatabase::sqlite());
        let (_, unknown) = pay_silently(&open(&elsewhere).await, "another shop's").await;
        shop.gateway
            .switch(|switches| switches.callback_secret = Some("retired".into()));
        let (_, expired) = pay_silently(&shop, "order-1").await;
        shop.gateway
            .switch(|switches| switches.callback_secret = Some(CALLBACK_SECRET.into()));
        let (id, real) = pay_silently(&shop, "order-2").await;
        let altered = real.replace("status=1", "status=0");
        let unsigned: Vec<_> = real
            .split('&')
            .filter(|pair| !pair.starts_with("checksum="))
            .collect();

        assert_nothing_stored(&shop, async {
            for bad in [
                &expired,
                &unsigned.join("&"),
                "",
                "mdOrder=%00&checksum=%ff",
            ] {
                call(&shop, bad).await.problem(400, "invalid_callback");
            }
            // More than a payment's budget, in less time than it takes to grow back.
            for _ in 0..15 {
                join_all((0..10).map(async |_| {
                    call(&shop, &altered).await.problem(400, "invalid_callback");
                    call(&shop, &unknown).await.problem(404, "not_found");
                }))
                .await;
            }
        })
        .await;
        assert_eq!(call(&shop, &real).await.status, 200);
        shop.until_status(&id, "paid").await;
    }
);

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_flood_of_callbacks_about_one_payment_leaves_the_others_their_budget() {
    let database = TestDatabase::sqlite();
    let mut shop = open(&database).await;
    shop.restart_without_worker().await;
    let (_, flooded) = pay_silently(&shop, "order-1").await;
    let (_, other) = pay_silently(&shop, "order-2").await;

    // In waves, to spend the budget faster than it grows back.
    let mut replies = Vec::new();
    while replies.iter().all(|reply: &Reply| reply.status != 429) {
        assert!(replies.len() < 1000, "no callback was refused");
        replies.extend(join_all((0..10).map(|_| call(&shop, &flooded))).await);
    }
    let (refused, taken): (Vec<_>, Vec<_>) = replies.iter().partition(|reply| reply.status == 429);
    refused[0].problem(429, "too_many_callbacks");
    assert!(taken.len() >= 100);
    assert_eq!(call(&shop, &other).await.status, 200);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn callbacks_are_off_until_the_settings_say_how_to_check_them() {
    let database = TestDatabase::sqlite();
    let mut shop = Shop::open_with(&database, NO_TIMER).await;
    let id = shop.create("order-1").await;
    let callback = format!(
        "mdOrder={}&operation=deposited&status=1",
        shop.pay(&id, cards::ACCEPTED).await
    );
    assert_nothing_stored(&shop, async {
        drop(call(&shop, &callback).await.problem(404, "not_found"))
    })
    .await;

    shop.folder.set("gateway.allow_unverified_callbacks = true");
    shop.restart().await;
    assert_eq!(call(&shop, &callback).await.status, 200);
    shop.until_status(&id, "paid").await;
}
