//! Days as people read them, and the two ends of a period as people and programs give them.

use jiff::Timestamp;
use jiff::civil::Date;
use satim_payments::Period;

use super::i18n::Translator;

const SHAPES: &str =
    "must be a date such as 2027-01-15, or a time with its offset such as 2027-01-15T08:00:00Z";
/// A year of two digits would otherwise be one of the first century.
const FIRST_YEAR: i16 = 1970;

/// `31/01/2027`, in every language.
pub(crate) fn day(date: Date) -> String {
    date.strftime("%d/%m/%Y").to_string()
}

/// `January 2027`.
pub(crate) fn month_name(day: Date, t: Translator) -> String {
    let name = t.get(&format!("console-month-{}", day.month()));
    format!("{name} {}", day.year())
}

/// That time, or the first instant of that day in Algiers.
pub(crate) fn start(text: &str) -> Result<Timestamp, String> {
    moment(text, Period::start)
}

/// That time, or the first instant after that day in Algiers.
pub(crate) fn end(text: &str) -> Result<Timestamp, String> {
    moment(text, Period::end)
}

/// The whole month that is written as `2027-01`.
pub(crate) fn month(text: &str) -> Result<Period, String> {
    let first = Date::strptime("%F", format!("{}-01", text.trim())).ok();
    (first
        .filter(|day| day.year() >= FIRST_YEAR)
        .and_then(month_of))
    .ok_or_else(|| "must be a year and a month, such as 2027-01".into())
}

pub(crate) fn month_of(day: Date) -> Option<Period> {
    Period::new(day.first_of_month(), day.last_of_month()).ok()
}

fn moment(text: &str, edge: fn(&Period) -> Timestamp) -> Result<Timestamp, String> {
    let text = text.trim();
    // A time without an offset would parse as its date, and so lose its hours.
    let day = text
        .parse::<Date>()
        .ok()
        .filter(|_| !text.contains(['T', 't', ' ']));
    let edge_of_day = day
        .and_then(|day| Period::new(day, day).ok())
        .map(|day| edge(&day));
    edge_of_day
        .or_else(|| text.parse().ok())
        .ok_or_else(|| SHAPES.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_date_is_its_whole_day_in_algiers() {
        assert_eq!(
            start("2027-01-15").unwrap().to_string(),
            "2027-01-14T23:00:00Z"
        );
        assert_eq!(
            end(" 2027-01-15 ").unwrap().to_string(),
            "2027-01-15T23:00:00Z"
        );
    }

    #[test]
    fn a_time_needs_its_offset() {
        assert_eq!(
            end("2027-01-15T08:00:00+01:00").unwrap().to_string(),
            "2027-01-15T07:00:00Z"
        );
        for ambiguous in [
            "2027-01-15T08:00:00",
            "2027-01-15 08",
            "01/02/2027",
            "9999-12-31",
            "",
        ] {
            assert_eq!(end(ambiguous).unwrap_err(), SHAPES, "{ambiguous}");
        }
    }
}
