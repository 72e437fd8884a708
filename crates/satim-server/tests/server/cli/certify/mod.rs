//! `satim certify`, with a test in the place of the person.

mod evidence;
mod guards;
mod resuming;
mod scenarios;
mod switches;

use std::process::Stdio;
use std::time::Duration;

use satim_simulator::{Simulator, Switches};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout};

use super::account_at;
use crate::harness::{Folder, text};

const REPLIES: &str = "certification/replies.json";

/// A gateway, and settings that name it.
struct Bench {
    gateway: Simulator,
    folder: Folder,
}

/// A running `satim certify --json`.
struct Run {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
    gateway: Simulator,
    seen: Vec<Value>,
}

impl Bench {
    async fn new() -> Self {
        Self::with(&json!({})).await
    }

    async fn with(changes: &Value) -> Self {
        let mut switches = json!(Switches::default());
        (switches.as_object_mut().unwrap()).extend(changes.as_object().unwrap().clone());
        let builder =
            Simulator::builder().switch(|it| *it = serde_json::from_value(switches).unwrap());
        let gateway = builder.start().await.unwrap();
        let folder = account_at(&gateway.base_url()).with("gateway.poll_interval = '50ms'");
        Self { gateway, folder }
    }

    fn start(&self, options: &str) -> Run {
        Run::start(&self.folder, &self.gateway, options)
    }

    /// The differences between its replies and the simulator's, one on each line.
    async fn differences(&self) -> Vec<String> {
        let file = self.folder.path().join(REPLIES);
        let ran = Folder::empty()
            .run(&["certify", "compare", file.to_str().unwrap(), "--json"])
            .await;
        let line = |it: &Value| ["at", "field", "kind"].map(|key| text(it, key)).join(" ");
        let lines: Vec<_> = ran.json()["differences"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect();
        assert_eq!(ran.code, i32::from(!lines.is_empty()));
        lines
    }
}

impl Run {
    fn start(folder: &Folder, gateway: &Simulator, options: &str) -> Self {
        let line = format!("certify --json {options}");
        let mut command = folder.command(&line.split_whitespace().collect::<Vec<_>>());
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self {
            lines: BufReader::new(child.stdout.take().unwrap()).lines(),
            child,
            gateway: gateway.clone(),
            seen: Vec::new(),
        }
    }

    async fn next(&mut self) -> Value {
        let line = tokio::time::timeout(Duration::from_secs(150), self.lines.next_line()).await;
        let line = line.ok().and_then(Result::unwrap);
        let line = line.unwrap_or_else(|| panic!("nothing came after {:#?}", self.seen.last()));
        self.seen.push(serde_json::from_str(&line).unwrap());
        self.seen.last().unwrap().clone()
    }

    /// The next line of this kind. Nothing is done meanwhile.
    async fn event(&mut self, event: &str) -> Value {
        loop {
            let line = self.next().await;
            if line["event"] == event {
                return line;
            }
        }
    }

    async fn types(&mut self, key: &str) {
        let keyboard = self.child.stdin.as_mut().unwrap();
        keyboard
            .write_all(format!("{key}\n").as_bytes())
            .await
            .unwrap();
    }

    async fn obey(&mut self, task: &Value) {
        let id = text(task, "order_id");
        let done = match text(task, "action") {
            "refund" => self.gateway.refund(id, 0),
            "reverse" => self.gateway.reverse(id),
            _ => self.gateway.pay(id, text(&task["card"], "number")),
        };
        if let Err(error) = done {
            assert_eq!(task["action"], "try_to_pay", "{error}");
            self.types("n").await;
        }
    }

    /// Does each task until a line is as wanted, and gives that line.
    async fn play_until(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let line = self.next().await;
            if is_wanted(&line) {
                return line;
            }
            assert_ne!(line["event"], "summary", "{line:#}");
            if line["event"] == "task" {
                self.obey(&line).await;
            }
        }
    }

    /// Does every task, lets the time pass when asked to, and gives the summary.
    async fn finish(mut self, code: i32) -> Value {
        let is_summary = |it: &Value| it["event"] == "summary";
        let mut line = self
            .play_until(|it| is_summary(it) || is_the_watch(it))
            .await;
        if !is_summary(&line) {
            self.gateway.advance(Duration::from_mins(21));
            line = self.play_until(is_summary).await;
        }
        assert_eq!(
            self.child.wait().await.unwrap().code(),
            Some(code),
            "{line:#}"
        );
        line
    }

    async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }
}

fn is_the_watch(line: &Value) -> bool {
    line["text"]
        .as_str()
        .is_some_and(|it| it.starts_with("Leave both orders alone"))
}

fn answer<'a>(summary: &'a Value, question: &str) -> &'a Value {
    let mut answers = summary["answers"].as_array().unwrap().iter();
    answers.find(|it| it["question"] == question).unwrap()
}

fn scenario<'a>(summary: &'a Value, name: &str) -> &'a Value {
    let mut scenarios = summary["scenarios"].as_array().unwrap().iter();
    scenarios.find(|it| it["name"] == name).unwrap()
}
