//! For a sheet of something other than bills, whose reader knows its own headers.

use jiff::Timestamp;
use jiff::civil::Date;
use satim::Balance;
use satim_payments::ALGIERS;

use super::files::Sought;
use super::grid::{Cell, Grid, Kind, Row};
use super::recognising::TOP_ROWS;
use super::{Cause, Sheet, Unreadable, values};
use crate::typed::amount::Unclear;

/// What a bank may write after an amount, and whether it makes it negative.
const SIDES: [(&str, bool); 5] = [
    ("CR", false),
    ("DB", true),
    ("DR", true),
    (" C", false),
    (" D", true),
];

impl Sheet {
    /// As [`read`](Self::read), and no column gets a role. `known_headers` counts the different
    /// things that a row would name as a header. It reads the first tab that has two of them.
    pub fn read_other(
        bytes: &[u8],
        tab: Option<&str>,
        known_headers: fn(Row) -> usize,
    ) -> Result<Self, Unreadable> {
        let is_in = &|grid: &Grid| {
            grid.below(None)
                .take(TOP_ROWS)
                .any(|it| known_headers(it) > 1)
        };
        Self::open(
            bytes,
            Sought {
                tab,
                known_headers,
                is_in,
            },
        )
    }

    /// The rows among which a header is sought.
    pub fn top(&self) -> impl Iterator<Item = Row<'_>> {
        self.below(None).take(TOP_ROWS)
    }

    /// The filled rows under `row`, or all of them.
    pub fn below(&self, row: Option<u32>) -> impl ExactSizeIterator<Item = Row<'_>> {
        self.grid.below(row)
    }

    /// The row with this number, if it is filled.
    pub fn row(&self, number: u32) -> Option<Row<'_>> {
        self.grid.row(number)
    }
}

impl<'a> Cell<'a> {
    /// A part of a cell's text, to be read as a cell is.
    pub fn of(text: &'a str) -> Self {
        Self::new(Kind::Untyped, text)
    }

    /// Whether it has only a dash, or the like.
    pub fn means_nothing(self) -> bool {
        values::means_nothing(self)
    }

    /// A date, also as `20300125`. A time that has an offset gives its day in Algiers.
    pub fn day(self) -> Result<Date, Cause> {
        let text = values::without_error(self)?.shown;
        let rewritten = if let Ok(time) = text.parse::<Timestamp>() {
            ALGIERS.to_datetime(time).date().to_string()
        } else if text.len() == 8
            && text.starts_with("20")
            && text.is_ascii()
            && let Ok(day) = text.parse::<Date>()
        {
            day.to_string()
        } else {
            return values::date(self, None);
        };
        values::date(Cell::of(&rewritten), None)
    }

    /// Dinars in centimes, which may be zero or negative: `-15`, `15-`, `(15)` or `15 DB`.
    pub fn signed_centimes(self) -> Result<i64, Cause> {
        let text = values::without_error(self)?.shown;
        let side = SIDES
            .iter()
            .find_map(|(side, is_debit)| Some((text.strip_suffix(side)?, *is_debit)));
        let (mut text, mut is_negative) = side.unwrap_or((text, false));
        if let Some(inside) = text.strip_prefix('(').and_then(|it| it.strip_suffix(')')) {
            (text, is_negative) = (inside, true);
        }
        let (before, after) = text.split_once(['-', '−', '–', '+']).unwrap_or((text, ""));
        if before.contains(char::is_numeric) && after.contains(char::is_numeric) {
            return Err(Cause::Amount(Unclear::Unreadable));
        }
        is_negative |= text.contains(['-', '−', '–']);
        let unsigned = Cell {
            kind: self.kind,
            shown: &[before, after].concat(),
            number: self.number.abs(),
        };
        let centimes = match values::amount(unsigned) {
            Ok(amount) => Balance::from(amount).centimes().cast_signed(),
            Err(Cause::Amount(Unclear::NotPositive)) if !after.contains(['-', '−']) => 0,
            Err(Cause::Amount(Unclear::NotPositive)) => {
                return Err(Cause::Amount(Unclear::Unreadable));
            }
            Err(cause) => return Err(cause),
        };
        Ok(if is_negative { -centimes } else { centimes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_is_read_wherever_banks_write_it() {
        let read = |text| Cell::of(text).signed_centimes().ok();
        for text in [
            "-1 500,50",
            "1500.5-",
            "(1,500.50)",
            "1500,50 DB",
            "1500,50 D",
            "DZD −1500,5",
            "- 1500,50 DA",
        ] {
            assert_eq!(read(text), Some(-150_050), "{text}");
        }
        for text in ["+1 500,50", "1500,50 CR", "1500,50 DZD"] {
            assert_eq!(read(text), Some(150_050), "{text}");
        }
        assert_eq!(read("0,00"), Some(0));
        for text in ["15-00", "--15", "-1,500", "#REF!", "CR"] {
            assert_eq!(read(text), None, "{text}");
        }
    }

    #[test]
    fn a_day_is_that_of_algiers() {
        for text in ["20300125", "25/01/2030 23:59", "2030-01-24T23:30:00Z"] {
            assert_eq!(
                Cell::of(text).day(),
                Ok(jiff::civil::date(2030, 1, 25)),
                "{text}"
            );
        }
    }
}
