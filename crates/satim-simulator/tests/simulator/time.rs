use std::time::Duration;

use satim_simulator::{Endpoint, Simulator, Status, cards};

use crate::bench::{Bench, START, minutes};

const SECOND: Duration = Duration::from_secs(1);

#[tokio::test]
async fn a_page_times_out_at_its_deadline() {
    let bench = Bench::start().await;
    for (session, lasts) in [("", minutes(20)), ("600", minutes(10))] {
        let id = bench.registered(&[("sessionTimeoutSecs", session)]).await;
        bench.advance(lasts - SECOND);
        assert_eq!(bench.truth(&id).status, Status::Registered);

        bench.advance(SECOND);
        let reply = bench.ask(Endpoint::Acknowledge, &id).await;
        assert_eq!(reply["OrderStatus"], 6);
        assert_eq!(reply["actionCode"], -2007);
        assert!(bench.pay(&id, cards::ACCEPTED).is_err());
    }
}

#[tokio::test]
async fn a_refused_order_closes_with_the_reason_of_its_refusal() {
    let bench = Bench::start().await;
    let id = bench.registered(&[]).await;
    bench.pay(&id, cards::LOST).unwrap();
    bench.advance(minutes(20));

    assert!(bench.pay(&id, cards::ACCEPTED).is_err());
    assert_eq!(bench.truth(&id).action_code, 126);
}

#[tokio::test]
async fn a_stalled_3d_secure_can_end_in_a_payment_after_the_deadline() {
    let bench = Bench::start().await;
    let id = bench.registered(&[]).await;
    bench.stall_authentication(&id).unwrap();
    bench.advance(minutes(600));

    assert_eq!(bench.ask(Endpoint::Status, &id).await["OrderStatus"], 5);
    assert_eq!(
        bench.pay(&id, cards::ACCEPTED).unwrap().status,
        Status::Paid
    );
}

#[tokio::test]
async fn a_payment_that_is_read_but_not_acknowledged_is_reversed_after_twenty_minutes() {
    let bench = Bench::start().await;
    let (read, acknowledged) = (bench.paid(&[]).await, bench.paid(&[]).await);
    bench.advance(minutes(20) - SECOND);
    bench.ask(Endpoint::Status, &read).await;
    bench.ask(Endpoint::StatusExtended, &read).await;
    bench.ask(Endpoint::Acknowledge, &acknowledged).await;
    assert_eq!(bench.truth(&read).status, Status::Paid);

    bench.advance(SECOND);
    let too_late = bench.ask(Endpoint::Acknowledge, &read).await;
    assert_eq!(too_late["OrderStatus"], 3);
    let order = bench.truth(&read);
    assert_eq!((order.remaining, order.acknowledged), (0, false));
    assert_eq!(bench.truth(&acknowledged).status, Status::Paid);
}

#[tokio::test]
async fn an_early_acknowledgement_counts_only_with_its_switch() {
    let bench = Bench::start().await;
    for (counts, status) in [(false, Status::Reversed), (true, Status::Paid)] {
        bench.switch(|switches| switches.early_acknowledgement_counts = counts);
        let id = bench.registered(&[]).await;
        bench.ask(Endpoint::Acknowledge, &id).await;
        bench.pay(&id, cards::ACCEPTED).unwrap();
        bench.advance(minutes(20));
        assert_eq!(bench.truth(&id).status, status);
    }
}

#[tokio::test]
async fn the_delay_before_a_reversal_can_be_changed_or_taken_away() {
    let bench = Bench::start().await;
    for (delay, wait, status) in [
        (Some(SECOND), SECOND, Status::Reversed),
        (None, minutes(100_000), Status::Paid),
    ] {
        bench.switch(|switches| switches.reverse_unacknowledged_after = delay);
        let id = bench.paid(&[]).await;
        bench.advance(wait);
        assert_eq!(bench.truth(&id).status, status);
    }
}

#[tokio::test]
async fn a_frozen_clock_moves_only_when_told_and_stops_at_the_end_of_time() {
    let bench = Bench::start().await;
    bench.paid(&[]).await;
    assert_eq!(bench.now().to_string(), START);

    bench.advance(Duration::MAX);
    let id = bench.registered(&[]).await;
    assert_eq!(bench.truth(&id).expires_at, jiff::Timestamp::MAX);
}

#[tokio::test]
async fn a_running_clock_times_a_page_out_with_nobody_asking() {
    let shop = testkit::Receiver::start().await;
    let bench = Bench::of(Simulator::builder()).await;
    let url = shop.url();
    let fields = [("sessionTimeoutSecs", "1"), ("dynamicCallbackUrl", &url)];
    bench.registered(&fields).await;

    let target = &shop.wait_for(1).await[0].target;
    assert!(target.contains("operation=declinedByTimeout"), "{target}");
}
