//! What we asked for, beside what the gateway showed.

use satim::Balance;
use satim_payments::{Review, ReviewReason};

use crate::web::console::frame::Frame;

pub(super) struct Row {
    pub label: String,
    pub expected: String,
    /// None if the gateway left it out.
    pub shown: Option<String>,
}

impl Row {
    pub(super) fn differs(&self) -> bool {
        self.shown.as_ref() != Some(&self.expected)
    }
}

/// Empty unless the review is about a mismatch, or its evidence happens to show one.
pub(super) fn rows(review: &Review, frame: &Frame) -> Vec<Row> {
    let (Some(expected), evidence) = (&review.expected, &review.evidence) else {
        return Vec::new();
    };
    let figure = |amount: Balance| frame.figure(amount.centimes());
    let row = |key, expected, shown| Row {
        label: frame.t.get(key),
        expected,
        shown,
    };
    let rows = vec![
        row(
            "amount",
            figure(expected.amount.into()),
            evidence.amount.map(figure),
        ),
        row(
            "console-currency",
            expected.currency.to_string(),
            evidence.currency.clone(),
        ),
        row(
            "receipt-order-number",
            expected.order_number.to_string(),
            evidence.order_number.clone(),
        ),
    ];
    let is_mismatch = matches!(
        review.reason,
        ReviewReason::AmountMismatch
            | ReviewReason::CurrencyMismatch
            | ReviewReason::OrderNumberMismatch
    );
    if is_mismatch || rows.iter().any(|it| it.shown.is_some() && it.differs()) {
        rows
    } else {
        Vec::new()
    }
}
