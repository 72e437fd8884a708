//! The URLs that cross this crate, each checked once.

mod base_url;
mod host;
mod return_url;

pub(crate) use base_url::BaseUrl;
pub use return_url::ReturnUrl;

use url::Url;

use crate::Error;

/// What every URL here must be: HTTP or HTTPS, with no login, and an address written plainly.
///
/// Errors never repeat the URL, which may hold a password.
fn parse_web_url(field: &'static str, text: &str) -> Result<Url, Error> {
    let invalid = |problem: &str| Err(Error::invalid(field, problem));
    let text = text.trim();
    if text.contains(char::is_control) {
        return invalid("must not contain a control character");
    }
    let url = match Url::parse(text) {
        Ok(url) => url,
        Err(cause) => {
            return invalid(&format!(
                "must be a full URL, starting with https:// ({cause})"
            ));
        }
    };
    if !matches!(url.scheme(), "http" | "https") {
        return invalid("must start with https:// or http://");
    }
    if !url.username().is_empty() || url.password().is_some() {
        return invalid("must not contain a user name or a password");
    }
    if host::is_disguised(text, &url) {
        return invalid("must write an IP address as four plain decimal numbers");
    }
    Ok(url)
}
