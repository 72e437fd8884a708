//! The calendar of a series. It reads no clock and no database.

use jiff::Span;
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString};

use crate::handle::digest;
use crate::limits::{MAX_BILL_REFERENCE_CHARS, MAX_BILLS_TO_CATCH_UP, SERIES_LEAD_DAYS};

/// How much of a digest tells one reference from another.
const MARK_DIGITS: usize = 6;

/// How often a bill comes again, until it is stopped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, Display, EnumString)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[non_exhaustive]
pub enum Repeat {
    /// Every month.
    Monthly,
    /// Every three months.
    Quarterly,
    /// Every year.
    Yearly,
}

impl Repeat {
    /// The due dates that follow `start`. Each is counted from it, so a short month is not remembered.
    pub(super) fn dates_after(self, start: Date) -> impl Iterator<Item = Date> {
        let months = match self {
            Self::Monthly => 1,
            Self::Quarterly => 3,
            Self::Yearly => 12,
        };
        (1_i64..).map_while(move |turn| {
            let wait = Span::new().try_months(turn * months).ok()?;
            start.checked_add(wait).ok()
        })
    }

    /// The latest few dates whose bills should exist by `today`, and the date after those.
    ///
    /// It does not depend on what was made before. So a clock that was wrong for a while costs a
    /// few bills too many, and the series then goes on from the true date.
    pub(super) fn owed(self, start: Date, today: Date) -> (Vec<Date>, Option<Date>) {
        let dates = self.dates_after(start);
        let mut owed = Vec::from_iter(dates.take_while(|due| making_day(*due) <= today));
        let next = self.dates_after(start).nth(owed.len());
        owed.drain(..owed.len().saturating_sub(MAX_BILLS_TO_CATCH_UP));
        (owed, next)
    }
}

/// The day on which the bill that is due on `due` is made.
pub(super) fn making_day(due: Date) -> Date {
    due.saturating_sub(Span::new().days(SERIES_LEAD_DAYS))
}

/// The reference of a series' bill, and the one to use if another bill has that. Both depend only
/// on the first bill and on the date, so a bill that is made again gets the same one.
pub(super) fn references(first: &str, start: Date, due: Date) -> [String; 2] {
    let suffix = |date: Date| date.strftime("-%Y-%m").to_string();
    let month = suffix(due);
    let stem = first.strip_suffix(&suffix(start)).unwrap_or(first);
    let marked = |purpose: &str| {
        let mark = &digest(&[purpose, first])[..MARK_DIGITS];
        let end = format!("{month}-{}", mark.to_uppercase());
        let room = MAX_BILL_REFERENCE_CHARS - end.len();
        String::from_iter(stem.chars().take(room)) + &end
    };
    let usual = match stem.chars().count() + month.len() <= MAX_BILL_REFERENCE_CHARS {
        true => format!("{stem}{month}"),
        false => marked("shortened"),
    };
    [usual, marked("taken")]
}

#[cfg(test)]
mod tests {
    use jiff::civil::date;

    use super::*;

    fn first_four(repeat: Repeat, start: Date) -> String {
        Vec::from_iter(repeat.dates_after(start).take(4).map(|it| it.to_string())).join(" ")
    }

    #[test]
    fn a_short_month_gives_its_last_day_and_is_then_forgotten() {
        assert_eq!(
            first_four(Repeat::Monthly, date(2027, 12, 31)),
            "2028-01-31 2028-02-29 2028-03-31 2028-04-30"
        );
        assert_eq!(
            first_four(Repeat::Quarterly, date(2026, 8, 31)),
            "2026-11-30 2027-02-28 2027-05-31 2027-08-31"
        );
        assert_eq!(
            first_four(Repeat::Yearly, date(2028, 2, 29)),
            "2029-02-28 2030-02-28 2031-02-28 2032-02-29"
        );
    }

    #[test]
    fn the_calendar_ends_without_a_panic() {
        let (owed, next) = Repeat::Yearly.owed(date(2027, 1, 5), Date::MAX);
        assert_eq!((owed.len(), next), (MAX_BILLS_TO_CATCH_UP, None));
    }

    #[test]
    fn a_reference_names_its_month_and_always_fits() {
        let of = |first: &str| references(first, date(2027, 1, 31), date(2027, 2, 28));
        assert_eq!(of("0012")[0], "0012-2027-02");
        assert_eq!(of("0012-2027-01")[0], "0012-2027-02");
        let long = ["a", "b"].map(|end| of(&("é".repeat(99) + end))).concat();
        assert!(long.iter().all(|it| it.chars().count() == 100), "{long:?}");
        assert_eq!(std::collections::BTreeSet::from_iter(&long).len(), 4);
    }
}
