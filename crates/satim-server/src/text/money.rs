//! Amounts as customers and operators read them.

use std::fmt::Display;

use satim::{Amount, Balance, Currency, Language};

use super::digits::grouped;

/// Narrow, and no line breaks at it. It also keeps the groups in order inside Arabic text.
const GAP: char = '\u{202f}';
/// Certification shows an amount of four digits without a gap (C1).
const GROUPED_FROM: u64 = 10_000;

/// `5966.56 DZD` or `1 250 000.00 DZD`, in every language.
pub(crate) fn money(amount: Balance, currency: impl Display) -> String {
    let (whole, centimes) = (amount.centimes() / 100, amount.centimes() % 100);
    if whole < GROUPED_FROM {
        return format!("{amount} {currency}");
    }
    format!("{}.{centimes:02} {currency}", grouped(whole, GAP))
}

pub(crate) fn dinars(amount: Amount) -> String {
    money(amount.into(), Currency::Dzd)
}

/// For operators: `1 500,50`, or `1,500.50` in English.
pub(crate) fn figure(centimes: impl Into<i128>, language: Language) -> String {
    let centimes = centimes.into();
    let sign = if centimes < 0 { "\u{2212}" } else { "" };
    let mark = if language == Language::English {
        '.'
    } else {
        ','
    };
    let centimes = centimes.unsigned_abs() as u64;
    let whole = number(centimes / 100, language);
    format!("{sign}{whole}{mark}{:02}", centimes % 100)
}

pub(crate) fn number(number: u64, language: Language) -> String {
    let separator = if language == Language::English {
        ','
    } else {
        '\u{a0}'
    };
    grouped(number, separator)
}

#[cfg(test)]
mod tests {
    #[test]
    fn c1_digits_are_grouped_from_five_up() {
        for (amount, shown) in [
            ("0.05", "0.05"),
            ("5966.56", "5966.56"),
            ("9999.99", "9999.99"),
            ("10000", "10_000.00"),
            ("125000", "125_000.00"),
            ("1250000", "1_250_000.00"),
        ] {
            let amount = amount.parse::<satim::Amount>().unwrap();
            let shown = format!("{} DZD", shown.replace('_', "\u{202f}"));
            assert_eq!(super::money(amount.into(), "DZD"), shown);
        }
    }
}
