use std::fmt::Display;
use std::time::Duration;

use jiff::Timestamp;

use super::Priority;

/// The longest error or excerpt kept in a job's log, in characters.
const MAX_NOTE_CHARS: usize = 300;

/// How a run of a job ended. Whatever it is, a job that was woken meanwhile runs again (J4).
#[derive(Clone, Debug)]
#[must_use = "return the outcome from the handler"]
pub struct Outcome {
    pub(super) step: Step,
    pub(super) status: Option<u16>,
    pub(super) excerpt: Option<String>,
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Finish,
    Snooze {
        until: Timestamp,
        priority: Priority,
    },
    Retry {
        reason: String,
        at_least: Duration,
    },
    GiveUp {
        reason: String,
    },
}

impl Outcome {
    /// The work is done.
    pub fn finish() -> Self {
        Self::of(Step::Finish)
    }

    /// The run was good, and the job should run again at `until`.
    pub fn snooze(until: Timestamp, priority: Priority) -> Self {
        Self::of(Step::Snooze { until, priority })
    }

    /// The try failed; the kind's [`Retries`](super::Retries) decide what follows. The reason is
    /// logged, so it must hold no secret or personal data.
    pub fn retry(reason: impl Display) -> Self {
        Self::retry_after(reason, Duration::ZERO)
    }

    /// Like [`retry`](Self::retry), waiting `at_least` this long.
    pub fn retry_after(reason: impl Display, at_least: Duration) -> Self {
        Self::of(Step::Retry {
            reason: note(&reason.to_string()),
            at_least,
        })
    }

    /// No retry can help: the job is dead until it is replayed or woken.
    pub fn give_up(reason: impl Display) -> Self {
        Self::of(Step::GiveUp {
            reason: note(&reason.to_string()),
        })
    }

    /// Adds what a server answered to the job's attempts. The body is never logged.
    pub(crate) fn with_response(self, status: u16, body: &str) -> Self {
        let excerpt = Some(note(body)).filter(|excerpt| !excerpt.is_empty());
        Self {
            status: Some(status),
            excerpt,
            ..self
        }
    }

    fn of(step: Step) -> Self {
        Self {
            step,
            status: None,
            excerpt: None,
        }
    }
}

/// One short line, safe to store and to print.
fn note(text: &str) -> String {
    let characters = text.trim().chars().take(MAX_NOTE_CHARS);
    characters
        .map(|character| {
            if character.is_control() {
                ' '
            } else {
                character
            }
        })
        .collect()
}
