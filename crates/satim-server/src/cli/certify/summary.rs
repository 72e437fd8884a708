//! The last word of a run: the results, the answers, and the settings that follow.

use std::fmt::Write;
use std::process::ExitCode;

use serde_json::{Value, json};

use super::folder::{Folder, REPLIES, SHEET};
use super::progress::Progress;
use super::{plan, questions};
use crate::cli::Output;
use crate::text::i18n::Translator;

pub(super) fn print(
    progress: &Progress,
    folder: &Folder,
    reached_end: bool,
    english: Translator,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let named = |standing: &str| -> Vec<_> {
        let names = plan::scenarios().map(|(name, _)| name);
        names
            .filter(|it| progress.standing(it) == standing)
            .collect()
    };
    let (passed, all) = (named("passed").len(), plan::scenarios().count());
    let mut text = format!("\nScenarios: {passed} of {all} passed.\n");
    for standing in ["failed", "skipped", "unfinished"] {
        let names = named(standing).join(", ");
        if !names.is_empty() {
            writeln!(text, "  {standing}: {names}")?;
        }
    }

    let findings = questions::findings(progress);
    for finding in &findings {
        write!(text, "\n{}\n{finding}\n", finding.question.text())?;
    }
    let lines: Vec<_> = findings
        .iter()
        .filter_map(|it| it.setting.as_deref())
        .collect();
    let settings = (!lines.is_empty()).then(|| format!("[gateway]\n{}\n", lines.join("\n")));
    if let Some(settings) = &settings {
        let advice = match progress.is_test_platform() {
            true => {
                "These settings suit the test platform. Put them in the [gateway] that you have.\nThe live platform may differ, so ask your bank before you keep them there"
            }
            false => {
                "These settings would suit the gateway of this rehearsal. Do not use them with SATIM"
            }
        };
        write!(text, "\n{advice}:\n\n{settings}")?;
    }

    let (sheet, replies) = (folder.path.join(SHEET), folder.path.join(REPLIES));
    write!(
        text,
        "\nThe results sheet for the bank: {}\nThe gateway's replies, which you can look through and send to satim's authors: {}",
        sheet.display(),
        replies.display()
    )?;
    if !progress.is_test_platform() {
        text += "\nThis was a rehearsal: none of it says anything about SATIM.";
    }
    if !reached_end {
        text += "\nStopped before the end. Run `satim certify` again to continue.";
    }

    let scenarios = plan::scenarios().map(|(name, scenario)| {
        let verdict = progress
            .records
            .get(name)
            .and_then(|it| it.verdict.as_ref());
        json!({
            "name": name,
            "status": progress.standing(name),
            "expected": scenario.expected(english),
            "seen": verdict.map(|it| it.seen(english).join(", ")),
            "order_id": verdict.map(|it| &it.order_id),
            "at": verdict.map(|it| it.at),
        })
    });
    let summary = json!({
        "event": "summary",
        "passed": passed == all,
        "stopped": !reached_end,
        "test_platform": progress.is_test_platform(),
        "scenarios": scenarios.collect::<Value>(),
        "answers": findings,
        "settings": settings,
        "sheet": sheet.to_string_lossy(),
        "replies": replies.to_string_lossy(),
    });
    output.print(&summary, text)?;
    Ok(ExitCode::from(u8::from(
        !reached_end || !named("failed").is_empty(),
    )))
}
