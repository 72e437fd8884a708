//! What an order carries at the gateway, so that its payment can be found or rebuilt (V1).
//!
//! `udf2` and `udf3` hold the payment's id, and `udf4` its capture and language. The reference is
//! in `udf5` if it is short and plain, and otherwise ends the description, in square brackets.

use satim::{Language, Order, Registration};

use super::{Capture, Payment, PaymentId};
use crate::limits::{MAX_DESCRIPTION_CHARS, MAX_REFERENCE_CHARS};

const MAX_FIELD_CHARS: usize = 20;
const SIGNATURE: &str = "satim-";
/// The gateway refuses some of these, and may alter the others. Each is written `~` and its code.
const ESCAPED: &str = "~[]<>&%+\"'";

#[derive(Debug, PartialEq)]
pub(crate) struct Marks {
    pub payment: PaymentId,
    pub capture: Capture,
    pub language: Language,
    /// None if the gateway did not give it back.
    pub reference: Option<String>,
    pub description: Option<String>,
}

impl Marks {
    pub(crate) fn write(
        payment: &Payment,
        registration: &Registration,
    ) -> Result<Registration, satim::Error> {
        let (first, second) = payment.id.digits().split_at(payment.id.digits().len() / 2);
        let kind = format!(
            "{SIGNATURE}{}-{}",
            payment.capture,
            payment.language.as_str()
        );
        let mut marked = registration
            .user_field("udf2", first)?
            .user_field("udf3", second)?
            .user_field("udf4", kind)?;
        let mut ending = String::new();
        if fits_a_field(&payment.reference) {
            marked = marked.user_field("udf5", &payment.reference)?;
        } else {
            ending = format!(" [{}]", escape(&payment.reference));
        }
        // The gateway refuses these; our own pages show the description as it was given.
        let refused = |character: char| character.is_control() || matches!(character, '<' | '>');
        let description = payment
            .description
            .as_deref()
            .unwrap_or_default()
            .replace(refused, " ");
        let room = MAX_DESCRIPTION_CHARS.saturating_sub(ending.chars().count());
        marked.description(
            description
                .chars()
                .take(room)
                .chain(ending.chars())
                .collect::<String>(),
        )
    }

    pub(crate) fn read(order: &Order) -> Option<Self> {
        let id = ["pay_", order.user_field("udf2")?, order.user_field("udf3")?].concat();
        let (capture, language) = order
            .user_field("udf4")?
            .strip_prefix(SIGNATURE)?
            .split_once('-')?;
        let shown = order.description().unwrap_or_default();
        let ending = shown.strip_suffix(']').and_then(|it| it.rsplit_once('['));
        let (description, reference) = match (order.user_field("udf5"), ending) {
            (None, Some((description, reference))) => (description, unescape(reference)),
            (reference, _) => (shown, reference.map(String::from)),
        };
        Some(Self {
            payment: id.parse().ok()?,
            capture: capture.parse().ok()?,
            language: language.parse().ok()?,
            reference: reference
                .filter(|it| (1..=MAX_REFERENCE_CHARS).contains(&it.chars().count())),
            description: Some(
                description
                    .trim()
                    .chars()
                    .take(MAX_DESCRIPTION_CHARS)
                    .collect::<String>(),
            )
            .filter(|it| !it.is_empty()),
        })
    }
}

fn fits_a_field(reference: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte);
    reference.len() <= MAX_FIELD_CHARS && reference.bytes().all(is_plain)
}

fn escape(reference: &str) -> String {
    let escape = |character: char| match ESCAPED.contains(character) {
        true => format!("~{:02X}", u32::from(character)),
        false => character.into(),
    };
    reference.chars().map(escape).collect()
}

fn unescape(text: &str) -> Option<String> {
    let mut parts = text.split('~');
    let mut reference = parts.next()?.to_owned();
    for part in parts {
        let (code, rest) = part.split_at_checked(2)?;
        let character = char::from(u8::from_str_radix(code, 16).ok()?);
        reference.push(Some(character).filter(|it| ESCAPED.contains(*it))?);
        reference.push_str(rest);
    }
    Some(reference)
}
