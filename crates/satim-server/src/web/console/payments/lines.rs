//! A payment's items, and those of them that a refund's form has chosen.

use satim::{Amount, Balance};
use satim_payments::internal::BadChoice;
use satim_payments::{Item, Payment};

use crate::text::digits;
use crate::web::console::visit::Visit;

pub(super) struct Line<'a> {
    pub item: &'a Item,
    pub refunded: u32,
    /// How many can still be chosen.
    pub left: u32,
    /// The name of its field, and what was typed there.
    pub field: String,
    pub typed: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn all(visit: &'a Visit, payment: &'a Payment) -> Vec<Self> {
        let counts = payment
            .items_refunded()
            .into_iter()
            .zip(payment.items_refundable());
        let lines = payment.items.iter().zip(counts).enumerate();
        let line = |(position, (item, (refunded, left)))| {
            let field = format!("line-{position}");
            Self {
                item,
                refunded,
                left,
                typed: visit.field(&field),
                field,
            }
        };
        lines.map(line).collect()
    }

    /// None if it is no whole number.
    fn chosen(&self) -> Option<u32> {
        match String::from_iter(self.typed.chars().filter_map(digits::western)).as_str() {
            "" => Some(0),
            number => number.parse().ok(),
        }
    }

    pub(super) fn is_chosen(&self) -> bool {
        self.chosen() != Some(0)
    }
}

/// How many of each line were chosen. The error is the name of a fault.
pub(super) fn quantities(lines: &[Line]) -> Result<Vec<u32>, &'static str> {
    let chosen: Option<_> = lines.iter().map(Line::chosen).collect();
    chosen.ok_or("line-quantity")
}

/// What the chosen lines come to.
pub(super) fn amount(
    payment: &Payment,
    lines: &[Line],
    available: Balance,
) -> Result<Amount, &'static str> {
    let priced = payment.refund_for(&quantities(lines)?, available);
    priced.map_err(|bad| match bad {
        BadChoice::Nothing => "no-line",
        BadChoice::TooMany => "line-quantity",
    })
}
