use std::time::Duration;

use futures_util::poll;
use proptest::prelude::*;
use satim::CircuitState::*;
use satim::{Client, ErrorKind, Outcome, TransportError};
use tokio::time::{advance, timeout};

use crate::bench::{failure, id, seeded};
use crate::script::{Script, fail, http, scripted, yes};

const WAIT: Duration = Duration::from_secs(30);

async fn call(client: &Client) -> Result<(), satim::Error> {
    client.acknowledge(&id("abc")).await.map(drop)
}

async fn open(script: &Script, client: &Client) {
    script.play([http(500, "")]);
    for _ in 0..5 {
        assert_eq!(failure(call(client).await).0, ErrorKind::Http);
    }
}

/// A client whose next call is the probe.
async fn half_open() -> (Script, Client) {
    let (script, client) = scripted([]);
    open(&script, &client).await;
    assert_eq!(
        failure(call(&client.without_retries()).await),
        (ErrorKind::CircuitOpen, Outcome::NotSent)
    );
    assert_eq!((client.circuit_state(), script.sent().len()), (Open, 5));
    advance(WAIT).await;
    assert_eq!(client.circuit_state(), HalfOpen);
    (script, client)
}

#[tokio::test(start_paused = true)]
async fn a1_every_way_that_a_probe_can_end_is_reported() {
    for (step, then) in [
        (yes(2), Closed),
        (http(200, r#"{"errorCode": 7}"#), Closed),
        (http(400, ""), Closed),
        (http(401, ""), Closed),
        (http(503, ""), Open),
        (http(200, "<html>"), Open),
        (http(200, "[]"), Open),
        (fail(TransportError::Certificate), Open),
        (yes(2).after(31), Open),
    ] {
        let (script, client) = half_open().await;
        script.play([step]);
        let _ = call(&client).await;
        assert_eq!(client.circuit_state(), then);
    }
}

#[tokio::test(start_paused = true)]
async fn a1_one_probe_goes_at_a_time_and_a_dropped_one_frees_its_place() {
    let (script, client) = half_open().await;
    script.play([yes(2).after(1)]);
    let mut probe = Box::pin(call(&client));
    assert!(poll!(&mut probe).is_pending());
    assert_eq!(failure(call(&client).await).0, ErrorKind::CircuitOpen);
    drop(probe);
    call(&client).await.unwrap();
    assert_eq!(client.circuit_state(), Closed);
}

#[tokio::test(start_paused = true)]
async fn a1_a_probe_that_is_never_polled_is_replaced_and_cannot_overrule_the_next() {
    let (script, client) = half_open().await;
    script.play([yes(2).after(1), http(500, "")]);
    let mut forgotten = Box::pin(call(&client));
    assert!(poll!(&mut forgotten).is_pending());
    advance(WAIT).await;
    assert_eq!(failure(call(&client).await).0, ErrorKind::Http);
    forgotten.await.unwrap();
    assert_eq!(client.circuit_state(), Open);
}

#[tokio::test(start_paused = true)]
async fn a1_a_gateway_that_answers_more_slowly_than_the_wait_closes_the_circuit() {
    let script = Script::new([http(500, ""), yes(2).after(3)]);
    let wait = Duration::from_secs(2);
    let client = script.builder().circuit_breaker(1, wait).build().unwrap();
    call(&client).await.unwrap_err();
    let [mut slow, mut next] = [(); 2].map(|()| Box::pin(call(&client)));
    for probe in [&mut slow, &mut next] {
        advance(wait).await;
        assert!(poll!(probe).is_pending());
    }
    slow.await.unwrap();
    assert_eq!(client.circuit_state(), Closed);
}

#[tokio::test(start_paused = true)]
async fn a1_dropping_a_replaced_probe_does_not_free_its_successor_s_place() {
    let (script, client) = half_open().await;
    script.play([yes(2).after(1)]);
    let [mut replaced, mut successor] = [(); 2].map(|()| Box::pin(call(&client)));
    assert!(poll!(&mut replaced).is_pending());
    advance(WAIT).await;
    assert!(poll!(&mut successor).is_pending());
    drop(replaced);
    assert_eq!(failure(call(&client).await).0, ErrorKind::CircuitOpen);
}

#[tokio::test(start_paused = true)]
async fn a_slow_success_from_before_an_outage_does_not_end_it() {
    let (script, client) = scripted([yes(2).after(5)]);
    let mut slow = Box::pin(call(&client));
    assert!(poll!(&mut slow).is_pending());
    open(&script, &client).await;
    slow.await.unwrap();
    assert_eq!(client.circuit_state(), Open);
}

#[derive(Clone, Copy, Debug)]
enum Event {
    Answered,
    Failed,
    Dropped,
    Wait(u64),
}

async fn follows_the_model(threshold: u32, events: Vec<Event>) {
    let script = Script::new([]);
    let client = script
        .builder()
        .circuit_breaker(threshold, WAIT)
        .build()
        .expect("a client");
    let (mut failures, mut open_for) = (0, 0u64);
    for event in events {
        let (before, is_admitted) = (script.sent().len(), open_for == 0);
        if let Event::Wait(seconds) = event {
            advance(Duration::from_secs(seconds)).await;
            open_for = open_for.saturating_sub(seconds);
        } else {
            script.play([match event {
                Event::Answered => http(404, ""),
                Event::Failed => http(502, ""),
                _ => yes(2).after(9),
            }]);
            let _ = timeout(Duration::ZERO, call(&client)).await;
            assert_eq!(script.sent().len() - before, usize::from(is_admitted));
            match event {
                Event::Answered if is_admitted => failures = 0,
                Event::Failed if is_admitted => {
                    failures += 1;
                    open_for = if failures >= threshold {
                        WAIT.as_secs()
                    } else {
                        0
                    };
                }
                _ => {}
            }
        }
        let expected = match (failures >= threshold, open_for) {
            (false, _) => Closed,
            (true, 0) => HalfOpen,
            (true, _) => Open,
        };
        assert_eq!(client.circuit_state(), expected);
    }
}

fn any_event() -> impl Strategy<Value = Event> {
    prop_oneof![1 => Just(Event::Answered), 3 => Just(Event::Failed), 1 => Just(Event::Dropped), 2 => (1..40u64).prop_map(Event::Wait)]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a1_the_breaker_follows_its_rules_through_any_history(threshold in 1..5u32, events in prop::collection::vec(any_event(), 0..40)) {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
        runtime.block_on(follows_the_model(threshold, events));
    }
}
