use std::fmt;
use std::str::FromStr;

use super::balance::too_large;
use crate::text::serde_as_text;
use crate::{Balance, Error};

/// A sum of money to charge, capture or refund: exact, and never zero.
///
/// The gateway refunds the *whole* order when asked to refund zero, so no such amount can be built.
/// As text and in serde an amount is decimal dinars.
///
/// ```
/// use satim::Amount;
///
/// let amount: Amount = "1500.5".parse()?;
/// assert_eq!(amount.centimes(), 150_050);
/// assert_eq!(amount.to_string(), "1500.50");
/// assert!("0".parse::<Amount>().is_err());
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Amount(Balance);

impl Amount {
    /// The largest amount: 9999999999.99.
    pub const MAX: Self = Self(Balance::MAX);

    /// An amount in centimes (or cents).
    ///
    /// # Errors
    ///
    /// Fails on zero, and above [`Amount::MAX`].
    pub fn from_centimes(centimes: u64) -> Result<Self, Error> {
        if centimes == 0 {
            return Err(not_positive());
        }
        Balance::from_centimes(centimes).map(Self)
    }

    /// An amount in whole dinars (or dollars, or euros).
    ///
    /// # Errors
    ///
    /// Fails on zero, and above [`Amount::MAX`].
    pub fn from_dinars(dinars: u64) -> Result<Self, Error> {
        Self::from_centimes(dinars.saturating_mul(100))
    }

    /// The amount in centimes.
    pub const fn centimes(self) -> u64 {
        self.0.centimes()
    }
}

fn not_positive() -> Error {
    Error::invalid("amount", "must be greater than zero")
}

/// Reads decimal dinars, exactly. Fails on zero, a sign, a comma or more than two decimals.
impl FromStr for Amount {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_centimes(text.parse::<Balance>()?.centimes())
    }
}

/// Converts dinars held as a float. The noise of binary arithmetic (`0.1 + 0.2`) is forgiven; a
/// real fraction of a centime (`1.015`) is an error, never rounded.
impl TryFrom<f64> for Amount {
    type Error = Error;

    fn try_from(dinars: f64) -> Result<Self, Error> {
        if dinars.is_nan() || dinars <= 0.0 {
            return Err(not_positive());
        }
        let scaled = dinars * 100.0;
        let centimes = scaled.round();
        if centimes > Self::MAX.centimes() as f64 {
            return Err(too_large());
        }
        if (scaled - centimes).abs() > f64::max(1e-7, centimes * 1e-13) {
            return Err(Error::invalid("amount", "must have at most two decimals"));
        }
        Self::from_centimes(centimes as u64)
    }
}

impl From<Amount> for Balance {
    fn from(amount: Amount) -> Self {
        amount.0
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Amount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Amount({self})")
    }
}

serde_as_text!(Amount);
