use url::Url;

use super::{host, parse_web_url};
use crate::text::quote;
use crate::{Endpoint, Error, ErrorKind, Outcome};

/// Where SATIM serves payment pages. The test API hands out pages of another host than its own.
const FORM_HOSTS: [&str; 5] = [
    "satim.dz",
    "cib.satim.dz",
    "epg.satim.dz",
    "test.satim.dz",
    "test2.satim.dz",
];

/// Where the gateway's API is. The credentials go there, so only a local one may be plain HTTP.
#[derive(Clone, Debug)]
pub(crate) struct BaseUrl(Url);

impl BaseUrl {
    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        let url = parse_web_url("base_url", text)?;
        if url.query().is_some() || url.fragment().is_some() {
            return Err(Error::invalid("base_url", "must have no query or fragment"));
        }
        if url.scheme() == "http" && !host::is_local(&url) {
            let problem = "must use https, unless it is localhost or a loopback or private address";
            return Err(Error::invalid("base_url", problem));
        }
        Ok(Self(url))
    }

    pub(crate) fn as_str(&self) -> &str {
        self.0.as_str().trim_end_matches('/')
    }

    pub(crate) fn is_https(&self) -> bool {
        self.0.scheme() == "https"
    }

    pub(crate) fn join(&self, endpoint: Endpoint) -> String {
        format!("{}/{endpoint}", self.as_str())
    }

    /// Returns the normalised URL of a payment page, if customers may be sent to it (A10).
    pub(crate) fn trust_form_url(&self, text: &str) -> Result<String, Error> {
        let untrusted = |what: &str| {
            let message = format!("the gateway's payment page was withheld: it is {what}");
            Error::new(ErrorKind::UntrustedFormUrl, Outcome::Unknown, message)
        };
        let url = parse_web_url("form_url", text).map_err(|_| untrusted("not a plain web URL"))?;
        let origin = url.origin().ascii_serialization();
        let is_satim = origin
            .strip_prefix("https://")
            .is_some_and(|host| FORM_HOSTS.contains(&host));
        if is_satim || url.origin() == self.0.origin() {
            return Ok(url.into());
        }
        let origin = quote(&origin);
        Err(untrusted(&format!(
            "on {origin}, which is neither SATIM over HTTPS nor the base URL"
        )))
    }
}
