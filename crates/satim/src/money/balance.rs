use std::fmt;
use std::str::FromStr;

use crate::text::serde_as_text;
use crate::{Amount, Error};

/// The largest sum, in centimes: the gateway's amounts have twelve digits.
const MAX_CENTIMES: u64 = 999_999_999_999;

/// A sum of money that may be zero, such as what is left of an order after a refund.
///
/// The gateway reports balances; callers send [`Amount`]s. They are separate types because the
/// gateway takes an amount of zero to mean "everything".
///
/// ```
/// use satim::Balance;
///
/// let paid: Balance = "1500".parse()?;
/// let left = paid.saturating_sub("1500.00".parse()?);
/// assert_eq!(left, Balance::ZERO);
/// assert_eq!(left.to_amount(), None);
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Balance(u64);

impl Balance {
    /// No money.
    pub const ZERO: Self = Self(0);

    pub(super) const MAX: Self = Self(MAX_CENTIMES);

    /// A sum in centimes (or cents).
    ///
    /// # Errors
    ///
    /// Fails above [`Amount::MAX`].
    pub fn from_centimes(centimes: u64) -> Result<Self, Error> {
        if centimes > MAX_CENTIMES {
            return Err(too_large());
        }
        Ok(Self(centimes))
    }

    /// The sum in centimes.
    pub const fn centimes(self) -> u64 {
        self.0
    }

    /// The difference, or zero if `other` is larger.
    #[must_use]
    pub const fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    /// The same sum as an [`Amount`], unless it is zero.
    pub fn to_amount(self) -> Option<Amount> {
        Amount::from_centimes(self.0).ok()
    }

    /// Reads centimes as the gateway writes them: `1999`, or `1999.00` on some endpoints.
    pub(crate) fn from_wire(text: &str) -> Option<Self> {
        let (whole, fraction) = split_decimal(text)?;
        if fraction.bytes().any(|digit| digit != b'0') {
            return None;
        }
        Self::from_centimes(whole.parse().ok()?).ok()
    }
}

/// Splits `digits[.digits]`. Signs, exponents and other scripts' digits are not money.
fn split_decimal(text: &str) -> Option<(&str, &str)> {
    let text = text.trim();
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let is_digits = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
    (is_digits(whole) && is_digits(fraction)).then_some((whole, fraction))
}

pub(super) fn too_large() -> Error {
    let problem = format_args!("must be at most {} (Amount::MAX)", Balance::MAX);
    Error::invalid("amount", problem)
}

fn not_a_decimal(text: &str) -> Error {
    let problem = if text.trim_start().starts_with('-') {
        "must not be negative"
    } else if text.contains(',') {
        "must not contain a comma, which could mark thousands or centimes: write it like 1500.50"
    } else {
        "must be a decimal number like 1500 or 1500.50, with no space, sign or currency"
    };
    Error::invalid("amount", problem)
}

/// Reads decimal dinars, exactly. Fails on anything but digits with at most two decimals.
impl FromStr for Balance {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (whole, fraction) = split_decimal(text).ok_or_else(|| not_a_decimal(text))?;
        // Even a third zero is refused: to many people "1.500" is fifteen hundred.
        if fraction.len() > 2 {
            return Err(Error::invalid("amount", "must have at most two decimals"));
        }
        let centimes = format!("{whole}{fraction:0<2}").parse();
        Self::from_centimes(centimes.map_err(|_| too_large())?)
    }
}

impl fmt::Display for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Not `pad`, to which a precision such as `{:.2}` would mean "cut the text".
        f.pad_integral(true, "", &format!("{}.{:02}", self.0 / 100, self.0 % 100))
    }
}

impl fmt::Debug for Balance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Balance({self})")
    }
}

serde_as_text!(Balance);
