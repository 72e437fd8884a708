use std::sync::Mutex;

use satim_inbox::Intake;
use testkit::{Receiver, TestDatabase};

use crate::fixtures::*;
use crate::sender::*;

#[tokio::test]
async fn logs_identify_events_hold_no_secret_and_do_not_flood() {
    // The subscriber is global, so this test picks out its own lines by name.
    let file = tempfile::NamedTempFile::new().unwrap();
    let logger = tracing_subscriber::fmt()
        .with_env_filter("satim_inbox=debug")
        .with_ansi(false);
    logger
        .with_writer(Mutex::new(file.reopen().unwrap()))
        .init();

    let (place, receiver) = (TestDatabase::sqlite(), Receiver::start().await);
    let outbox = outbox_to(&open(&place).await, webhook("logged", &receiver));
    let sender = Sender::to(
        &Intake::new(outbox.clone())
            .with_source(source("logged"))
            .unwrap(),
    )
    .await;
    let request = sender
        .signed("logged", paid("evt_first", "PERSONAL"))
        .header("x-request-id", "req_first");
    request.send().await.unwrap();
    courier(&outbox).run_due().await.unwrap();

    receiver.answer_with(500, &[], "PERSONAL");
    for number in 0..30 {
        sender
            .post("logged", paid(&format!("evt_{number}"), "PERSONAL"))
            .await;
        sender.post("logged", r#"{"id":["PERSONAL"]}"#).await;
    }
    assert_eq!(courier(&outbox).run_due().await.unwrap(), 30);

    let log = std::fs::read_to_string(file.path()).unwrap();
    let lines_with = |words: &[&str]| {
        log.lines()
            .filter(|line| words.iter().all(|word| line.contains(word)))
            .count()
    };
    assert_eq!(
        lines_with(&["evt_first", "order.paid", "req_first", r#"result="stored""#]),
        1
    );
    assert_eq!(
        lines_with(&[
            "INFO",
            "event_id=",
            "logged.order.paid",
            "req_first",
            r#"result="done""#
        ]),
        1
    );
    assert!((1..=10).contains(&lines_with(&["WARN", "webhook:logged"])));
    assert!((1..=10).contains(&lines_with(&["WARN", r#"source="logged""#])));
    for private in ["PERSONAL", MONEDO_SECRET, WEBHOOK_SECRET, "v1="] {
        assert!(!log.contains(private), "the log holds {private}");
    }
}
