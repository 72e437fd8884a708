//! The schemes of URLs that open a shop's mobile app, such as `myshop://paid`.

use url::Url;

use crate::Error;

const MAX_SCHEME_CHARS: usize = 64;
/// The same as for a web URL.
const MAX_URL_CHARS: usize = 512;
/// A browser or the system acts on these itself: it runs code, shows local content or goes to a host.
#[rustfmt::skip]
const NO_APPS: [&str; 24] = [
    "about", "android-app", "blob", "chrome", "chrome-extension", "content", "data", "file", "filesystem", "ftp",
    "http", "https", "intent", "jar", "javascript", "livescript", "mailto", "moz-extension", "sms", "tel",
    "vbscript", "view-source", "ws", "wss",
];

/// The scheme in lower case, without a `://` that was written after it. The error is its cause.
pub fn checked(typed: &str) -> Result<String, String> {
    let scheme = typed
        .trim()
        .trim_end_matches([':', '/'])
        .to_ascii_lowercase();
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "+-.".contains(it);
    if !scheme.starts_with(|it: char| it.is_ascii_alphabetic())
        || !scheme.chars().all(is_plain)
        || scheme.len() > MAX_SCHEME_CHARS
    {
        Err(format!(
            "must hold schemes such as \"myshop\": a letter, then letters, digits, +, - or ., {MAX_SCHEME_CHARS} at most"
        ))
    } else if NO_APPS.contains(&&*scheme) {
        Err(format!(
            "cannot hold \"{scheme}\", which is not an app's own scheme"
        ))
    } else {
        Ok(scheme)
    }
}

/// The normalised URL, if it has one of the `allowed` schemes. None if it is to be read as a web URL.
pub(crate) fn app_url(
    field: &'static str,
    text: &str,
    allowed: &[String],
) -> Result<Option<String>, Error> {
    let Ok(url) = Url::parse(text.trim()) else {
        return Ok(None);
    };
    // `example.dz:8080/paid` is a web URL that lacks its scheme.
    let is_an_apps = checked(url.scheme()).is_ok() && url.has_authority();
    let cause = match allowed.iter().any(|it| it == url.scheme()) {
        true if url.as_str().len() <= MAX_URL_CHARS => return Ok(Some(url.into())),
        true => format!("must be at most {MAX_URL_CHARS} characters once encoded"),
        false if is_an_apps => {
            "must be an HTTP or HTTPS URL: to open an app, add its scheme to return_schemes".into()
        }
        false => return Ok(None),
    };
    Err(Error::invalid(field, cause))
}
