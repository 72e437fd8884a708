//! Amounts as people type them: `1 500,50`, `1,500.5`, `١٥٠٠`, `1500 DA`.

use satim::{Amount, Currency};

use super::western;

/// Longest first, so that none hides another.
const NAMES_OF_THE_DINAR: [&str; 10] = [
    "dinars",
    "dinar",
    "دينار",
    "d.a.",
    "د.ج.",
    "d.a",
    "dzd",
    "د.ج",
    "da",
    "دج",
];
/// Stands for every mark that can only separate thousands.
const GAP: char = ' ';

/// Why some text is no amount.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unclear {
    Unreadable,
    /// One mark and three digits, as in `1,500`: thousands to some people, a fraction to others.
    Ambiguous {
        whole: String,
        rest: String,
    },
    TooManyDecimals,
    NotPositive,
    TooLarge,
}

/// The amount, if the text can mean only one.
pub fn read(typed: &str, currency: Currency) -> Result<Amount, Unclear> {
    let text: String = typed.to_lowercase().chars().filter_map(plain).collect();
    let text = without_currency(text.trim(), currency).trim();
    if text.starts_with(['-', '−']) {
        return Err(Unclear::NotPositive);
    }
    if !text
        .chars()
        .all(|it| it.is_ascii_digit() || matches!(it, GAP | ',' | '.'))
    {
        return Err(Unclear::Unreadable);
    }
    let (grouped, fraction) = split_at_decimal_mark(text)?;
    let whole = ungroup(grouped).ok_or(Unclear::Unreadable)?;
    match fraction.len() {
        1 | 2 => {}
        3 if grouped.len() <= 3 && !whole.starts_with('0') => {
            return Err(Unclear::Ambiguous {
                whole,
                rest: fraction.into(),
            });
        }
        _ => return Err(Unclear::TooManyDecimals),
    }
    match format!("{whole}{fraction:0<2}").parse() {
        Ok(0) => Err(Unclear::NotPositive),
        Ok(centimes) => Amount::from_centimes(centimes).or(Err(Unclear::TooLarge)),
        Err(_) => Err(Unclear::TooLarge),
    }
}

fn plain(character: char) -> Option<char> {
    Some(match western(character)? {
        '٫' | '،' => ',',
        '٬' | '\'' | '’' => GAP,
        space if space.is_whitespace() => GAP,
        other => other,
    })
}

/// Only the payment's own currency is dropped: `10 DA` is no amount of euros.
fn without_currency(text: &str, currency: Currency) -> &str {
    let code = currency.as_str().to_lowercase();
    let names = if currency == Currency::Dzd {
        &NAMES_OF_THE_DINAR[..]
    } else {
        &[code.as_str()]
    };
    names
        .iter()
        .find_map(|name| text.strip_suffix(name).or(text.strip_prefix(name)))
        .unwrap_or(text)
}

/// The decimal mark is the last comma or dot, unless that sign comes several times.
fn split_at_decimal_mark(text: &str) -> Result<(&str, &str), Unclear> {
    let Some(position) = text.rfind([',', '.']) else {
        return Ok((text, "0"));
    };
    let (before, mark, after) = (
        &text[..position],
        &text[position..=position],
        &text[position + 1..],
    );
    if before.contains(mark) {
        Ok((text, "0"))
    } else if after.is_empty() || after.contains(GAP) {
        Err(Unclear::Unreadable)
    } else {
        Ok((before, after))
    }
}

/// Thousands come in threes, with one kind of mark. Anything else is likelier a slip.
fn ungroup(grouped: &str) -> Option<String> {
    let mark = grouped
        .chars()
        .find(|it| !it.is_ascii_digit())
        .unwrap_or(GAP);
    let groups: Vec<_> = grouped.split(mark).collect();
    let (first, rest) = groups.split_first()?;
    let first_fits =
        !first.is_empty() && (rest.is_empty() || (first.len() <= 3 && !first.starts_with('0')));
    let digits = groups.concat();
    (first_fits
        && rest.iter().all(|group| group.len() == 3)
        && digits.bytes().all(|it| it.is_ascii_digit()))
    .then_some(digits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dinars(typed: &str) -> Result<String, Unclear> {
        read(typed, Currency::Dzd).map(|amount| amount.to_string())
    }

    #[test]
    fn an_amount_is_read_however_it_is_written() {
        let with_centimes = [
            "1 500,50",
            "1500.5",
            "1500,5",
            "1.500,50",
            "1,500.50",
            "1'500.50",
            "1\u{a0}500,50\u{a0}DZD",
            "1\u{202f}500,5",
            "١٥٠٠٫٥",
            "١٬٥٠٠٫٥٠ دج",
            "۱۵۰۰،۵",
            "\u{200f}1500,50 د.ج.\u{200e}",
            "\u{2068}1 500,50 DZD\u{2069}",
            "DA 1500.50",
        ];
        for typed in with_centimes {
            assert_eq!(dinars(typed).as_deref(), Ok("1500.50"), "{typed}");
        }
        for typed in [
            "1500",
            " 1 500 ",
            "1500DA",
            "1500 da",
            "1500 D.A.",
            "1500 dinars",
            "١٥٠٠",
            "١٬٥٠٠",
            "01500",
            "1500,00",
        ] {
            assert_eq!(dinars(typed).as_deref(), Ok("1500.00"), "{typed}");
        }
        for typed in ["1,500,000", "1.500.000", "1 500 000", "1.500.000,00"] {
            assert_eq!(dinars(typed).as_deref(), Ok("1500000.00"), "{typed}");
        }
    }

    #[test]
    fn one_mark_before_three_digits_is_ambiguous() {
        for typed in ["1,500", "1.500", "1,500 DA", "١٫٥٠٠"] {
            assert_eq!(
                dinars(typed),
                Err(Unclear::Ambiguous {
                    whole: "1".into(),
                    rest: "500".into()
                }),
                "{typed}"
            );
        }
    }

    #[test]
    fn anything_else_is_refused_for_its_own_cause() {
        let unreadable = [
            "",
            "DA",
            "abc",
            "15 00",
            "1500,",
            ",5",
            "1,50,0",
            "1 500.000.000",
            "1e3",
            "1500 €",
            "1500 DA DA",
            "1, 5",
            "1\0",
        ];
        for (cause, all) in [
            (Unclear::Unreadable, &unreadable[..]),
            (
                Unclear::TooManyDecimals,
                &["1500,505", "0,500", "1 500.000", "1,500.000", "1.5000"],
            ),
            (Unclear::NotPositive, &["0", "0,00", "-5", "−5 DA"]),
            (Unclear::TooLarge, &["10 000 000 000", &"9".repeat(400)]),
        ] {
            for typed in all {
                assert_eq!(dinars(typed).as_ref(), Err(&cause), "{typed}");
            }
        }
    }

    #[test]
    fn dinars_are_not_taken_for_euros() {
        assert_eq!(read("10 DA", Currency::Eur), Err(Unclear::Unreadable));
        assert_eq!(read("10,50 EUR", Currency::Eur).unwrap().centimes(), 1050);
    }
}
