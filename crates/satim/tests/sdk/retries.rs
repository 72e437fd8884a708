use std::sync::{Arc, Mutex};

use satim::ErrorKind::*;
use satim::Outcome::*;
use satim::{Currency::Dzd, Endpoint, OrderNumber, TransportError};

use crate::bench::{dinars, failure, id, order};
use crate::script::{Script, fail, http, scripted, yes};

#[tokio::test(start_paused = true)]
async fn a7_only_reads_and_keyed_registrations_are_repeated() {
    let (id, number, keyed) = (
        id("abc"),
        OrderNumber::random(),
        order().external_request_id("k").unwrap(),
    );
    for step in [
        http(503, ""),
        fail(TransportError::Interrupted),
        fail(TransportError::Unreachable),
        yes(2).after(31),
    ] {
        let script = Script::new([step]);
        let client = script
            .builder()
            .circuit_breaker(100, std::time::Duration::MAX)
            .build()
            .unwrap();
        let mut counted = 0;
        let mut requests = |failed: bool| {
            assert!(failed);
            let total = script.sent().len();
            total - std::mem::replace(&mut counted, total)
        };
        let once = [
            requests(client.register(&order()).await.is_err()),
            requests(client.register_pre_auth(&order()).await.is_err()),
            requests(client.confirm(&id, dinars(1)).await.is_err()),
            requests(client.deposit(&id, None, Dzd).await.is_err()),
            requests(client.refund(&id, dinars(1), Dzd).await.is_err()),
            requests(client.reverse(&id).await.is_err()),
            requests(client.decline(&id, &number).await.is_err()),
            requests(client.without_retries().status(&id).await.is_err()),
        ];
        let thrice = [
            requests(client.register(&keyed).await.is_err()),
            requests(client.register_pre_auth(&keyed).await.is_err()),
            requests(client.status(&id).await.is_err()),
            requests(client.status_extended(&id).await.is_err()),
        ];
        client.warm_up().await;
        assert_eq!((once, thrice, requests(true)), ([1; 8], [3; 4], 1));
    }
}

#[tokio::test(start_paused = true)]
async fn what_waiting_cannot_mend_is_not_repeated() {
    for step in [
        http(400, ""),
        http(401, ""),
        http(429, ""),
        http(302, ""),
        http(200, "<html>"),
        http(200, r#"{"errorCode": 7}"#),
    ] {
        let (script, client) = scripted([step, yes(2)]);
        assert!(client.status(&id("abc")).await.is_err());
        assert_eq!(script.sent().len(), 1);
    }
}

#[tokio::test(start_paused = true)]
async fn waits_double_from_half_a_second_with_jitter_for_ten_retries_at_most() {
    let script = Script::new([http(500, "")]);
    let client = script
        .builder()
        .max_retries(u32::MAX)
        .circuit_breaker(100, std::time::Duration::MAX)
        .build()
        .unwrap();
    assert_eq!(
        client.status(&id("abc")).await.unwrap_err().http_status(),
        Some(500)
    );
    let stretch = |(retry, pair): (usize, &[crate::script::Sent])| {
        (pair[1].at - pair[0].at).as_secs_f64() / (0.5 * f64::from(1 << retry))
    };
    let stretches: Vec<_> = script.sent().windows(2).enumerate().map(stretch).collect();
    assert_eq!(stretches.len(), 10);
    assert!(
        stretches
            .iter()
            .all(|stretch| (1.0..1.51).contains(stretch)),
        "{stretches:?}"
    );
    assert!(stretches.iter().any(|stretch| *stretch > 1.01));
}

#[tokio::test(start_paused = true)]
async fn not_sent_is_claimed_only_if_no_try_left() {
    let (lost, unreachable) = (
        || fail(TransportError::Interrupted),
        || fail(TransportError::Unreachable),
    );
    let denied = || http(200, r#"{"errorCode": 5}"#);
    for (steps, expected) in [
        (vec![unreachable()], (Network, NotSent)),
        (
            vec![fail(TransportError::ConnectTimeout)],
            (Timeout, NotSent),
        ),
        (vec![lost(), unreachable()], (Network, Unknown)),
        (
            vec![unreachable(), lost(), unreachable()],
            (Network, Unknown),
        ),
        (vec![unreachable(), denied()], (InvalidCredentials, Refused)),
        (vec![lost(), denied()], (InvalidCredentials, Unknown)),
    ] {
        assert_eq!(
            failure(scripted(steps).1.safe_register(&order(), "cart").await),
            expected
        );
    }
    let opens_at_once = Script::new([lost()])
        .builder()
        .circuit_breaker(1, std::time::Duration::MAX)
        .build()
        .unwrap();
    assert_eq!(
        failure(opens_at_once.safe_register(&order(), "cart").await),
        (Network, Unknown)
    );
}

#[tokio::test(start_paused = true)]
async fn the_observer_hears_of_every_request() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let notes = Arc::clone(&heard);
    let builder = Script::new([http(502, "").after(2), yes(2).after(3)]).builder();
    let client = builder.observer(move |endpoint, took, error| {
        notes
            .lock()
            .unwrap()
            .push((endpoint, took.as_secs(), error.map(|error| error.kind())))
    });
    assert!(
        client
            .build()
            .unwrap()
            .status(&id("abc"))
            .await
            .unwrap()
            .is_successful()
    );
    assert_eq!(
        *heard.lock().unwrap(),
        [
            (Endpoint::Status, 2, Some(Http)),
            (Endpoint::Status, 3, None)
        ]
    );
}
