use std::{fmt, ops::Neg, str::FromStr};

use satim::{Amount, Balance};
use serde::{Deserialize, Serialize};

/// Money that may be negative or zero. In JSON it is a decimal string, such as `"-250.00"`.
///
/// ```
/// let discount: satim_payments::SignedAmount = "-250".parse()?;
/// assert_eq!((discount.centimes(), discount.to_string()), (-25_000, "-250.00".into()));
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[serde(try_from = "String", into = "String")]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema), schema(value_type = String, example = "-250.00"))]
pub struct SignedAmount(i64);

impl SignedAmount {
    pub(crate) fn from_centimes(centimes: i64) -> Result<Self, satim::Error> {
        Balance::from_centimes(centimes.unsigned_abs()).map(|_| Self(centimes))
    }

    /// In hundredths of the currency.
    pub const fn centimes(self) -> i64 {
        self.0
    }

    /// The same without its sign.
    pub fn magnitude(self) -> Balance {
        Balance::from_centimes(self.0.unsigned_abs()).unwrap_or(Balance::ZERO)
    }

    /// None if the product is larger than any amount.
    pub fn times(self, quantity: u32) -> Option<Self> {
        let product = self.0.checked_mul(quantity.into())?;
        (product.unsigned_abs() <= Amount::MAX.centimes()).then_some(Self(product))
    }
}

impl From<Balance> for SignedAmount {
    fn from(balance: Balance) -> Self {
        Self(balance.centimes().cast_signed())
    }
}

impl From<Amount> for SignedAmount {
    fn from(amount: Amount) -> Self {
        Balance::from(amount).into()
    }
}

impl Neg for SignedAmount {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl FromStr for SignedAmount {
    type Err = satim::Error;

    fn from_str(text: &str) -> Result<Self, satim::Error> {
        match text.trim().strip_prefix('-') {
            Some(magnitude) => Ok(-Self::from(magnitude.parse::<Balance>()?)),
            None => Ok(text.parse::<Balance>()?.into()),
        }
    }
}

impl TryFrom<String> for SignedAmount {
    type Error = satim::Error;

    fn try_from(text: String) -> Result<Self, satim::Error> {
        text.parse()
    }
}

impl From<SignedAmount> for String {
    fn from(amount: SignedAmount) -> Self {
        amount.to_string()
    }
}

impl fmt::Display for SignedAmount {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.0 < 0 { "-" } else { "" };
        f.pad(&format!("{sign}{}", self.magnitude()))
    }
}
