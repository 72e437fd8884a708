//! What `satim dev` says, and what it does not let pass in silence.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};
use nix::sys::signal::Signal;
use reqwest::Method;
use serde_json::{Value, json};
use testkit::{Receiver, eventually_some};
use tokio::process::Command;

use super::{Dev, ON_A_FREE_PORT};
use crate::harness::{Folder, Process, text};

#[tokio::test]
async fn a_second_dev_is_refused_the_folder_until_the_first_is_gone() {
    let folder = Folder::empty();
    let first = Dev::start(&folder, &[]).await;
    let settings = || std::fs::read(folder.path().join(".satim-dev/dev.toml")).unwrap();
    let before = settings();
    for address in ["127.0.0.1:0", &first.url["http://".len()..]] {
        let second = folder.run(&["dev", "--listen", address]).await;
        assert_eq!(second.code, 1);
        for words in [
            "another `satim dev` is already using the folder .satim-dev",
            "--data",
        ] {
            assert!(second.stderr.contains(words), "{second:?}");
        }
    }
    assert_eq!(settings(), before);
    let beside = ["--config", ".satim-dev/dev.toml", "payments", "list"];
    assert_eq!(folder.run(&beside).await.code, 0);
    Dev::start(&folder, &["--data", "other"]).await;

    first.process.end(Signal::SIGKILL).await;
    assert_eq!(Dev::start(&folder, &[]).await.api_key, first.api_key);
}

#[tokio::test]
async fn a_command_that_reads_no_settings_says_that_it_ignores_config() {
    let folder = Folder::empty().with("environment = 'test'");
    let config = ["--config", "satim.toml"];
    for (line, advice) in [
        ([&ON_A_FREE_PORT[..], &config].concat(), "`satim serve`"),
        ([&config[..], &ON_A_FREE_PORT].concat(), "`satim serve`"),
        (
            [&config[..], &["simulator", "--listen", "127.0.0.1:0"]].concat(),
            "no settings",
        ),
        (
            [&config[..], &["completions", "bash"]].concat(),
            "no settings",
        ),
    ] {
        let process = Process::start(folder.command(&line));
        let warning = process.line_with("--config satim.toml is ignored").await;
        assert!(warning.contains(advice), "{warning}");
    }
    assert_eq!(folder.run(&["completions", "bash"]).await.stderr, "");
}

#[tokio::test]
async fn the_feed_gives_the_money_that_each_event_is_about() {
    let folder = Folder::empty();
    let dev = Dev::start(&folder, &[]).await;
    let sale = dev.paid("book").await;
    dev.refund(&sale, "500", "500.00").await;
    let hold = dev.held("room").await;
    dev.capture(&hold, "900.00").await;
    dev.control(&format!("orders/{}/reverse", hold.order), json!({}))
        .await;
    for line in [
        "payment.paid  book 1500.00 DZD",
        "payment.refunded  book 500.00 DZD, 500.00 refunded so far",
        "payment.authorized  room 1500.00 DZD",
        "payment.paid  room 900.00 DZD",
        "payment.reversed  room 900.00 DZD",
    ] {
        dev.process.line_with(line).await;
    }

    dev.process.end(Signal::SIGINT).await;
    let dev = Dev::start(&folder, &[]).await;
    dev.refund(&sale, "200", "700.00").await;
    dev.control(
        "faults",
        json!({ "endpoint": "refund.do", "fault": "error_5" }),
    )
    .await;
    dev.act(&sale.id, "refunds", json!({ "amount": "70" }))
        .await;
    for line in [
        "payment.refunded  book 200.00 DZD, 700.00 refunded so far",
        "payment.operation_failed  book refund of 70.00 DZD",
    ] {
        dev.process.line_with(line).await;
    }
}

#[tokio::test]
async fn a_shop_that_starts_late_gets_its_webhook_within_seconds() {
    let (folder, shop) = (Folder::empty(), Receiver::start().await);
    shop.go_down();
    let dev = Dev::start(&folder, &["--forward-to", &shop.url()]).await;
    dev.paid("order-1").await;
    let job = eventually_some("a delivery that has failed four times", || async {
        let jobs = dev.api(Method::GET, "jobs?kind=webhook:&state=pending", None);
        let job = jobs.await["data"].get(0)?.clone();
        (job["tries"].as_u64()? >= 4).then_some(job)
    })
    .await;
    let due: Timestamp = text(&job, "run_at").parse().unwrap();
    assert!(
        due <= Timestamp::now() + SignedDuration::from_secs(2),
        "{job}"
    );

    shop.come_up();
    assert_eq!(shop.wait_for(1).await[0].json()["type"], "payment.paid");
}

#[tokio::test]
#[ignore = "needs bash and curl"]
async fn the_printed_curl_line_makes_a_new_payment_each_time() {
    let (folder, mut ids) = (Folder::empty(), BTreeSet::new());
    // bash draws the same `$RANDOM` from the same seed, so each start must differ by itself.
    for _ in 0..2 {
        let dev = Dev::start(&folder, &[]).await;
        let line = dev.process.line_with("  curl ").await;
        let mut bash = Command::new("bash");
        bash.args(["-c", &format!("RANDOM=1; {line}; {line}")]);
        let output = bash.env("no_proxy", "127.0.0.1").output().await.unwrap();
        for payment in serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>() {
            ids.insert(text(&payment.unwrap(), "id").to_owned());
        }
        dev.process.end(Signal::SIGINT).await;
    }
    assert_eq!(ids.len(), 4);
}

#[tokio::test]
async fn each_payment_with_centimes_gets_one_warning_that_a_real_service_refuses_them() {
    let folder = Folder::empty();
    let dev = Dev::start(&folder, &[]).await;
    dev.create("whole", "1500.00", "automatic").await;
    for (reference, amount) in [("first", "5966.56"), ("second", "50.10")] {
        dev.create(reference, amount, "automatic").await;
        let about = format!("{reference} is for {amount} DZD");
        let warning = dev.process.line_with(&about).await;
        assert!(warning.contains("a real service refuses them"), "{warning}");
    }
    let output = dev.process.output();
    assert_eq!(
        output.matches("gateway.allow_centimes").count(),
        2,
        "{output}"
    );
}
