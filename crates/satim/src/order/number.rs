use std::fmt;
use std::str::FromStr;

use rand::distr::{Distribution, Uniform};

use crate::Error;
use crate::text::serde_as_text;

const MAX_ORDER_NUMBER_CHARS: u32 = 10;
const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";
/// How many numbers ten base-36 digits can write.
const NUMBERS: u64 = 36u64.pow(MAX_ORDER_NUMBER_CHARS);

/// The merchant's name for an order. The gateway takes each one once.
///
/// ```
/// use satim::OrderNumber;
///
/// assert_eq!(OrderNumber::random().as_str().len(), 10);
/// assert!("INV-42".parse::<OrderNumber>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OrderNumber(String);

impl OrderNumber {
    /// Ten lower-case letters and digits, drawn uniformly by a cryptographic generator.
    pub fn random() -> Self {
        // `Uniform` rejects and redraws, where a plain remainder would favour low numbers.
        let numbers = Uniform::new(0, NUMBERS).expect("the range is not empty");
        Self::from_index(numbers.sample(&mut rand::rng()))
    }

    /// The number as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The last ten base-36 digits of `index`.
    pub(crate) fn from_index(index: u64) -> Self {
        let digit = |place| char::from(DIGITS[(index / 36u64.pow(place) % 36) as usize]);
        Self((0..MAX_ORDER_NUMBER_CHARS).rev().map(digit).collect())
    }
}

/// Fails unless the trimmed text is 1 to 10 ASCII letters or digits.
impl FromStr for OrderNumber {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let fits = (1..=MAX_ORDER_NUMBER_CHARS as usize).contains(&text.len());
        if !fits || !text.bytes().all(|b| b.is_ascii_alphanumeric()) {
            let problem = format!("must be 1 to {MAX_ORDER_NUMBER_CHARS} ASCII letters or digits");
            return Err(Error::invalid("order_number", problem));
        }
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Display for OrderNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

serde_as_text!(OrderNumber);
