//! Each of the simulator's switches, in each of its positions.

use std::collections::BTreeSet;

use futures_util::{StreamExt, stream};
use satim_simulator::Switches;
use serde_json::{Value, json};

use super::{Bench, answer, text};
use crate::cli::run;

/// What the default simulator gives.
const USUAL: [(&str, &str); 17] = [
    ("status", "yes"),
    ("status_by_number", "yes"),
    ("external_request_id", "no"),
    ("mixed_types", "yes"),
    ("extended_totals", "no"),
    ("centimes", "yes"),
    ("refused_payable", "yes"),
    ("decline", "yes"),
    ("declined_payable", "no"),
    ("expected_deposited_amount", "no"),
    ("callbacks", "yes"),
    ("callbacks_signed", "yes"),
    ("callbacks_posted", "no"),
    ("callbacks_repeated", "no"),
    ("callbacks_reordered", "no"),
    ("deadline", "yes"),
    ("early_acknowledgement", "no"),
];

/// A switch and its other position; the options; the question, its answer and its value; and a
/// difference that `compare` must then list.
const TURNED: &str = r#"
numbers | "numbers" | mixed_types | mixed_types no "numbers" | public/acknowledgeTransaction.do ErrorCode type
numbers | "strings" | mixed_types | mixed_types no "strings" | register.do errorCode type
honour_external_request_id | true | external_request_id | external_request_id yes | register.do orderId extra
honour_expected_deposited_amount | true | expected_deposited_amount | expected_deposited_amount yes | refund.do errorCode value
early_acknowledgement_counts | true | deadline | early_acknowledgement yes | getOrderStatus.do OrderStatus value
reverse_unacknowledged_after | null | deadline --watch 1s | deadline unknown |
undocumented_endpoints | "denied" | status | status no "denied" | getOrderStatus.do OrderStatus missing
undocumented_endpoints | "absent" | status | status no "absent" | getOrderStatus.do  http_status
status_by_order_number | false | status_by_number | status_by_number no | getOrderStatusExtended.do errorCode value
decline_allowed | false | decline | decline no | decline.do errorCode value
declined_order_stays_payable | true | decline | declined_payable yes | card page  behaviour
refused_order_stays_payable | false | refused_payable | refused_payable no | card page  behaviour
whole_dinars_only | true | centimes | centimes no | register.do formUrl missing
extended_totals | true | extended_totals | extended_totals yes | getOrderStatusExtended.do paymentAmountInfo extra
callbacks | "drop" | callbacks --patience 1s | callbacks no | callbacks count value
callbacks | "repeat" | callbacks | callbacks_repeated yes | callbacks count value
callbacks | "reorder" | callbacks --patience 16s | callbacks_reordered yes | callbacks fields.operation value
callback_secret | null | callbacks | callbacks_signed no | callbacks fields.checksum missing
post_callbacks | true | callbacks | callbacks_posted yes | callbacks method value"#;

const NOT_REPORTED: [(&str, &str); 3] = [
    (
        "strict_fields",
        "satim keeps these rules in every request, so no reply differs",
    ),
    (
        "callback_url",
        "only the bank can set it, and certify gives its order an address of its own",
    ),
    (
        "remote_callbacks",
        "it guards a test's network, and imitates nothing of the gateway",
    ),
];

fn turned() -> impl Iterator<Item = Vec<&'static str>> {
    TURNED
        .trim()
        .lines()
        .map(|line| line.split('|').map(str::trim).collect())
}

#[test]
fn every_switch_is_reported_or_has_a_reason_not_to_be() {
    let switches = json!(Switches::default());
    let all: BTreeSet<_> = switches
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect();
    let known = turned()
        .map(|case| case[0])
        .chain(NOT_REPORTED.map(|it| it.0));
    assert_eq!(all, known.collect());
    let manual = testkit::read_file("docs/reference/simulator.md");
    assert!(all.iter().all(|it| manual.contains(&format!("| `{it}` |"))));
}

#[tokio::test]
async fn the_default_simulator_passes_and_differs_in_nothing_however_strict_it_is() {
    let whole_run = async |switches: Value| {
        let bench = Bench::with(&switches).await;
        let summary = bench.start("").finish(0).await;
        assert_eq!(summary["passed"], true, "{summary:#}");
        let answers = summary["answers"].as_array().unwrap().iter();
        let answers: Vec<_> = answers
            .map(|it| (text(it, "question"), text(it, "answer")))
            .collect();
        assert_eq!(answers, USUAL, "{summary:#}");
        assert_eq!(bench.differences().await, [""; 0]);

        // The lines can be pasted, and a finished run has nothing left to ask.
        let calls = bench.gateway.calls().len();
        let folder = bench.folder.with(text(&summary, "settings"));
        let again = run(&folder, "certify --json", 0).await.json();
        assert_eq!((again, bench.gateway.calls().len()), (summary, calls));
    };
    tokio::join!(
        whole_run(json!({})),
        whole_run(json!({"strict_fields": true}))
    );
}

#[tokio::test]
async fn each_turned_switch_changes_its_answer_and_shows_in_the_comparison() {
    let check = async |case: Vec<&str>| {
        let bench = Bench::with(&json!({case[0]: case[1].parse::<Value>().unwrap()})).await;
        let summary = bench.start(&format!("--only {}", case[2])).finish(0).await;
        let expected: Vec<_> = case[3].split(' ').collect();
        let found = answer(&summary, expected[0]);
        assert_eq!(found["answer"], expected[1], "{case:?} {found:#}");
        assert!(!USUAL.contains(&(expected[0], expected[1])), "{case:?}");
        if let Some(value) = expected.get(2) {
            assert_eq!(found["value"].to_string(), *value);
        }
        let settings = match case[0] {
            "whole_dinars_only" => "allow_centimes = false",
            "honour_expected_deposited_amount" => "send_expected_deposited_amount = true",
            "callback_secret" => "allow_unverified_callbacks = true",
            _ => "",
        };
        assert!(
            summary["settings"].to_string().contains(settings),
            "{summary:#}"
        );
        // One second is too short a wait to differ from the simulator's twenty minutes.
        let differences = bench.differences().await;
        match case[4] {
            "" => assert_eq!(differences, [""; 0]),
            wanted => assert!(
                differences.iter().any(|it| it == wanted),
                "{case:?} {differences:#?}"
            ),
        }
    };
    stream::iter(turned()).for_each_concurrent(10, check).await;
}

#[tokio::test]
async fn a_terminal_with_only_three_calls_gets_through() {
    let whole_run = async |access: &str, options: &str| {
        let bench = Bench::with(&json!({"undocumented_endpoints": access})).await;
        let summary = bench.start(options).finish(0).await;
        assert_eq!(summary["passed"], true, "{summary:#}");
        for (question, expected) in [
            ("status_by_number", "no"),
            ("decline", "no"),
            ("centimes", "yes"),
            ("refused_payable", "yes"),
            ("expected_deposited_amount", "no"),
            ("callbacks", "yes"),
            ("deadline", "unknown"),
        ] {
            assert_eq!(
                answer(&summary, question)["answer"],
                expected,
                "{summary:#}"
            );
        }
    };
    tokio::join!(
        whole_run("denied", ""),
        whole_run("absent", "--through-api")
    );
}

#[tokio::test]
async fn a_short_deadline_is_measured_and_shortens_the_poll_interval() {
    let bench = Bench::with(&json!({"reverse_unacknowledged_after": "3s"})).await;
    let summary = bench
        .start("--only deadline")
        .play_until(|it| it["event"] == "summary")
        .await;
    let deadline = answer(&summary, "deadline");
    let seconds = |key: &str| deadline["value"][key].as_u64().unwrap();
    assert!(
        (seconds("at_least_seconds")..=seconds("at_most_seconds")).contains(&3),
        "{deadline:#}"
    );
    assert_eq!(deadline["setting"], r#"poll_interval = "1s""#);
}

#[tokio::test]
async fn the_simulator_command_takes_any_switch_and_names_a_wrong_one() {
    let folder = crate::harness::Folder::empty();
    let line = "simulator --json --listen 127.0.0.1:0 --switch whole_dinars_only=true --switch callbacks=drop";
    let process =
        crate::harness::Process::start(folder.command(&line.split(' ').collect::<Vec<_>>()));
    let facts: Value = process.line_with("base_url").await.parse().unwrap();
    let url = format!("{}/_simulator/switches", text(&facts, "url"));
    let switches: Value = crate::harness::client()
        .get(url)
        .send()
        .await
        .unwrap()
        .json()
        .await
        .unwrap();
    assert_eq!(
        (&switches["whole_dinars_only"], &switches["callbacks"]),
        (&json!(true), &json!("drop"))
    );
    for (switch, said) in [
        ("centimes=true", "whole_dinars_only"),
        ("callbacks=lose", "reorder"),
        ("callbacks", "=true"),
    ] {
        let ran = run(
            &folder,
            &format!("simulator --listen 127.0.0.1:0 --switch {switch}"),
            2,
        )
        .await;
        assert!(ran.stderr.contains(said), "{ran:?}");
    }
}
