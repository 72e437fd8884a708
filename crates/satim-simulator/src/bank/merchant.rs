//! The merchants that the gateway knows. The constants are those of the default one.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use crate::Error;

/// The merchant's login.
pub const USERNAME: &str = "merchant";
/// The merchant's password.
pub const PASSWORD: &str = "password";
/// The merchant's terminal.
pub const TERMINAL_ID: &str = "E000000001";
/// The key that signs callbacks, until [`callback_secret`](crate::Switches::callback_secret) is changed.
pub const CALLBACK_SECRET: &str = "simulator-callback-secret";

/// A merchant's account at the gateway. It sees only the orders that it registered.
///
/// ```
/// use satim_simulator::{Login, Simulator};
///
/// let second: Login = "bakery:s3cret:E000000002".parse()?;
/// let gateway = Simulator::builder().login(second).without_socket();
/// gateway.set_password("bakery", "newer")?;
/// # Ok::<(), satim_simulator::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Login {
    /// Its name.
    pub username: String,
    /// Its password.
    #[serde(skip)]
    pub password: String,
    /// The terminal that [`strict_fields`](crate::Switches::strict_fields) asks for.
    pub terminal_id: String,
    /// The key that signs its callbacks, in place of the [switch](crate::Switches::callback_secret).
    #[serde(skip)]
    pub callback_secret: Option<String>,
}

impl Login {
    /// A login whose callbacks are signed as the switches say.
    pub fn new(username: &str, password: &str, terminal_id: &str) -> Self {
        Self {
            username: username.into(),
            password: password.into(),
            terminal_id: terminal_id.into(),
            callback_secret: None,
        }
    }

    /// Gives it a key of its own for callbacks.
    #[must_use]
    pub fn callback_secret(self, secret: &str) -> Self {
        Self {
            callback_secret: Some(secret.into()),
            ..self
        }
    }
}

impl Default for Login {
    fn default() -> Self {
        Self::new(USERNAME, PASSWORD, TERMINAL_ID)
    }
}

/// Reads `USER:PASSWORD:TERMINAL`. Only the password may have a colon in it.
impl FromStr for Login {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let (username, rest) = text.split_once(':').ok_or(Error::MalformedLogin)?;
        let (password, terminal_id) = rest.rsplit_once(':').ok_or(Error::MalformedLogin)?;
        match [username, password, terminal_id].map(str::trim) {
            parts if parts.contains(&"") => Err(Error::MalformedLogin),
            [username, password, terminal_id] => Ok(Self::new(username, password, terminal_id)),
        }
    }
}

impl fmt::Debug for Login {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Login")
            .field("username", &self.username)
            .finish_non_exhaustive()
    }
}

/// The default login is always among them.
#[derive(Debug)]
pub(crate) struct Logins(BTreeMap<String, Login>);

impl Default for Logins {
    fn default() -> Self {
        Self([(USERNAME.into(), Login::default())].into())
    }
}

impl Logins {
    /// Adds the login, or replaces the one that has its name.
    pub(crate) fn put(&mut self, login: Login) {
        self.0.insert(login.username.clone(), login);
    }

    pub(crate) fn find(&self, username: &str) -> Result<&Login, Error> {
        (self.0.get(username)).ok_or_else(|| Error::UnknownLogin(username.into()))
    }

    pub(crate) fn all(&self) -> Vec<Login> {
        self.0.values().cloned().collect()
    }
}

/// The owner of an order that was saved before orders had one.
pub(super) fn default_username() -> String {
    USERNAME.into()
}
