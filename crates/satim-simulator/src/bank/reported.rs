use super::ledger::{Entry, Standing};
use crate::faults::Misreport;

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
        self.distortion
            .get_or_insert_default()
            .add(misreport, self.history.len());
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
                .unwrap_or_else(|| self.terms.currency.clone()),
            number: distortion
                .number
                .unwrap_or_else(|| self.terms.number.clone()),
            has_totals: !distortion.no_totals,
        }
    }
}
