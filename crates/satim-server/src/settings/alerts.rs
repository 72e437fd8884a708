//! `[alerts]`: who is told of a trouble, and who is told that we are alive.

use std::time::Duration;

use lettre::Address;
use satim::Language;
use satim_inbox::Beacon;
use satim_payments::internal::contact;
use serde::{Deserialize, Deserializer, de::Error as _};
use toml::Value;

use super::{Secret, Wait, file, values};

const MAX_RECIPIENTS: usize = 10;
const PATIENCE: Duration = Duration::from_secs(120);
const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(60);

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Alerts {
    #[serde(deserialize_with = "recipients")]
    pub to: Vec<Address>,
    #[serde(deserialize_with = "values::parsed")]
    pub language: Language,
    /// How long something that may mend itself must last. It is the same for all merchants.
    #[serde(deserialize_with = "period")]
    pub patience: Duration,
    #[serde(deserialize_with = "heartbeat")]
    pub heartbeat: Option<Beacon>,
    #[serde(deserialize_with = "period")]
    pub heartbeat_interval: Duration,
}

impl Default for Alerts {
    fn default() -> Self {
        Self {
            to: Vec::new(),
            language: Language::default(),
            patience: PATIENCE,
            heartbeat: None,
            heartbeat_interval: HEARTBEAT_INTERVAL,
        }
    }
}

/// A list, or one text with spaces or commas between the addresses, as the console's form sends.
fn recipients<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Address>, D::Error> {
    let value = Value::deserialize(from)?;
    let texts: Option<Vec<_>> = match &value {
        Value::Array(list) => list.iter().map(Value::as_str).collect(),
        one => one.as_str().map(|it| vec![it]),
    };
    let shape = r#"must be a list of e-mail addresses, such as ["accounts@example.dz"]"#;
    let texts = texts.ok_or_else(|| D::Error::custom(shape))?;
    let is_between = |it: char| it.is_whitespace() || ",;،".contains(it);
    let words = texts.iter().flat_map(|text| text.split(is_between));
    let mut addresses = Vec::<Address>::new();
    for (word, place) in words.filter(|it| !it.is_empty()).zip(1u32..) {
        let address = contact::email(word).and_then(|it| it.parse::<Address>().ok());
        let address = address.ok_or_else(|| {
            D::Error::custom(format!(
                "address {place} must be like accounts@example.dz, with no name beside it"
            ))
        })?;
        let is_it = |known: &Address| known.to_string().eq_ignore_ascii_case(address.as_ref());
        if !addresses.iter().any(is_it) {
            addresses.push(address);
        }
        if addresses.len() > MAX_RECIPIENTS {
            let message = format!("takes {MAX_RECIPIENTS} addresses at most (MAX_RECIPIENTS)");
            return Err(D::Error::custom(message));
        }
    }
    Ok(addresses)
}

fn period<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
    refuse_a_merchant()?;
    let Wait(period) = Wait::deserialize(from)?;
    if !(1..=24 * 3600).contains(&period.as_secs()) {
        return Err(D::Error::custom("must be from 1 second to 1 day"));
    }
    Ok(period)
}

fn heartbeat<'de, D: Deserializer<'de>>(from: D) -> Result<Option<Beacon>, D::Error> {
    refuse_a_merchant()?;
    let beacon = Beacon::new(Secret::deserialize(from)?.expose());
    beacon.map(Some).map_err(D::Error::custom)
}

fn refuse_a_merchant<E: serde::de::Error>() -> Result<(), E> {
    match file::is_a_merchants() {
        true => Err(E::custom("only the settings file can have this")),
        false => Ok(()),
    }
}
