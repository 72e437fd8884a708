use std::time::Duration;

use satim_simulator::Endpoint::{self, Refund};
use satim_simulator::{Fault, Target};
use serde_json::Value;
use tokio::task::JoinHandle;

use crate::bench::{Bench, RETURN_URL, code, minutes};

type Attempt = JoinHandle<reqwest::Result<(u16, String)>>;

/// Sends a refund of 20 dinars in the background.
fn refund(bench: &Bench, id: &str) -> Attempt {
    let request = bench.request(Refund, &[("orderId", id), ("amount", "2000")]);
    tokio::spawn(async {
        let response = request.send().await?;
        Ok((response.status().as_u16(), response.text().await?))
    })
}

async fn refund_meeting(fault: Fault) -> (Bench, String, Attempt) {
    let bench = Bench::start().await;
    let id = bench.paid(&[]).await;
    bench.fault(Refund, fault);
    let attempt = refund(&bench, &id);
    (bench, id, attempt)
}

#[tokio::test]
async fn a_bad_reply_applies_nothing_and_comes_once() {
    for (fault, status, text) in [
        (Fault::Http(429), 429, "<html>"),
        (Fault::Http(503), 503, "<html>"),
        (Fault::Http(7), 500, "<html>"),
        (Fault::Html, 200, "<html>"),
        (Fault::ErrorCode(7), 200, r#"{"errorCode":"7""#),
    ] {
        let (bench, id, attempt) = refund_meeting(fault).await;
        let reply = attempt.await.unwrap().unwrap();
        assert!(reply.0 == status && reply.1.starts_with(text), "{reply:?}");
        let call = bench.calls().pop().unwrap();
        assert_eq!((call.fault, call.applied), (Some(fault), false));

        assert_eq!(code(&bench.move_money(Refund, &id, "1").await), 0);
        assert_eq!(bench.truth(&id).refunded, 1);
    }
}

#[tokio::test]
async fn an_empty_reply_has_no_body() {
    let (bench, id, attempt) = refund_meeting(Fault::Empty).await;
    assert_eq!(attempt.await.unwrap().unwrap(), (200, String::new()));
    assert_eq!(bench.truth(&id).refunded, 0);
}

#[tokio::test]
async fn an_oversized_reply_claims_success_and_does_not_announce_its_length() {
    let bench = Bench::start().await;
    bench.fault(Refund, Fault::Oversized);
    let response = bench.request(Refund, &[]).send().await.unwrap();
    assert_eq!(response.content_length(), None);

    let body = response.bytes().await.unwrap();
    assert!(body.len() > 2 << 20);
    assert_eq!(code(&serde_json::from_slice::<Value>(&body).unwrap()), 0);
}

#[tokio::test]
async fn a_hung_call_blocks_no_other_and_ends_with_the_simulator() {
    let (bench, id, attempt) = refund_meeting(Fault::Hang).await;
    testkit::eventually("the refund", || async { bench.calls().len() == 2 }).await;
    bench.advance(minutes(10));
    assert_eq!(bench.ask(Endpoint::Status, &id).await["OrderStatus"], 2);
    assert!(!attempt.is_finished());

    drop(bench);
    assert!(attempt.await.unwrap().is_err());
}

#[tokio::test]
async fn a_lost_reply_moves_the_money() {
    let (bench, id, attempt) = refund_meeting(Fault::LoseReply).await;
    assert!(attempt.await.unwrap().is_err());

    let order = bench.truth(&id);
    assert_eq!(order.refunded, 2000);
    assert!(order.calls_to(Refund)[0].applied);
}

#[tokio::test]
async fn a_registration_whose_reply_is_lost_takes_its_number() {
    let bench = Bench::start().await;
    bench.fault(Endpoint::Register, Fault::LoseReply);
    let fields = [
        ("orderNumber", "A1"),
        ("amount", "5000"),
        ("returnUrl", RETURN_URL),
    ];
    let lost = async {
        bench
            .request(Endpoint::Register, &fields)
            .send()
            .await?
            .text()
            .await
    };
    assert!(lost.await.is_err());

    assert_eq!(code(&bench.call(Endpoint::Register, &fields).await), 1);
    assert_eq!(bench.order_by_number("A1").unwrap().calls.len(), 2);
}

#[tokio::test]
async fn a_late_call_lands_after_a_reading_has_shown_nothing() {
    let (bench, id, attempt) = refund_meeting(Fault::ApplyLate(minutes(2))).await;
    assert!(attempt.await.unwrap().is_err());
    bench.advance(minutes(1));
    assert_eq!(bench.ask(Endpoint::Status, &id).await["OrderStatus"], 2);

    bench.advance(minutes(1));
    let order = bench.truth(&id);
    assert_eq!(order.refunded, 2000);
    assert!(order.calls_to(Refund)[0].applied);
}

#[tokio::test]
async fn one_long_step_of_the_clock_keeps_events_in_their_order() {
    for (lateness, refunded) in [(19, 2000), (21, 0)] {
        let (bench, id, attempt) = refund_meeting(Fault::ApplyLate(minutes(lateness))).await;
        attempt.await.unwrap().unwrap_err();
        // The payment is unacknowledged, so it is reversed at 20 minutes.
        bench.advance(Duration::from_hours(1));
        assert_eq!(bench.truth(&id).refunded, refunded);
    }
}

#[tokio::test]
async fn a_held_call_is_answered_on_release() {
    for (fault, refunded_meanwhile) in [(Fault::HoldBefore, 0), (Fault::HoldAfter, 2000)] {
        let (bench, id, attempt) = refund_meeting(fault).await;
        assert!(bench.held_call().await.held);
        assert_eq!(bench.truth(&id).refunded, refunded_meanwhile);
        assert!(!attempt.is_finished());

        assert_eq!(bench.release(), 1);
        assert!(attempt.await.unwrap().unwrap().1.contains("Success"));
        assert_eq!((bench.truth(&id).refunded, bench.release()), (2000, 0));
    }
}

#[tokio::test]
async fn a_held_call_outlives_its_caller() {
    let (bench, id, attempt) = refund_meeting(Fault::HoldBefore).await;
    bench.held_call().await;
    attempt.abort();
    attempt.await.unwrap_err();

    assert_eq!((bench.release(), bench.truth(&id).refunded), (1, 2000));
}

#[tokio::test]
async fn a_discarded_call_never_lands() {
    let (bench, id, attempt) = refund_meeting(Fault::HoldBefore).await;
    bench.held_call().await;
    assert_eq!(bench.discard_held(), 1);

    assert!(attempt.await.unwrap().is_err());
    assert_eq!((bench.release(), bench.truth(&id).refunded), (0, 0));
}

#[tokio::test]
async fn a_call_meets_the_oldest_fault_for_its_endpoint() {
    let bench = Bench::start().await;
    bench.fault_times(Refund, Fault::Http(500), 0);
    bench.fault_times(Refund, Fault::Http(502), 2);
    bench.fault_until_cleared(Target::Any, Fault::Http(503));
    let status = async |endpoint| bench.request(endpoint, &[]).send().await.unwrap().status();

    assert_eq!(status(Endpoint::Reverse).await, 503);
    assert_eq!(status(Refund).await, 502);
    assert_eq!(status(Refund).await, 502);
    for &endpoint in Endpoint::ALL {
        assert_eq!(status(endpoint).await, 503, "{endpoint}");
    }
    bench.clear_faults();
    assert_eq!(status(Refund).await, 200);
}
