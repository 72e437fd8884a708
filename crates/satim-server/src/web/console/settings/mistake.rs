//! Which field of a refused form is wrong, and how to say so in the operator's language.

use super::fields::{FIELDS, Kind, NAME, WEBHOOK_SECRET, WEBHOOK_URL};
use crate::service::Refusal;
use crate::settings::merchant::Fault;
use crate::settings::{MAX_IMAGE_BYTES, MAX_MERCHANT_LOGO_SIDE};
use crate::text::i18n::Translator;
use crate::web::console::failure::Failure;

const TEXTS: &str = "checkout.texts.";

pub(super) struct Mistake {
    /// Empty for what no field shows.
    pub field: String,
    /// Names its text.
    pub cause: String,
    /// The validation's own words, in English.
    pub detail: String,
}

impl Mistake {
    pub(super) fn new(field: &str, cause: &str) -> Self {
        Self {
            field: field.into(),
            cause: cause.into(),
            detail: String::new(),
        }
    }

    /// A value that the validation refused.
    pub(super) fn invalid(field: &str, detail: String) -> Self {
        let cause = match (field, Kind::of(field)) {
            ("", _) => "elsewhere",
            (NAME, _) => "name",
            (WEBHOOK_URL, _) => "webhook-url",
            (WEBHOOK_SECRET, _) => "webhook-secret",
            ("public_url", _) => "own-address",
            ("return_schemes", _) => "scheme",
            ("alerts.to", _) => "recipients",
            ("gateway.base_url", _) => "gateway-address",
            _ if field.starts_with(TEXTS) => "wording",
            (_, Kind::Line | Kind::Lines) => "length",
            (_, Kind::Language) => "language",
            (_, Kind::Color) => "color",
            (_, Kind::Address) => "address",
            (_, Kind::Logo) => "logo",
            (_, Kind::Secret) => "credential",
        };
        Self {
            detail,
            ..Self::new(field, cause)
        }
    }

    /// Those of a change that was refused. Any other error is a failure.
    pub(super) fn all_of(error: anyhow::Error) -> Result<Vec<Self>, Failure> {
        Ok(match error.downcast::<Refusal>()? {
            Refusal::Invalid(faults) => faults.into_iter().map(Self::of).collect(),
            Refusal::NoSuchMerchant(_) => return Err(Failure::NotFound),
            Refusal::NoEncryptionKey => vec![Self::new("", "no-key")],
            Refusal::Conflict("too_many_requests", _) => vec![Self::new("", "too-often")],
            Refusal::Conflict("merchant_changed", _) => vec![Self::new("", "stale")],
            Refusal::Conflict(
                "merchant_exists" | "name_taken" | "home_merchant" | "merchant_moving",
                _,
            ) => vec![Self::new(NAME, "name-taken")],
            Refusal::Conflict(_, sentence) => vec![Self::invalid("", sentence)],
        })
    }

    fn of(fault: Fault) -> Self {
        let sentence = fault.to_string();
        let field = field_in(&sentence);
        let detail = sentence.strip_prefix(&format!("{field}: "));
        Self::invalid(field, detail.unwrap_or(&sentence).into())
    }

    pub(super) fn text(&self, t: Translator) -> String {
        let (size, side) = (
            (MAX_IMAGE_BYTES / 1024).to_string(),
            MAX_MERCHANT_LOGO_SIDE.to_string(),
        );
        let key = format!("console-mistake-{}", self.cause);
        t.with(&key, &[("size", &size), ("side", &side)])
    }
}

/// A fault begins with its key, or else names it in its first words.
fn field_in(sentence: &str) -> &str {
    let first = sentence.split([':', ' ']).next().unwrap_or_default();
    if first == NAME || first.starts_with(TEXTS) {
        return first;
    }
    if first.starts_with("webhooks") || sentence.starts_with("the webhook") {
        let is_secret = sentence.contains("secret") && !sentence.contains("URL");
        return if is_secret {
            WEBHOOK_SECRET
        } else {
            WEBHOOK_URL
        };
    }
    let is_named = |key: &&str| match sentence.strip_prefix("[gateway]") {
        Some(rest) => key
            .strip_prefix("gateway.")
            .is_some_and(|it| rest.contains(it)),
        None => sentence.split([':', ' ']).take(3).any(|word| word == *key),
    };
    FIELDS
        .iter()
        .map(|(key, _)| *key)
        .find(is_named)
        .unwrap_or_default()
}
