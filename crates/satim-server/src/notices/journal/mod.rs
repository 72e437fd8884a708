//! The journal of movements, as the files that an accountant opens.
//!
//! A file holds nothing but its movements, so that of a past month is always the same (K1).

mod csv;
mod summary;
mod workbook;

use futures_util::{Stream, stream};
use jiff::Timestamp;
use satim_payments::limits::MAX_MOVEMENTS_A_PAGE;
use satim_payments::{ALGIERS, Error, Movement, Payments, Period};

pub(crate) use self::csv::csv;
pub(crate) use self::summary::summary;
pub(crate) use self::workbook::workbook;
use crate::text::dates;
use crate::text::i18n::Translator;

/// The name of each heading's text, and its column's width. The date comes first, then the amount.
const COLUMNS: [(&str, u16); 11] = [
    ("date", 20),
    ("amount", 16),
    ("currency", 10),
    ("kind", 16),
    ("reference", 24),
    ("order-number", 18),
    ("approval-code", 20),
    ("order-id", 26),
    ("remark", 44),
    ("payment", 38),
    ("movement", 38),
];

/// From `from` until just before `before`. A missing end is that of the journal.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Span {
    pub from: Option<Timestamp>,
    pub before: Option<Timestamp>,
}

impl Span {
    /// None unless it is exactly one month.
    pub(crate) fn as_month(self) -> Option<Period> {
        let month = dates::month_of(ALGIERS.to_datetime(self.from?).date())?;
        (Self::from(month) == self).then_some(month)
    }
}

impl From<Period> for Span {
    fn from(period: Period) -> Self {
        Self {
            from: Some(period.start()),
            before: Some(period.end()),
        }
    }
}

/// Oldest first. There is at least one page, which may be empty.
pub(crate) fn pages(
    payments: Payments,
    span: Span,
) -> impl Stream<Item = Result<Vec<Movement>, Error>> + Send {
    // The state is the next page's cursor, which the first page lacks; none means the end.
    stream::try_unfold(Some(None), move |next: Option<Option<String>>| {
        let payments = payments.clone();
        async move {
            let Some(cursor) = next else {
                return Ok(None);
            };
            let cursor = cursor.as_deref();
            let page = payments.movements(span.from, span.before, cursor, MAX_MOVEMENTS_A_PAGE);
            let page = page.await?;
            Ok(Some((page.movements, page.next_cursor.map(Some))))
        }
    })
}

fn headings(t: Translator) -> [String; COLUMNS.len()] {
    COLUMNS.map(|(name, _)| t.get(&format!("console-journal-column-{name}")))
}

/// The cells that follow the date and the amount.
fn texts(movement: Movement, t: Translator) -> [String; COLUMNS.len() - 2] {
    let remark = match (movement.set_aside, movement.internal) {
        (false, false) => None,
        (true, false) => Some("console-journal-set-aside"),
        (true, true) => Some("console-journal-no-longer-set-aside"),
        (false, true) => Some("console-journal-accepted"),
    };
    [
        movement.currency,
        t.get(&format!("console-journal-kind-{}", movement.kind)),
        movement.reference,
        movement.order_number.to_string(),
        movement.approval_code.unwrap_or_default(),
        (movement.order_id.map(|id| id.to_string())).unwrap_or_default(),
        remark.map(|key| t.get(key)).unwrap_or_default(),
        movement.payment.to_string(),
        movement.id.to_string(),
    ]
}
