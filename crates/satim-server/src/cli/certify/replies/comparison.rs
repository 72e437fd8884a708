//! `satim certify compare`.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::{Value, json};

use super::replay::Replay;
use super::{FORMAT, Replies};
use crate::cli::Output;
use crate::cli::certify::questions::Question;
use crate::cli::layout::{count, printable};

/// A whole run makes about 120 steps, in about 100 KiB.
const MAX_FILE_BYTES: u64 = 8 << 20;
const MAX_STEPS: usize = 5000;
const NAMED_TRIALS: usize = 3;

pub(crate) async fn compare(path: &Path, output: Output) -> anyhow::Result<ExitCode> {
    let cannot = || format!("cannot compare {}", path.display());
    // An error may quote the file, which a stranger wrote.
    let replies = load(path)
        .map_err(|it| anyhow::anyhow!(printable(&format!("{it:#}"))))
        .with_context(cannot)?;
    let (mut replay, mut found) = (Replay::new(), BTreeMap::<_, BTreeSet<&str>>::new());
    for (step, number) in replies.steps.iter().zip(1..) {
        let differences = replay
            .play(step)
            .await
            .with_context(|| format!("step {number}"));
        for difference in differences.with_context(cannot)? {
            found.entry(difference).or_default().insert(&step.trial);
        }
    }

    let mut text = String::new();
    let mut differences = Vec::new();
    for (difference, trials) in &found {
        let mut names = trials
            .iter()
            .take(NAMED_TRIALS)
            .copied()
            .collect::<Vec<_>>()
            .join(", ");
        if trials.len() > NAMED_TRIALS {
            write!(names, " and {} more", trials.len() - NAMED_TRIALS)?;
        }
        let lines = [
            format!("{} {}", difference.at, difference.field)
                .trim_end()
                .to_owned(),
            format!("  gateway:   {}", difference.gateway),
            format!("  simulator: {}", difference.simulator),
            format!("  seen in:   {names}"),
        ];
        writeln!(text, "{}\n", lines.map(|it| printable(&it)).join("\n"))?;
        let mut difference = json!(difference);
        difference["seen_in"] = json!(trials);
        differences.push(difference);
    }
    let steps = replies.steps.len();
    write!(
        text,
        "{} in {}.",
        count(found.len() as u64, "difference"),
        count(steps as u64, "step")
    )?;
    let deadline = replies
        .answers
        .iter()
        .find(|it| it.question == Question::Deadline);
    let deadline = deadline.filter(|it| !it.value.is_null());
    if let Some(deadline) = deadline {
        let reason = printable(&deadline.reason);
        write!(
            text,
            "\nTimes are not compared. Of the payment that was not acknowledged, the file says:\n  {reason}"
        )?;
    }
    if !replies.test_platform {
        text += "\nThese replies did not come from SATIM's test platform.";
    }
    let result = json!({
        "steps": steps,
        "test_platform": replies.test_platform,
        "deadline": deadline.map_or(&Value::Null, |it| &it.value),
        "differences": differences,
    });
    output.print(&result, text)?;
    Ok(ExitCode::from(u8::from(!found.is_empty())))
}

fn load(path: &Path) -> anyhow::Result<Replies> {
    #[derive(Deserialize)]
    struct Head {
        #[serde(default)]
        format: Value,
    }

    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    ensure!(
        bytes.len() as u64 <= MAX_FILE_BYTES,
        "it is larger than {} MiB",
        MAX_FILE_BYTES >> 20
    );
    // An editor on Windows may have saved it again, as UTF-16 or with a mark in front.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let head: Head = serde_json::from_str(&text)
        .context("it is damaged, or is not the replies.json of `satim certify`")?;
    ensure!(
        head.format == FORMAT,
        "it is not the replies.json of `satim certify`, or comes from a newer release"
    );
    let replies: Replies = serde_json::from_str(&text).context("it is damaged")?;
    ensure!(!replies.steps.is_empty(), "it holds no reply yet");
    ensure!(
        replies.steps.len() <= MAX_STEPS,
        "it has more than {MAX_STEPS} steps"
    );
    Ok(replies)
}
