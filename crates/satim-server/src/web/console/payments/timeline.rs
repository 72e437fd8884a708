//! A payment's timeline, in the operator's words.

use satim_inbox::JobId;
use satim_payments::{EntryKind, EventType, Payment, TimelineEntry};

use crate::web::console::frame::Frame;

/// A refund has its operation's line, or else the reading's.
const CHANGES_OF_STATUS: [EventType; 5] = [
    EventType::Authorized,
    EventType::Paid,
    EventType::Reversed,
    EventType::Cancelled,
    EventType::Expired,
];

pub(super) struct Line {
    pub time: String,
    pub title: String,
    /// Whether it is about the money, rather than about how we learnt or told of it.
    pub is_major: bool,
    pub actor: Option<String>,
    /// What a person wrote.
    pub note: Option<String>,
    /// What a program said, untranslated, to quote to the bank or the developer.
    pub record: Option<String>,
    /// The delivery that it tells of.
    pub job: Option<JobId>,
}

impl Line {
    pub(super) fn new(entry: TimelineEntry, payment: &Payment, frame: &Frame) -> Self {
        let TimelineEntry {
            at,
            kind,
            subject,
            state,
            actor,
            detail,
            job,
            ..
        } = entry;
        let is_major = is_major(kind, &state);
        let with_state = |key, family| frame.t.with(key, &[("what", &frame.name(family, &state))]);
        let own_text = || frame.name("line", format_args!("{kind}-{state}"));
        let operation = payment
            .operations
            .iter()
            .find(|operation| operation.id.as_str() == subject);
        let (title, note, record) = match (kind, operation) {
            (EntryKind::Operation, Some(operation)) => {
                let mut title = format!(
                    "{} · {}",
                    frame.name("kind", operation.kind),
                    frame.name("step", &state)
                );
                // With its amount on every step, one refund would read as several.
                if is_major {
                    title += &format!(" · \u{2068}{}\u{2069}", frame.moved(payment, operation));
                }
                // Before its colon, the detail repeats the kind and the amount.
                (
                    title,
                    None,
                    detail.and_then(|detail| Some(detail.split_once(": ")?.1.into())),
                )
            }
            (EntryKind::Reading, _) => (with_state("console-line-reading", "order"), None, detail),
            (EntryKind::ReviewOpened, _) => (
                with_state("console-line-review-opened", "reason"),
                None,
                None,
            ),
            (EntryKind::ReviewClosed, _) => (
                with_state("console-line-review-closed", "resolution"),
                detail,
                None,
            ),
            (EntryKind::Event, _) if !is_major => {
                (frame.t.get("console-line-event"), None, Some(state))
            }
            (EntryKind::Payment | EntryKind::Event, _) => (own_text(), None, None),
            _ => (own_text(), None, detail),
        };
        Self {
            time: frame.time(at),
            title,
            is_major,
            actor,
            note,
            record,
            job,
        }
    }
}

fn is_major(kind: EntryKind, state: &str) -> bool {
    match kind {
        EntryKind::Payment | EntryKind::ReviewOpened | EntryKind::ReviewClosed => true,
        EntryKind::Operation => matches!(state, "succeeded" | "failed" | "unknown"),
        EntryKind::Reading => matches!(state, "rejected" | "refunded"),
        EntryKind::Event => CHANGES_OF_STATUS
            .iter()
            .any(|change| change.as_str() == state),
        _ => false,
    }
}
