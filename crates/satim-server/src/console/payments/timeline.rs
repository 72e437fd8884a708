//! A payment's timeline, in the operator's words.

use satim_payments::{Entry, EntryKind, Payment};

use crate::console::frame::Frame;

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
}

impl Line {
    pub(super) fn new(entry: Entry, payment: &Payment, frame: &Frame) -> Self {
        let Entry {
            at,
            kind,
            subject,
            state,
            actor,
            detail,
            ..
        } = entry;
        let with_state = |key, family| frame.t.with(key, &[("what", &frame.name(family, &state))]);
        let operation = payment
            .operations
            .iter()
            .find(|operation| operation.id.as_str() == subject);
        let (title, note, record) = match (kind, operation) {
            (EntryKind::Operation, Some(operation)) => {
                let amount = frame.money(operation.amount.centimes(), payment.currency);
                let title = format!(
                    "{} · \u{2068}{amount}\u{2069} · {}",
                    frame.name("kind", operation.kind),
                    frame.name("step", &state)
                );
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
            (EntryKind::Event, _) => (frame.t.get("console-line-event"), None, Some(state)),
            _ => (
                frame.name("line", format_args!("{kind}-{state}")),
                None,
                detail,
            ),
        };
        let is_major = !matches!(
            kind,
            EntryKind::Attempt | EntryKind::Event | EntryKind::Delivery
        );
        Self {
            time: frame.time(at),
            title,
            is_major,
            actor,
            note,
            record,
        }
    }
}
