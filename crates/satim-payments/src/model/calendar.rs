use jiff::{Timestamp, civil::Date, tz::TimeZone};

use crate::Error;

/// The time zone of every day that we count and every time that we print.
pub static ALGIERS: TimeZone = jiff::tz::get!("Africa/Algiers");

/// Whole days in Algiers.
///
/// ```
/// use jiff::civil::date;
///
/// let march = satim_payments::Period::new(date(2027, 3, 1), date(2027, 3, 31))?;
/// assert_eq!(march.start().to_string(), "2027-02-28T23:00:00Z");
/// # Ok::<(), satim_payments::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    first: Date,
    last: Date,
    start: Timestamp,
    end: Timestamp,
}

impl Period {
    /// From the start of `first` to the end of `last`.
    ///
    /// # Errors
    /// `invalid_field` if `last` comes before `first`, or either is beyond the calendar.
    pub fn new(first: Date, last: Date) -> Result<Self, Error> {
        if last < first {
            return Err(Error::invalid("to", format!("must not be before {first}")));
        }
        let midnight = |day: Date| ALGIERS.to_timestamp(day.at(0, 0, 0, 0));
        let start = midnight(first).map_err(|_| Error::invalid("from", "is out of range"))?;
        let end = last
            .tomorrow()
            .and_then(midnight)
            .map_err(|_| Error::invalid("to", "is out of range"))?;
        Ok(Self {
            first,
            last,
            start,
            end,
        })
    }

    /// Its first day.
    pub fn first(&self) -> Date {
        self.first
    }

    /// Its last day.
    pub fn last(&self) -> Date {
        self.last
    }

    /// Its first instant.
    pub fn start(&self) -> Timestamp {
        self.start
    }

    /// The first instant after it.
    pub fn end(&self) -> Timestamp {
        self.end
    }
}
