use std::collections::BTreeMap;
use std::time::Duration;

use hmac::{Hmac, KeyInit, Mac};
use satim_simulator::{CALLBACK_SECRET, CallbackMode, Delivery, Error, Simulator, cards};
use testkit::{Received, Receiver, eventually};

use crate::bench::Bench;

/// A simulator that calls a shop back about every order.
async fn connected(mode: CallbackMode) -> (Bench, Receiver) {
    let (bench, shop) = (Bench::start().await, Receiver::start().await);
    bench.switch(|switches| {
        switches.callbacks = mode;
        switches.callback_url = shop.url().parse().ok();
    });
    (bench, shop)
}

fn decode(form: &str) -> BTreeMap<String, String> {
    form_urlencoded::parse(form.as_bytes())
        .into_owned()
        .collect()
}

fn query(request: &Received) -> BTreeMap<String, String> {
    decode(request.target.split_once('?').unwrap().1)
}

/// The `operation` and `status` of the first `count` callbacks.
async fn news(shop: &Receiver, count: usize) -> Vec<String> {
    let received = shop.wait_for(count).await;
    let fields = received.iter().map(query);
    fields
        .map(|fields| format!("{} {}", fields["operation"], fields["status"]))
        .collect()
}

fn signature(text: &str) -> String {
    let mac = Hmac::<sha2::Sha256>::new_from_slice(CALLBACK_SECRET.as_bytes()).unwrap();
    hex::encode_upper(mac.chain_update(text).finalize().into_bytes())
}

async fn tried(bench: &Bench, times: usize) -> Delivery {
    eventually("a try", || async {
        bench.callbacks()[0].tries.len() == times
    })
    .await;
    bench.callbacks()[0].delivery
}

#[tokio::test]
async fn a_callback_is_signed_with_the_shops_own_query_fields_decoded() {
    let (bench, shop) = (Bench::start().await, Receiver::start().await);
    let url = format!("{}/notify?Shop=a%20b", shop.url());
    let id = bench
        .paid(&[("orderNumber", "A1"), ("dynamicCallbackUrl", &url)])
        .await;

    let request = &shop.wait_for(1).await[0];
    let signed = format!("Shop;a b;mdOrder;{id};operation;deposited;orderNumber;A1;status;1;");
    let expected = format!(
        "Shop=a+b&mdOrder={id}&operation=deposited&orderNumber=A1&status=1&checksum={}",
        signature(&signed)
    );
    assert!(request.target.starts_with("/notify?"));
    assert_eq!(query(request), decode(&expected));
    assert_eq!(tried(&bench, 1).await, Delivery::Delivered);
}

#[tokio::test]
async fn callbacks_can_be_form_posts_and_unsigned() {
    let (bench, shop) = connected(CallbackMode::Send).await;
    bench.switch(|switches| {
        switches.post_callbacks = true;
        switches.callback_secret = None;
    });
    let id = bench.paid(&[("orderNumber", "A1")]).await;

    let request = &shop.wait_for(1).await[0];
    let form = "application/x-www-form-urlencoded";
    assert_eq!(
        (&*request.target, request.header("content-type")),
        ("/", form)
    );
    assert_eq!(
        request.body,
        format!("mdOrder={id}&operation=deposited&orderNumber=A1&status=1")
    );
}

#[tokio::test]
async fn every_change_to_an_order_is_announced() {
    let (bench, shop) = connected(CallbackMode::Send).await;
    let id = bench.held(&[]).await;
    bench.deposit(&id, 0).unwrap();
    bench.reverse(&id).unwrap();
    let id = bench.registered(&[]).await;
    bench.pay(&id, cards::LOST).unwrap();
    bench.pay(&id, cards::ACCEPTED).unwrap();
    bench.refund(&id, 0).unwrap();
    bench.time_out(&bench.registered(&[]).await).unwrap();

    let mut news = news(&shop, 7).await;
    news.sort();
    let expected = [
        "approved 1",
        "declinedByTimeout 0",
        "deposited 0",
        "deposited 1",
        "deposited 1",
        "refunded 1",
        "reversed 1",
    ];
    assert_eq!(news, expected);
}

#[tokio::test]
async fn a_dropped_callback_is_kept_and_can_be_sent_by_hand() {
    let (bench, shop) = connected(CallbackMode::Drop).await;
    let id = bench.paid(&[]).await;
    bench.refund(&id, 0).unwrap();
    assert_eq!(
        bench.send_callbacks(&[0, 2]),
        Err(Error::UnknownCallback(2))
    );
    assert_eq!(bench.callbacks()[0].delivery, Delivery::Withheld);

    bench.send_callbacks(&[1, 0, 1]).unwrap();
    assert_eq!(
        news(&shop, 3).await,
        ["refunded 1", "deposited 1", "refunded 1"]
    );
}

#[tokio::test]
async fn a_repeated_callback_comes_twice_the_same() {
    let (bench, shop) = connected(CallbackMode::Repeat).await;
    bench.paid(&[]).await;
    let received = shop.wait_for(2).await;
    assert_eq!(received[0].target, received[1].target);
}

#[tokio::test]
async fn a_reordered_callback_comes_after_the_orders_next() {
    let (bench, shop) = connected(CallbackMode::Reorder).await;
    let id = bench.paid(&[]).await;
    bench.refund(&id, 0).unwrap();
    assert_eq!(news(&shop, 2).await, ["refunded 1", "deposited 1"]);
}

#[tokio::test]
async fn anything_but_200_is_tried_three_times_thirty_seconds_apart() {
    let (bench, shop) = connected(CallbackMode::Send).await;
    shop.answer(204);
    bench.paid(&[]).await;
    assert_eq!(tried(&bench, 1).await, Delivery::Pending);

    shop.answer_with(302, &[("location", "/elsewhere")], "");
    bench.advance(Duration::from_secs(30));
    assert_eq!(tried(&bench, 2).await, Delivery::Pending);

    shop.go_down();
    bench.advance(Duration::from_secs(30));
    assert_eq!(tried(&bench, 3).await, Delivery::GivenUp);
    assert_eq!(bench.callbacks()[0].tries[..2], [Some(204), Some(302)]);
    assert_eq!(shop.received().len(), 2);
}

#[tokio::test]
async fn an_order_with_no_callback_url_has_no_callback() {
    let bench = Bench::start().await;
    bench.paid(&[]).await;
    assert_eq!(bench.callbacks(), []);
}

#[tokio::test]
async fn a_host_other_than_loopback_needs_its_switch() {
    // With no socket nothing is sent, whichever way the check goes.
    let simulator = Simulator::builder().without_socket();
    for (url, remote_callbacks, delivery) in [
        ("https://shop.invalid/", false, Delivery::RemoteHost),
        ("http://localhost.invalid/", false, Delivery::RemoteHost),
        ("http://localhost/", false, Delivery::Pending),
        ("http://[::1]/", false, Delivery::Pending),
        ("https://shop.invalid/", true, Delivery::Pending),
    ] {
        simulator.switch(|switches| {
            switches.callback_url = url.parse().ok();
            switches.remote_callbacks = remote_callbacks;
        });
        let id = crate::setup::register_without_socket(&simulator).await;
        simulator.cancel(&id).unwrap();
        assert_eq!(
            simulator.callbacks().pop().unwrap().delivery,
            delivery,
            "{url}"
        );
    }
}
