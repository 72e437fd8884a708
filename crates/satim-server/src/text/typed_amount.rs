//! Amounts as people type them in a form, and what to tell them when one is unclear.

use satim::{Amount, Currency};
use satim_billing::typed::amount;

use crate::text::i18n::Translator;

#[derive(Debug, PartialEq)]
pub(crate) struct Unclear(pub(crate) amount::Unclear);

pub(crate) fn read(typed: &str, currency: Currency) -> Result<Amount, Unclear> {
    amount::read(typed, currency).map_err(Unclear)
}

impl Unclear {
    pub(crate) fn explain(&self, t: Translator) -> String {
        match &self.0 {
            amount::Unclear::Unreadable => t.get("console-amount-unreadable"),
            amount::Unclear::Ambiguous { whole, rest } => {
                let readings = [("thousands", &*format!("{whole}{rest}")), ("units", whole)];
                t.with("console-amount-ambiguous", &readings)
            }
            amount::Unclear::TooManyDecimals => t.get("console-amount-decimals"),
            amount::Unclear::NotPositive => t.get("console-amount-not-positive"),
            amount::Unclear::TooLarge => t.with(
                "console-amount-too-large",
                &[("most", &Amount::MAX.to_string())],
            ),
        }
    }
}
