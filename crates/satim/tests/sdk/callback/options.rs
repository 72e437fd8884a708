//! The builder's options and defaults, the rate limit, and the two warnings.

use std::time::Duration;

use satim::callback::{Callback, Handler, Verifier};

use super::logs::Warnings;
use super::shop::{Marks, Shop};

/// The callback of an order that the shop does not know, which uses the window and no socket.
async fn stray(shop: &Shop) -> Callback {
    let (id, callback) = shop.paid().await;
    shop.forget(&id);
    callback
}

/// How many callbacks get in before the window is full.
async fn room(handler: &Handler, stray: &Callback) -> usize {
    for admitted in 0..1000 {
        let rejection = handler.inspect(stray).await.unwrap_err();
        if rejection.reason() != "unknown_order" {
            assert_eq!(
                (rejection.reason(), rejection.http_status()),
                ("rate_limited", 429)
            );
            return admitted;
        }
    }
    panic!("the window never fills");
}

#[tokio::test]
async fn a_handler_needs_a_verifier_and_a_sound_window() {
    let shop = Shop::open().await;
    let error = shop.bare_builder().build().unwrap_err();
    assert_eq!(error.field(), Some("verifier"));
    assert!(
        error.to_string().contains("Verifier::unverified"),
        "{error}"
    );

    let error = shop
        .builder()
        .max_callbacks_per_window(0)
        .build()
        .unwrap_err();
    assert_eq!(error.field(), Some("max_callbacks_per_window"));
    let error = shop
        .builder()
        .rate_limit_window(Duration::from_millis(999))
        .build()
        .unwrap_err();
    assert_eq!(error.field(), Some("rate_limit_window"));
}

#[tokio::test]
async fn the_window_is_100_callbacks_a_minute_unless_it_is_set() {
    let shop = Shop::open().await;
    let stray = stray(&shop).await;
    let (second, millisecond) = (Duration::from_secs(1), Duration::from_millis(1));
    let smallest = shop
        .builder()
        .max_callbacks_per_window(1)
        .rate_limit_window(second);
    tokio::time::pause();

    for (builder, count, length) in [(shop.builder(), 100, 60 * second), (smallest, 1, second)] {
        let handler = builder.build().unwrap();
        assert_eq!(room(&handler, &stray).await, count);
        tokio::time::advance(length - millisecond).await;
        assert_eq!(room(&handler, &stray).await, 0);
        tokio::time::advance(millisecond).await;
        assert_eq!(room(&handler, &stray).await, count);
    }
}

#[tokio::test]
async fn the_window_is_for_all_orders_of_one_handler_and_its_clones() {
    let shop = Shop::open().await;
    let (handler, stray) = (shop.handler(), stray(&shop).await);
    let (id, callback) = shop.paid().await;
    tokio::time::pause();
    room(&handler, &stray).await;

    assert_eq!(room(&handler.clone(), &callback).await, 0);
    assert_eq!(shop.reads(&id), []);
    assert_eq!(room(&shop.handler(), &stray).await, 100);
}

#[tokio::test]
async fn a_bad_signature_reaches_neither_the_window_nor_the_gateway() {
    let shop = Shop::open().await;
    let handler = shop.builder().max_callbacks_per_window(1).build().unwrap();
    let (id, genuine) = shop.paid().await;
    for query in [format!("mdOrder={id}"), format!("mdOrder={id}&checksum=00")] {
        let rejection = handler
            .inspect(&Callback::from_query(&query).unwrap())
            .await
            .unwrap_err();
        assert_eq!(rejection.reason(), "bad_signature");
    }
    assert_eq!(shop.reads(&id), []);
    assert!(handler.inspect(&genuine).await.unwrap().should_fulfil());
}

#[tokio::test]
async fn the_memory_store_is_warned_of_unless_that_is_suppressed() {
    let shop = Shop::open().await;
    for (builder, warnings) in [
        (shop.builder(), 1),
        (shop.builder().suppress_multi_instance_warning(false), 1),
        (shop.builder().suppress_multi_instance_warning(true), 0),
        (shop.builder().store(Marks::default()), 0),
    ] {
        let logs = Warnings::capture();
        builder.build().unwrap();
        assert_eq!(logs.count("kept in memory"), warnings);
    }
}

#[tokio::test]
async fn a_checksum_that_nobody_checks_is_warned_of_once() {
    let (shop, logs) = (Shop::open().await, Warnings::capture());
    let handler = shop
        .bare_builder()
        .verifier(Verifier::unverified())
        .build()
        .unwrap();
    let (id, signed) = shop.paid().await;

    let unsigned = Callback::from_id(id.as_str()).unwrap();
    assert!(handler.inspect(&unsigned).await.unwrap().should_fulfil());
    assert_eq!(logs.count("not being checked"), 0);
    for _ in 0..3 {
        assert!(handler.inspect(&signed).await.unwrap().is_duplicate());
    }
    assert_eq!(logs.count("not being checked"), 1);
}
