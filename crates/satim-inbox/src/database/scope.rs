use std::fmt;
use std::sync::Arc;

use crate::Result;
use crate::limits::check_name;

/// Whether the money is real.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Environment {
    /// It is not.
    Test,
    /// It is.
    Live,
}

impl Environment {
    /// `test` or `live`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Test => "test",
            Self::Live => "live",
        }
    }
}

impl fmt::Display for Environment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

/// The app and environment that every row carries and no query crosses (J2).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Scope {
    app: Arc<str>,
    environment: Environment,
}

impl Scope {
    /// Fails unless `app` is a short name of letters, digits, `-`, `_` and `.`.
    pub fn new(app: &str, environment: Environment) -> Result<Self> {
        check_name("app", app)?;
        Ok(Self {
            app: app.into(),
            environment,
        })
    }

    /// The app's name.
    pub fn app(&self) -> &str {
        &self.app
    }

    pub(super) fn shared_app(&self) -> Arc<str> {
        Arc::clone(&self.app)
    }

    /// The environment.
    pub fn environment(&self) -> Environment {
        self.environment
    }
}
