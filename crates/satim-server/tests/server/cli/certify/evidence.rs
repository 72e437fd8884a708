//! The results sheet, and the file of replies.

use satim_simulator::{Login, cards};
use serde_json::{Value, json};

use super::{Bench, REPLIES, scenario, text};
use crate::cli::{assert_says, run};
use crate::harness::Folder;

#[tokio::test]
#[ignore = "needs pdftotext"]
async fn the_sheet_shows_every_scenario_as_it_stands_and_says_that_it_is_a_rehearsal() {
    let bench = Bench::new().await;
    let mut first = bench.start("--only accepted,lost,stolen --skip stolen");
    let task = first
        .play_until(|it| it["event"] == "task" && it["name"] == "lost")
        .await;
    bench
        .gateway
        .pay(text(&task, "order_id"), cards::EXPIRED)
        .unwrap();
    let summary = first.finish(1).await;
    let sheet = || {
        let mut command = std::process::Command::new("pdftotext");
        let output = command
            .args(["-raw", "certification/results.pdf", "-"])
            .current_dir(bench.folder.path());
        let text = String::from_utf8(output.output().unwrap().stdout).unwrap();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let accepted = scenario(&summary, "accepted");
    let in_algiers = text(accepted, "at").parse::<jiff::Timestamp>().unwrap()
        + jiff::SignedDuration::from_hours(1);
    let time = in_algiers.strftime("%d/%m/%Y %T").to_string();
    let said = [
        "Répétition",
        "Échoué",
        "Ignoré",
        "respCode 33",
        "à faire : 15",
        &time,
        text(accepted, "order_id"),
    ];
    assert_says(&sheet(), &said);
    assert_says(&sheet(), &[text(&task, "order_id")]);

    bench.start("--repeat lost").finish(0).await;
    run(&bench.folder, "certify --report --language en", 0).await;
    assert_says(
        &sheet(),
        &["Rehearsal", "2 passed, 0 failed", "Failures: 1"],
    );
}

#[tokio::test]
async fn the_replies_name_no_login_terminal_or_card_holder() {
    let mut bench = Bench::new().await;
    bench
        .gateway
        .add_login(Login::new("fournil", "s3cret-word", "E010900777"));
    bench.folder.set(
        "[gateway]\nusername = 'fournil'\npassword = 's3cret-word'\nterminal_id = 'E010900777'",
    );
    bench
        .start("--only accepted,lost,extended_totals,status_by_number,callbacks")
        .finish(0)
        .await;
    let replies = std::fs::read_to_string(bench.folder.path().join(REPLIES)).unwrap();
    assert_says(
        &replies,
        &[
            "cardholderName",
            "cardAuthInfo",
            "force_terminal_id",
            "checksum",
            r#""respCode": "41""#,
        ],
    );
    for private in [
        "fournil",
        "s3cret",
        "E010900777",
        "E000000001",
        "SIMULATEUR",
        "628058",
        "202701",
        "203.0.113",
        "127.0.0.1",
    ] {
        assert!(!replies.contains(private), "{private} is in {replies}");
    }
    assert_eq!(bench.differences().await, [""; 0]);
}

#[tokio::test]
async fn compare_reads_a_file_as_people_save_it_and_says_what_is_wrong_with_another() {
    let bench = Bench::new().await;
    bench.start("--only status").finish(0).await;
    let good = std::fs::read_to_string(bench.folder.path().join(REPLIES)).unwrap();
    let changed = |pointer: &str, value: Value| {
        let mut replies: Value = good.parse().unwrap();
        *replies.pointer_mut(pointer).unwrap() = value;
        replies.to_string().into_bytes()
    };
    let utf16 = format!("\u{feff}{good}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let waited = json!({"trial": "", "order": "", "event": {"kind": "reversed"}});
    let folder = Folder::empty();
    for (content, code, said) in [
        (utf16, 0, "0 differences in 2 steps"),
        (
            changed("/steps/1/event/body/json/Pan", json!("\u{1b}[2J")),
            1,
            "getOrderStatus.do Pan",
        ),
        (good[..good.len() / 2].into(), 1, "damaged"),
        (b"%PDF-1.7\n\xff".into(), 1, "not the replies.json"),
        (
            std::fs::read(bench.folder.path().join("certification/progress.json")).unwrap(),
            1,
            "not the replies.json",
        ),
        ("[".repeat(100_000).into(), 1, "damaged"),
        (vec![b' '; 9 << 20], 1, "larger than 8 MiB"),
        (changed("/steps", json!([])), 1, "no reply"),
        (
            changed("/steps", json!(vec![waited; 5001])),
            1,
            "more than 5000 steps",
        ),
        (
            changed("/steps/1/event/endpoint", json!("../../_simulator/clock")),
            1,
            "step 2",
        ),
        (
            changed("/steps/1/event/kind", json!("\u{1b}[2J")),
            1,
            "unknown variant",
        ),
        (
            changed("/steps/1/event", json!({"kind": "card", "index": 99})),
            1,
            "no such test card",
        ),
    ] {
        folder.write("replies.json", content);
        let ran = run(&folder, "certify compare replies.json", code).await;
        let output = ran.stdout + &ran.stderr;
        assert!(
            output.contains(said) && !output.contains('\u{1b}'),
            "{said}: {output}"
        );
    }
    assert_says(
        &run(&folder, "certify compare absent.json", 1).await.stderr,
        &["absent.json"],
    );
}
