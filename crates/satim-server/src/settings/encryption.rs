//! `encryption_keys`: what protects the secrets that the database holds (M3).

use std::fmt;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use secrecy::{ExposeSecret, SecretBox};
use serde::{Deserialize, Deserializer, de::Error as _};
use sha2::{Digest, Sha256};

use super::Secret;

pub(crate) struct EncryptionKey(SecretBox<[u8; 32]>);

impl EncryptionKey {
    /// The error does not repeat the text.
    pub(crate) fn from_base64(text: &str) -> Result<Self, &'static str> {
        let bytes = BASE64_STANDARD.decode(text.trim()).ok();
        let bytes = bytes.and_then(|bytes| Box::<[u8; 32]>::try_from(bytes).ok());
        bytes
            .map(|bytes| Self(bytes.into()))
            .ok_or("must be 32 bytes in base64, as `openssl rand -base64 32` prints them")
    }

    pub(crate) fn expose(&self) -> &[u8; 32] {
        self.0.expose_secret()
    }

    /// Names the key without telling anything about it.
    pub(crate) fn id(&self) -> String {
        let hash = Sha256::new_with_prefix("satim encryption key|").chain_update(self.expose());
        hex::encode(&hash.finalize()[..6])
    }
}

impl fmt::Debug for EncryptionKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "EncryptionKey({})", self.id())
    }
}

/// One key, or a list of them.
pub(super) fn keys<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<EncryptionKey>, D::Error> {
    let values = match toml::Value::deserialize(from)? {
        toml::Value::Array(values) => values,
        one => vec![one],
    };
    let read = |value| {
        let secret =
            Secret::deserialize(value).map_err(|it: toml::de::Error| it.message().to_owned())?;
        EncryptionKey::from_base64(secret.expose()).map_err(String::from)
    };
    let numbered = values.into_iter().zip(1..);
    numbered
        .map(|(value, place): (toml::Value, u32)| {
            read(value).map_err(|cause| D::Error::custom(format!("key {place}: {cause}")))
        })
        .collect()
}
