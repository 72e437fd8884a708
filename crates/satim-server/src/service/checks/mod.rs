//! The checks that concern one merchant. `satim check` prints their findings in English, and the
//! console words them in the operator's language.

mod gateway;
mod last;
mod settings;

use std::fmt::Display;

use serde::{Deserialize, Serialize};

pub(crate) use self::gateway::gateway;
pub(crate) use self::last::LastCheck;
pub(crate) use self::settings::{
    EXPIRY_NOTICE, Expiry, certification, expiries, public_url, secrets,
};

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Finding {
    /// The check that found it, such as `credentials`.
    pub name: String,
    /// What was found, such as `credentials-refused`. It names the console's text.
    pub code: String,
    /// What that text speaks of, such as an address.
    pub subject: String,
    pub verdict: Verdict,
    pub detail: String,
    /// How to mend it. Whatever did not pass has some.
    pub advice: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Verdict {
    Ok,
    /// The merchant works, but lacks something.
    Warning,
    /// Part of it cannot work.
    Failed,
}

impl Finding {
    fn pass(name: &str, code: &str, detail: impl Display) -> Self {
        Self {
            name: name.into(),
            code: code.into(),
            subject: String::new(),
            verdict: Verdict::Ok,
            detail: detail.to_string(),
            advice: None,
        }
    }

    fn warn(name: &str, code: &str, detail: impl Display, advice: impl Display) -> Self {
        Self {
            verdict: Verdict::Warning,
            advice: Some(advice.to_string()),
            ..Self::pass(name, code, detail)
        }
    }

    fn fail(name: &str, code: &str, detail: impl Display, advice: impl Display) -> Self {
        Self {
            verdict: Verdict::Failed,
            ..Self::warn(name, code, detail, advice)
        }
    }

    fn about(mut self, subject: impl Display) -> Self {
        self.subject = subject.to_string();
        self
    }
}
