//! `[checkout]`: the customer's pages.

use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Checkout {
    pub captcha: bool,
}

impl Default for Checkout {
    fn default() -> Self {
        Self { captcha: true }
    }
}
