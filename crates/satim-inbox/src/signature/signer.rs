use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use http::HeaderMap;
use jiff::Timestamp;

use super::secret::Key;
use super::{HeaderNames, SigningSecret};
use crate::{Error, Result};

/// We choose the secrets that we sign with, so they can be held to a length.
const MIN_KEY_BYTES: usize = 16;

/// Signs as Standard Webhooks, with every unexpired secret.
#[derive(Clone, Debug)]
pub(crate) struct Signer(Vec<Key>);

impl Signer {
    pub(crate) fn new(secrets: impl IntoIterator<Item = SigningSecret>) -> Result<Self> {
        Key::all(secrets, |secret| secret.standard_key(MIN_KEY_BYTES)).map(Self)
    }

    pub(crate) fn headers(&self, id: &str, body: &str, now: Timestamp) -> Result<HeaderMap> {
        let timestamp = now.as_second();
        let prefix = format!("{id}.{timestamp}.");
        let signatures: Vec<_> = (self.0.iter().filter(|key| key.is_live(now)))
            .map(|key| {
                format!(
                    "v1,{}",
                    BASE64_STANDARD.encode(key.sign(&prefix, body.as_bytes()))
                )
            })
            .collect();
        if signatures.is_empty() {
            return Err(Error::invalid(
                "every secret of this webhook has expired: add a new one",
            ));
        }
        let (mut headers, names) = (HeaderMap::new(), HeaderNames::STANDARD);
        headers.insert(names.id, id.parse().map_err(Error::invalid)?);
        headers.insert(names.timestamp, timestamp.into());
        headers.insert(
            names.signature,
            signatures.join(" ").parse().map_err(Error::invalid)?,
        );
        Ok(headers)
    }
}
