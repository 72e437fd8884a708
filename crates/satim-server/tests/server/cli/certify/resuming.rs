//! Ctrl-C, `kill -9` and a night.

use std::time::Duration;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use satim_simulator::{Endpoint, Fault};
use serde_json::json;

use super::{Bench, answer, is_the_watch, scenario, text};

#[tokio::test]
async fn a_run_continues_with_the_same_order_and_replaces_one_that_has_lapsed() {
    let bench = Bench::new().await;
    let options = "--only accepted,accepted_credit,lost";
    let mut run = bench.start(options);
    let task = run
        .play_until(|it| it["event"] == "task" && it["name"] == "accepted_credit")
        .await;
    kill(
        Pid::from_raw(run.child.id().unwrap() as i32),
        Signal::SIGINT,
    )
    .unwrap();
    assert_eq!(run.finish(1).await["stopped"], true);
    assert!(
        bench
            .folder
            .path()
            .join("certification/results.pdf")
            .exists()
    );

    let mut run = bench.start(options);
    assert_eq!(run.event("task").await, task);
    run.kill().await;

    // Nobody acknowledges this payment, so the gateway gives it back during the night.
    bench
        .gateway
        .pay(text(&task, "order_id"), text(&task["card"], "number"))
        .unwrap();
    bench.gateway.advance(Duration::from_hours(12));
    let mut run = bench.start(options);
    let lost = run
        .play_until(|it| it["event"] == "task" && it["name"] == "lost")
        .await;
    run.kill().await;

    bench.gateway.advance(Duration::from_hours(12));
    let summary = bench.start(options).finish(0).await;
    for (name, lapsed) in [("accepted_credit", task), ("lost", lost)] {
        assert_eq!(scenario(&summary, name)["status"], "passed");
        assert_ne!(scenario(&summary, name)["order_id"], lapsed["order_id"]);
    }
    assert_eq!(bench.gateway.orders().len(), 5);
    assert_eq!(bench.differences().await, [""; 0]);
}

#[tokio::test]
async fn p8_a_refund_is_never_sent_again_wherever_the_run_was_killed() {
    let check = async |name: &str, fault, code| {
        let bench = Bench::new().await;
        bench.gateway.fault(Endpoint::Refund, fault);
        let mut run = bench.start(&format!("--only {name} --through-api"));
        let task = run.event("task").await;
        run.obey(&task).await;
        bench.gateway.held_call().await;
        run.kill().await;
        bench.gateway.discard_held();

        // Without the option, nobody is asked to refund it in the console either.
        let mut run = bench.start(&format!("--only {name} --patience 1s"));
        run.play_until(|it| it["event"] == "result" || it["event"] == "answer")
            .await;
        assert!(run.seen.iter().all(|it| it["event"] != "task"));
        let summary = run.finish(code).await;
        assert_eq!(
            bench.gateway.orders()[0].calls_to(Endpoint::Refund).len(),
            1
        );
        if name == "refund" {
            assert_eq!(bench.differences().await, [""; 0]);
        }
        summary
    };
    let question = "expected_deposited_amount";
    let (made, not_made, seen, not_seen) = tokio::join!(
        check("refund", Fault::HoldAfter, 0),
        check("refund", Fault::HoldBefore, 1),
        check(question, Fault::HoldAfter, 0),
        check(question, Fault::HoldBefore, 0),
    );
    assert_eq!(scenario(&made, "refund")["status"], "passed");
    assert_eq!(scenario(&not_made, "refund")["status"], "failed");
    assert_eq!(answer(&seen, question)["answer"], "no");
    assert_eq!(answer(&not_seen, question)["answer"], "unknown");
}

#[tokio::test]
async fn a_refund_made_in_the_console_meanwhile_is_not_asked_for_again() {
    let bench = Bench::new().await;
    let mut run = bench.start("--only refund");
    let task = run.play_until(|it| it["action"] == "refund").await;
    run.kill().await;
    bench.gateway.refund(text(&task, "order_id"), 0).unwrap();

    let mut run = bench.start("--only refund --through-api");
    assert_eq!(run.event("result").await["passed"], true);
    assert!(run.seen.iter().all(|it| it["event"] != "task"));
    assert!(
        bench.gateway.orders()[0]
            .calls_to(Endpoint::Refund)
            .is_empty()
    );
}

#[tokio::test]
async fn the_watch_never_acknowledges_and_a_later_run_completes_it() {
    let bench = Bench::with(&json!({"reverse_unacknowledged_after": "6h"})).await;
    let mut run = bench.start("--only deadline");
    run.play_until(is_the_watch).await;
    run.kill().await;
    let summary = bench.start("--only deadline --watch 1s").finish(0).await;
    assert!(text(answer(&summary, "deadline"), "reason").contains("longer than"));

    bench.gateway.advance(Duration::from_hours(12));
    let summary = bench.start("--only deadline").finish(0).await;
    assert_eq!(answer(&summary, "deadline")["answer"], "yes");
    let orders = bench.gateway.orders();
    let acknowledgements = orders
        .iter()
        .map(|it| it.calls_to(Endpoint::Acknowledge).len());
    assert_eq!(acknowledgements.collect::<Vec<_>>(), [1, 0]);
}

#[tokio::test]
async fn a_run_that_nobody_attends_stops_after_three_pages() {
    let bench = Bench::new().await;
    let mut run = bench.start("");
    for _ in 0..3 {
        let task = run.event("task").await;
        bench.gateway.time_out(text(&task, "order_id")).unwrap();
    }
    assert_eq!(run.child.wait().await.unwrap().code(), Some(1));
    assert_eq!(bench.gateway.orders().len(), 3);
}
