//! What the person is told, and the few keys that they may type.

use std::io::{self, BufRead, Read};
use std::time::Duration;

use satim_simulator::cards;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::progress::Progress;
use super::session::{Placed, Stop};
use crate::cli::Output;
use crate::cli::layout::printable;

const KEYS: &str = "At any time, type a letter and Enter: s to skip, r to restart with a new order, \
                    b to repeat the last one, q to stop.";
const MAX_LINE_BYTES: u64 = 256;

/// Something that only a person can do.
#[derive(Clone, Copy)]
pub(super) enum Task {
    Pay(&'static str),
    /// The page may be closed, which no call to the gateway shows.
    TryToPay(&'static str),
    Refund,
    Reverse,
}

pub(super) struct Person {
    output: Output,
    lines: mpsc::Receiver<String>,
    trial: &'static str,
}

impl Person {
    pub(super) fn new(output: Output, has_keyboard: bool) -> Self {
        let (sender, lines) = mpsc::channel(16);
        // Not a task of the runtime, which would wait for a last line before it lets the program end.
        let listen = move || {
            let (mut input, mut line) = (io::stdin().lock(), Vec::new());
            while let Ok(1..) = (&mut input)
                .take(MAX_LINE_BYTES)
                .read_until(b'\n', &mut line)
            {
                let typed = String::from_utf8_lossy(&line).trim().to_lowercase();
                line.clear();
                if sender.blocking_send(typed).is_err() {
                    break;
                }
            }
        };
        if has_keyboard {
            std::thread::spawn(listen);
        }
        Self {
            output,
            lines,
            trial: "",
        }
    }

    pub(super) fn welcome(&self, progress: &Progress, left: usize) -> io::Result<()> {
        let (url, is_test_platform) = (&progress.base_url, progress.is_test_platform());
        let platform = match is_test_platform {
            true => "SATIM's test platform",
            false => "not SATIM's test platform, so this is a rehearsal",
        };
        self.output.print(
            &json!({"event": "started", "base_url": url, "test_platform": is_test_platform, "left": left}),
            format_args!(
                "The gateway is {url}. It is {platform}.\nScenarios and questions left: {left}. Each \
                 goes on by itself when the gateway shows the result.\nThe page that your browser \
                 opens after a card does not matter.\n{KEYS}"
            ),
        )
    }

    pub(super) fn begin(&mut self, trial: &'static str, title: &str) -> io::Result<()> {
        self.trial = trial;
        self.tell(
            "begun",
            json!({"title": title}),
            &format!("\n{title} [{trial}]"),
        )
    }

    pub(super) fn notice(&self, text: &str) -> io::Result<()> {
        let line = format!("  {}", printable(text));
        self.tell("notice", json!({"text": text}), &line)
    }

    pub(super) fn tell(&self, event: &str, mut facts: Value, text: &str) -> io::Result<()> {
        facts["event"] = event.into();
        facts["name"] = self.trial.into();
        self.output.print(&facts, text)
    }

    pub(super) fn ask(&mut self, task: Task, order: &Placed, patience: Duration) -> io::Result<()> {
        // A key that was meant for an earlier task must not answer this one.
        for _ in 0..self.lines.len() {
            drop(self.lines.try_recv());
        }
        let Placed {
            id,
            number,
            amount,
            form_url,
            ..
        } = order;
        let mut facts = json!({"order_id": id, "order_number": number, "amount": amount});
        let in_console = |verb: &str| {
            format!(
                "  In SATIM's console, {verb} this payment, unless you already have:\n    \
                 Order {number}, with the id {id}, for {amount} DZD"
            )
        };
        let (action, text) = match task {
            Task::Refund => ("refund", in_console("refund")),
            Task::Reverse => ("reverse", in_console("cancel")),
            Task::Pay(card) | Task::TryToPay(card) => {
                let printed = cards::ALL.iter().find(|it| it.number == card);
                let (expiry, cvv) = printed.map_or(("", ""), |it| (it.expiry, it.cvv));
                let (password, times) = match card {
                    cards::WRONG_PASSWORDS => ("000000", ", three times"),
                    _ => (cards::PASSWORD, ""),
                };
                facts["url"] = json!(form_url);
                facts["card"] =
                    json!({"number": card, "expiry": expiry, "cvv": cvv, "password": password});
                let text = format!(
                    "  Open {form_url}\n  and pay {amount} DZD with the card {card}, expiry {expiry}, \
                     CVV2 {cvv}, and an invented name.\n  If it asks for a password, type {password}{times}."
                );
                match task {
                    Task::Pay(_) => ("pay", text),
                    _ => (
                        "try_to_pay",
                        format!(
                            "{text}\n  If the page takes no card, type n and Enter. After {} s with \
                             no payment and no n, the answer is unknown.",
                            patience.as_secs()
                        ),
                    ),
                }
            }
        };
        facts["action"] = action.into();
        self.tell("task", facts, &text)
    }

    /// Lets time pass. It ends early, with true, if the person says no.
    pub(super) async fn pause(&mut self, time: Duration) -> Result<bool, Stop> {
        let end = tokio::time::sleep(time);
        tokio::pin!(end);
        loop {
            let line = tokio::select! {
                () = &mut end => return Ok(false),
                Some(line) = self.lines.recv() => line,
            };
            match line.as_str() {
                "n" | "no" | "non" => return Ok(true),
                "s" | "skip" => return Err(Stop::Skip),
                "r" | "restart" => return Err(Stop::Again),
                "b" | "back" => return Err(Stop::Back),
                "q" | "quit" => return Err(Stop::Quit),
                "" => {}
                _ => self.notice(KEYS)?,
            }
        }
    }
}
