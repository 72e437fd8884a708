//! The two dates of a form.

use jiff::{SignedDuration, Timestamp};
use satim_payments::ALGIERS;

use super::visit::Visit;
use crate::notices::journal::Span;
use crate::text::dates;

/// Or else what to tell the operator.
pub(super) fn chosen(visit: &Visit) -> Result<Span, String> {
    let edge = |name, read: fn(&str) -> Result<Timestamp, String>| {
        let given = Some(visit.field(name)).filter(|value| !value.is_empty());
        (given.map(read).transpose()).map_err(|_| visit.t().get("console-fault-date"))
    };
    let (from, before) = (edge("from", dates::start)?, edge("to", dates::end)?);
    match from.zip(before) {
        Some((start, end)) if end <= start => Err(visit.t().get("console-fault-period")),
        _ => Ok(Span { from, before }),
    }
}

/// For a file. A period with no last day ends today.
pub(super) fn name(span: Span, now: Timestamp) -> String {
    let day = |time| ALGIERS.to_datetime(time).date();
    let just_before = |end: Timestamp| end.checked_sub(SignedDuration::from_nanos(1)).ok();
    let last = span.before.and_then(just_before).unwrap_or(now);
    match span.from {
        Some(first) => format!("{}-to-{}", day(first), day(last.max(first))),
        None => format!("until-{}", day(last)),
    }
}
