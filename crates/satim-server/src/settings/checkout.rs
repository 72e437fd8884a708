//! `[checkout]`: the customer's pages.

use serde::Deserialize;

use super::{Image, Link};
use crate::text::i18n::Overrides;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Checkout {
    pub captcha: bool,
    pub payment_terms_url: Option<Link>,
    pub card_logo: Option<Image>,
    pub support_logo: Option<Image>,
    pub texts: Overrides,
}

impl Default for Checkout {
    fn default() -> Self {
        Self {
            captcha: true,
            payment_terms_url: None,
            card_logo: None,
            support_logo: None,
            texts: Overrides::default(),
        }
    }
}
