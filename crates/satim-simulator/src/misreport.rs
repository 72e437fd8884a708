use crate::ledger::{Entry, Standing};

/// A way for the gateway's replies to be wrong about an order. The ledger stays right.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Misreport {
    /// This amount, in centimes. If the order was captured in full, so is this amount.
    Amount(u64),
    /// This currency code, such as `978`.
    Currency(String),
    /// This order number.
    OrderNumber(String),
    /// This raw status, such as 9.
    Status(i32),
    /// No `depositAmount`.
    NoTotals,
    /// The order as it was before its last change. Each repeat goes one change further back.
    Older,
}

/// The misreports in force on one order.
#[derive(Default, Clone)]
pub(crate) struct Distortion {
    amount: Option<u64>,
    currency: Option<String>,
    number: Option<String>,
    status: Option<i32>,
    no_totals: bool,
    /// A position in the order's history.
    older: Option<usize>,
}

/// An order as replies tell it.
pub(crate) struct Reported {
    pub(crate) standing: Standing,
    pub(crate) status: i32,
    pub(crate) amount: u64,
    pub(crate) currency: String,
    pub(crate) number: String,
    pub(crate) has_totals: bool,
}

impl Entry {
    pub(crate) fn misreport(&mut self, misreport: Misreport) {
        let distortion = self.distortion.get_or_insert_default();
        match misreport {
            Misreport::Amount(amount) => distortion.amount = Some(amount),
            Misreport::Currency(currency) => distortion.currency = Some(currency),
            Misreport::OrderNumber(number) => distortion.number = Some(number),
            Misreport::Status(status) => distortion.status = Some(status),
            Misreport::NoTotals => distortion.no_totals = true,
            Misreport::Older => {
                let shown = distortion.older.unwrap_or(self.history.len());
                distortion.older = Some(shown.saturating_sub(1));
            }
        }
    }

    pub(crate) fn reported(&self) -> Reported {
        let distortion = self.distortion.as_deref().cloned().unwrap_or_default();
        let older = distortion
            .older
            .and_then(|position| self.history.get(position));
        let mut standing = *older.unwrap_or(&self.standing);
        let amount = distortion.amount.unwrap_or(self.terms.amount);
        if standing.captured == self.terms.amount {
            standing.captured = amount;
            standing.refunded = standing.refunded.min(amount);
        }
        Reported {
            standing,
            status: distortion.status.unwrap_or(standing.status.code()),
            amount,
            currency: distortion
                .currency
                .unwrap_or_else(|| self.terms.currency.to_owned()),
            number: distortion
                .number
                .unwrap_or_else(|| self.terms.number.clone()),
            has_totals: !distortion.no_totals,
        }
    }
}
