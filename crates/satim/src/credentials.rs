use std::fmt;

use secrecy::{ExposeSecret, SecretString};
use sha2::{Digest, Sha256};

use crate::Error;
use crate::text::unpad;

const MAX_TERMINAL_ID_CHARS: usize = 16;
const REDACTED: &str = "[REDACTED]";

/// The merchant's API login and terminal, as SATIM issued them.
///
/// They go in and never come out (A3): there is no accessor and no serialisation, `Debug` shows
/// nothing, and this value's memory is wiped when it is dropped.
///
/// ```
/// let credentials = satim::Credentials::new("my-shop", "s3cret", "E010900001")?;
/// assert_eq!(format!("{credentials:?}"), "Credentials([REDACTED])");
/// # Ok::<(), satim::Error>(())
/// ```
#[derive(Clone)]
pub struct Credentials {
    username: SecretString,
    password: SecretString,
    terminal_id: SecretString,
}

impl Credentials {
    /// Takes the three values, without the white space that copying leaves around them.
    ///
    /// # Errors
    ///
    /// Fails if one is empty or has a control character in it, or if the terminal id is longer than
    /// 16 characters.
    pub fn new(
        username: impl AsRef<str>,
        password: impl AsRef<str>,
        terminal_id: impl AsRef<str>,
    ) -> Result<Self, Error> {
        let credentials = Self {
            username: secret("username", username.as_ref())?,
            password: secret("password", password.as_ref())?,
            terminal_id: secret("terminal_id", terminal_id.as_ref())?,
        };
        if credentials.terminal_id().chars().count() > MAX_TERMINAL_ID_CHARS {
            let problem = format_args!("must be at most {MAX_TERMINAL_ID_CHARS} characters");
            return Err(Error::invalid("terminal_id", problem));
        }
        Ok(credentials)
    }

    pub(crate) fn login_fields(&self) -> [(&'static str, &str); 2] {
        [
            ("userName", self.username.expose_secret()),
            ("password", self.password.expose_secret()),
        ]
    }

    pub(crate) fn account_id(&self) -> String {
        account_id_of(self.username.expose_secret())
    }

    pub(crate) fn terminal_id(&self) -> &str {
        self.terminal_id.expose_secret()
    }

    /// Blanks the credentials in text from a server, which may be echoing the request.
    pub(crate) fn redact(&self, text: &str) -> String {
        // The form itself: none of it belongs in an error, however it was re-encoded.
        if text.contains("userName=") || text.contains("password=") {
            return REDACTED.to_owned();
        }
        let mut text = text.to_owned();
        for secret in [&self.password, &self.username, &self.terminal_id] {
            let plain = secret.expose_secret();
            let encoded: String = form_urlencoded::byte_serialize(plain.as_bytes()).collect();
            let (quoted, html) = (
                plain.escape_debug().to_string(),
                html_escape::encode_quoted_attribute(plain),
            );
            for spelling in [&encoded, &quoted, &*html, plain] {
                text = text.replace(spelling, REDACTED);
            }
        }
        text
    }
}

pub(crate) fn account_id_of(username: &str) -> String {
    let hash = Sha256::new_with_prefix("satim account|").chain_update(unpad(username));
    hex::encode(&hash.finalize()[..8])
}

fn secret(field: &'static str, value: &str) -> Result<SecretString, Error> {
    let value = unpad(value);
    if value.is_empty() {
        return Err(Error::invalid(field, "must not be empty"));
    }
    if value.contains(char::is_control) {
        return Err(Error::invalid(
            field,
            "must be one line, with no control character",
        ));
    }
    Ok(value.into())
}

impl fmt::Debug for Credentials {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Credentials({REDACTED})")
    }
}
