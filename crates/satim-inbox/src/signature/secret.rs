use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use secrecy::{ExposeSecret, SecretString};
use sha2::Sha256;
use subtle::ConstantTimeEq;

use crate::{Error, Result};

const STANDARD_PREFIX: &str = "whsec_";
/// How the API keys of payment providers commonly begin.
const API_KEY_PREFIXES: [&str; 4] = ["sk_", "pk_", "rk_", "Bearer "];

/// A secret that signs webhooks. It never prints.
///
/// To rotate, list the new secret beside the old one, and give the old one an end.
#[derive(Clone, Debug)]
pub struct SigningSecret {
    text: SecretString,
    expires: Option<Timestamp>,
}

impl SigningSecret {
    /// White space around `text` is dropped. The source or webhook that takes it checks its form.
    pub fn new(text: &str) -> Self {
        Self {
            text: text.trim().into(),
            expires: None,
        }
    }

    /// From this time on, it neither signs nor verifies.
    #[must_use]
    pub fn expires(self, at: Timestamp) -> Self {
        Self {
            expires: Some(at),
            ..self
        }
    }

    pub(crate) fn is(&self, text: &str) -> bool {
        self.text
            .expose_secret()
            .as_bytes()
            .ct_eq(text.trim().as_bytes())
            .into()
    }

    /// The key is the secret's own bytes.
    pub(super) fn plain_key(&self) -> Result<Key> {
        let text = self.text.expose_secret();
        if API_KEY_PREFIXES
            .iter()
            .any(|prefix| text.starts_with(prefix))
        {
            return Err(Error::invalid(
                "a secret looks like an API key: use the endpoint's signing secret",
            ));
        }
        self.key(text.as_bytes(), 1)
    }

    /// The key is what follows `whsec_`, decoded.
    pub(super) fn standard_key(&self, min_bytes: usize) -> Result<Key> {
        let encoded = self.text.expose_secret().strip_prefix(STANDARD_PREFIX);
        let bytes = encoded.and_then(|encoded| BASE64_STANDARD.decode(encoded).ok()).ok_or_else(|| {
            Error::invalid("a secret is not \"whsec_\" followed by base64 (an API key is not a signing secret)")
        })?;
        self.key(&bytes, min_bytes)
    }

    fn key(&self, bytes: &[u8], min_bytes: usize) -> Result<Key> {
        if bytes.is_empty() {
            return Err(Error::invalid("a secret is empty"));
        }
        if bytes.len() < min_bytes {
            return Err(Error::invalid(format_args!(
                "a secret is shorter than {min_bytes} bytes"
            )));
        }
        Ok(Key {
            mac: Hmac::new_from_slice(bytes).map_err(Error::invalid)?,
            secret: self.clone(),
        })
    }
}

/// A secret, ready to sign.
#[derive(Clone)]
pub(super) struct Key {
    mac: Hmac<Sha256>,
    pub(super) secret: SigningSecret,
}

impl Key {
    pub(super) fn all(
        secrets: impl IntoIterator<Item = SigningSecret>,
        key: impl Fn(&SigningSecret) -> Result<Self>,
    ) -> Result<Vec<Self>> {
        let keys = secrets
            .into_iter()
            .map(|secret| key(&secret))
            .collect::<Result<Vec<_>>>()?;
        if keys.is_empty() {
            return Err(Error::invalid(
                "at least one secret is needed: signatures cannot be switched off",
            ));
        }
        Ok(keys)
    }

    pub(super) fn is_live(&self, now: Timestamp) -> bool {
        self.secret.expires.is_none_or(|end| now < end)
    }

    pub(super) fn sign(&self, prefix: &str, body: &[u8]) -> [u8; 32] {
        self.mac
            .clone()
            .chain_update(prefix)
            .chain_update(body)
            .finalize()
            .into_bytes()
            .into()
    }
}

impl std::fmt::Debug for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.secret.fmt(f)
    }
}
