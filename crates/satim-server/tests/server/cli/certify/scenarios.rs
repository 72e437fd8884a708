//! A person who makes mistakes, and a gateway that fails.

use satim_simulator::{Endpoint, Fault, Misreport, cards};
use serde_json::json;
use testkit::Receiver;

use super::{Bench, answer, scenario, text};
use crate::cli::closed_port;
use crate::harness::client;

#[tokio::test]
async fn a_person_can_skip_restart_go_back_and_stop() {
    let bench = Bench::new().await;
    let mut run = bench.start("--only accepted,lost,stolen,refund");
    let first = run.event("task").await;
    run.types("R ").await;
    let second = run.event("task").await;
    assert_ne!(first["order_id"], second["order_id"]);

    // It is accepted, but it is not the card of this scenario.
    bench
        .gateway
        .pay(text(&second, "order_id"), cards::ACCEPTED_CREDIT)
        .unwrap();
    let result = run.event("result").await;
    assert_eq!(result["passed"], false);
    assert!(text(&result, "seen").contains("not the card"), "{result}");
    let lost = run.event("task").await;
    run.types("b").await;
    let again = run
        .play_until(|it| it["event"] == "task" && it["name"] == "lost")
        .await;
    assert_eq!(again["order_id"], lost["order_id"]);

    run.types("s").await;
    let stolen = run.event("task").await;
    bench.gateway.cancel(text(&stolen, "order_id")).unwrap();
    run.event("task").await;
    run.types("q").await;
    let summary = run.finish(1).await;
    let statuses =
        ["accepted", "lost", "stolen", "refund"].map(|it| text(scenario(&summary, it), "status"));
    assert_eq!(statuses, ["passed", "skipped", "failed", "unfinished"]);

    assert_eq!(bench.differences().await, [""; 0]);

    let summary = bench.start("--repeat stolen").finish(0).await;
    assert_eq!(scenario(&summary, "stolen")["status"], "passed");
    assert_eq!(scenario(&summary, "refund")["status"], "unfinished");
}

#[tokio::test]
async fn another_amount_or_a_cancellation_in_place_of_a_refund_fails() {
    let bench = Bench::new().await;
    let mut run = bench.start("--only accepted,refund");
    let task = run.event("task").await;
    bench
        .gateway
        .misreport(text(&task, "order_id"), Misreport::Amount(5000))
        .unwrap();
    run.obey(&task).await;
    let task = run.play_until(|it| it["action"] == "refund").await;
    bench.gateway.reverse(text(&task, "order_id")).unwrap();
    let summary = run.finish(1).await;
    assert!(text(scenario(&summary, "accepted"), "seen").contains("another amount"));
    assert_eq!(
        ["accepted", "refund"].map(|it| text(scenario(&summary, it), "status")),
        ["failed"; 2]
    );
}

#[tokio::test]
async fn the_first_wrong_password_does_not_end_its_scenario() {
    let bench = Bench::new().await;
    let mut run = bench.start("--only wrong_passwords");
    let task = run.event("task").await;
    bench
        .gateway
        .fail_authentication(text(&task, "order_id"))
        .unwrap();
    run.event("notice").await;
    run.obey(&task).await;
    assert_eq!(
        scenario(&run.finish(0).await, "wrong_passwords")["status"],
        "passed"
    );
}

#[tokio::test]
async fn an_outage_only_delays_a_scenario_and_the_payment_is_acknowledged() {
    let bench = Bench::new().await;
    let mut run = bench.start("--only accepted");
    let task = run.event("task").await;
    bench
        .gateway
        .fault_times(Endpoint::Status, Fault::Http(503), 8);
    bench
        .gateway
        .fault_times(Endpoint::Acknowledge, Fault::ErrorWithOrder(7), 2);
    run.obey(&task).await;
    assert_eq!(
        scenario(&run.finish(0).await, "accepted")["status"],
        "passed"
    );
    assert!(bench.gateway.orders()[0].acknowledged);
    assert!(
        bench
            .differences()
            .await
            .contains(&"getOrderStatus.do  http_status".to_owned())
    );
}

#[tokio::test]
async fn a_fault_is_never_taken_for_an_answer() {
    let check = async |question: &str, endpoint, fault, expected: &str| {
        let bench = Bench::new().await;
        bench.gateway.fault(endpoint, fault);
        let summary = bench
            .start(&format!("--only {question} --patience 1s"))
            .finish(0)
            .await;
        assert_eq!(
            answer(&summary, question)["answer"],
            expected,
            "{summary:#}"
        );
    };
    tokio::join!(
        check(
            "centimes",
            Endpoint::Register,
            Fault::ErrorCode(7),
            "unknown"
        ),
        check("status", Endpoint::Status, Fault::Http(502), "unknown"),
        check(
            "status_by_number",
            Endpoint::StatusExtended,
            Fault::Html,
            "unknown"
        ),
        check("decline", Endpoint::Decline, Fault::ErrorCode(7), "unknown"),
        check(
            "expected_deposited_amount",
            Endpoint::Refund,
            Fault::Http(500),
            "unknown"
        ),
        // It looks like the refusal of a wrong balance, until the next wrong one goes through.
        check(
            "expected_deposited_amount",
            Endpoint::Refund,
            Fault::ErrorCode(7),
            "no"
        ),
    );
}

#[tokio::test]
async fn a_page_that_nobody_tries_is_not_taken_for_closed() {
    let bench = Bench::new().await;
    let mut run = bench.start("--only decline --patience 1s");
    let summary = run.event("summary").await;
    assert_eq!(answer(&summary, "declined_payable")["answer"], "unknown");
}

#[tokio::test]
async fn silence_means_no_callbacks_only_at_an_address_that_the_browser_reached() {
    let bench = Bench::with(&json!({"callbacks": "drop"})).await;
    let (proxy, (socket, port)) = (Receiver::start().await, closed_port());
    let _service = socket.listen(1).unwrap();
    let summary = bench
        .start(&format!("--only callbacks --listen 127.0.0.1:{port}"))
        .finish(0)
        .await;
    assert!(text(answer(&summary, "callbacks"), "reason").contains("Stop the service"));

    let options = format!(
        "--only callbacks --patience 2s --listen 127.0.0.1:0 --public-url {}",
        proxy.url()
    );
    let summary = bench.start(&options).finish(0).await;
    assert_eq!(answer(&summary, "callbacks")["answer"], "unknown");

    let mut run = bench.start(&options);
    let notice = run.event("notice").await;
    let address = text(&notice, "text")
        .rsplit(' ')
        .next()
        .unwrap()
        .trim_end_matches('.');
    let task = run.event("task").await;
    let registration = &bench.gateway.order(text(&task, "order_id")).unwrap().calls[0];
    let behind_proxy = registration
        .field("returnUrl")
        .unwrap()
        .replace(&proxy.url(), &format!("http://{address}"));
    let status_of = async |url: String| client().get(url).send().await.unwrap().status().as_u16();
    assert_eq!(
        status_of(format!("http://{address}/callbacks/satim?mdOrder=x")).await,
        503
    );
    assert_eq!(status_of(behind_proxy).await, 200);
    run.obey(&task).await;
    assert_eq!(answer(&run.finish(0).await, "callbacks")["answer"], "no");
}
