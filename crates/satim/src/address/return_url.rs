use std::fmt;
use std::str::FromStr;

use super::{host, parse_web_url};
use crate::Error;

const MAX_URL_CHARS: usize = 512;
const FIELD: &str = "return_url";

/// A URL that the gateway sends the customer, or a callback, to.
///
/// The gateway calls these from inside its own network, so by default they must name a public host.
/// What is sent is the normalised form that was checked, not the text that was given.
///
/// ```
/// use satim::ReturnUrl;
///
/// assert_eq!(ReturnUrl::public("https://Shop.dz")?.as_str(), "https://shop.dz/");
/// assert!(ReturnUrl::public("http://localhost:3000/return").is_err());
/// assert!(ReturnUrl::allow_private("http://localhost:3000/return").is_ok());
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ReturnUrl(url::Url);

impl ReturnUrl {
    /// A URL on a public host. `FromStr` does the same.
    ///
    /// # Errors
    ///
    /// Fails as [`allow_private`](Self::allow_private) does, and on a host that is loopback,
    /// private, link-local, multicast or otherwise reserved.
    pub fn public(text: &str) -> Result<Self, Error> {
        let url = Self::allow_private(text)?;
        if !host::is_public(&url.0) {
            let problem = "must be on a public host, not a private or reserved one, \
                           unless private URLs are allowed";
            return Err(Error::invalid(FIELD, problem));
        }
        Ok(url)
    }

    /// A URL on any host, for development.
    ///
    /// # Errors
    ///
    /// Fails unless it is an HTTP or HTTPS URL of at most 512 characters, with no user name or
    /// password, and with any IPv4 address written as four decimal numbers.
    pub fn allow_private(text: &str) -> Result<Self, Error> {
        let url = parse_web_url(FIELD, text)?;
        if url.as_str().len() > MAX_URL_CHARS {
            let problem = format_args!("must be at most {MAX_URL_CHARS} characters once encoded");
            return Err(Error::invalid(FIELD, problem));
        }
        Ok(Self(url))
    }

    /// The normalised URL.
    pub fn as_str(&self) -> &str {
        self.0.as_str()
    }
}

impl FromStr for ReturnUrl {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::public(text)
    }
}

impl fmt::Display for ReturnUrl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}
