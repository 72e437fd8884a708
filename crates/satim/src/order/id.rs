use std::fmt;
use std::str::FromStr;

use crate::Error;
use crate::text::serde_as_text;

const MAX_ORDER_ID_CHARS: usize = 128;

/// The gateway's own name for an order, also called `mdOrder`. It is case-sensitive.
///
/// ```
/// let id: satim::OrderId = "Vb3nTq8LxWc5KdAAAC2M".parse()?;
/// assert!("../etc/passwd".parse::<satim::OrderId>().is_err());
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct OrderId(String);

impl OrderId {
    /// The id as text.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// An id that no order has, for calls that only try the gateway out.
    pub(crate) fn sentinel() -> Self {
        Self("00000000-0000-0000-0000-000000000000".to_owned())
    }
}

/// Fails unless the trimmed text is 1 to 128 ASCII letters, digits or hyphens.
impl FromStr for OrderId {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let text = text.trim();
        let allowed = |b: u8| b.is_ascii_alphanumeric() || b == b'-';
        if !(1..=MAX_ORDER_ID_CHARS).contains(&text.len()) || !text.bytes().all(allowed) {
            let problem =
                format!("must be 1 to {MAX_ORDER_ID_CHARS} ASCII letters, digits or hyphens");
            return Err(Error::invalid("order_id", problem));
        }
        Ok(Self(text.to_owned()))
    }
}

impl fmt::Display for OrderId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

serde_as_text!(OrderId);
