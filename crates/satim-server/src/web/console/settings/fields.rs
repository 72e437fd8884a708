//! The fields of the merchant form. Each is named by its key in a merchant's file.

use satim::Language;
use toml::Value;
use url::{ParseError, Url};

use crate::settings::Color;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Line,
    Lines,
    Color,
    Language,
    Address,
    Logo,
    /// Once stored it is never shown, so an empty field keeps it.
    Secret,
}

/// A new merchant's. Like those of its webhook, it is no key of the document.
pub(super) const NAME: &str = "name";
pub(super) const WEBHOOK_URL: &str = "webhook.url";
pub(super) const WEBHOOK_SECRET: &str = "webhook.secret";
pub(super) const SHOP_NAME: &str = "shop.name";
pub(super) const GATEWAY_ADDRESS: &str = "gateway.base_url";
pub(super) const USERNAME: &str = "gateway.username";
pub(super) const PASSWORD: &str = "gateway.password";
pub(super) const TERMINAL: &str = "gateway.terminal_id";
pub(super) const CALLBACK_SECRET: &str = "gateway.callback_secrets";

pub(super) const FIELDS: [(&str, Kind); 18] = [
    (SHOP_NAME, Kind::Line),
    ("shop.contact", Kind::Lines),
    ("shop.color", Kind::Color),
    ("shop.url", Kind::Address),
    ("shop.terms_url", Kind::Address),
    ("checkout.payment_terms_url", Kind::Address),
    ("public_url", Kind::Address),
    ("return_schemes", Kind::Lines),
    ("alerts.to", Kind::Lines),
    ("alerts.language", Kind::Language),
    (GATEWAY_ADDRESS, Kind::Address),
    (USERNAME, Kind::Secret),
    (PASSWORD, Kind::Secret),
    (TERMINAL, Kind::Secret),
    (CALLBACK_SECRET, Kind::Secret),
    ("shop.logo", Kind::Logo),
    ("checkout.card_logo", Kind::Logo),
    ("checkout.support_logo", Kind::Logo),
];

impl Kind {
    pub(super) fn of(key: &str) -> Self {
        let field = FIELDS.iter().find(|(known, _)| *known == key);
        field.map_or(Self::Lines, |(_, kind)| *kind)
    }

    /// A stored value, as its field shows it.
    pub(super) fn shown(self, stored: Option<&Value>) -> String {
        let text = match stored {
            Some(Value::Array(lines)) => {
                Vec::from_iter(lines.iter().filter_map(Value::as_str)).join("\n")
            }
            _ => stored.and_then(Value::as_str).unwrap_or_default().into(),
        };
        match self {
            Self::Secret => String::new(),
            Self::Color => Color::try_from(text).unwrap_or_default().to_string(),
            Self::Language => (text.trim().parse::<Language>().unwrap_or_default()).to_string(),
            _ => text.trim().replace('\r', ""),
        }
    }

    /// What was typed, as a file would have it.
    pub(super) fn understood(self, typed: &str) -> String {
        match self {
            Self::Address
                if !typed.is_empty()
                    && Url::parse(typed) == Err(ParseError::RelativeUrlWithoutBase) =>
            {
                format!("https://{typed}")
            }
            _ => typed.replace('\r', ""),
        }
    }
}
