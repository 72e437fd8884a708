use std::str::FromStr;

use http::HeaderMap;
use jiff::Timestamp;
use subtle::ConstantTimeEq;

use super::SigningSecret;
use super::claims::Claims;
use super::secret::Key;
use crate::{Error, Result};

/// How far a signature's time may be from ours, either way.
const TOLERANCE_SECONDS: i64 = 300;

/// How a source signs its requests.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Scheme {
    /// The `Monedo-Signature` header. Named `monedo`.
    Monedo,
    /// The `webhook-id`, `webhook-timestamp` and `webhook-signature` headers, or the same three
    /// under `svix-`. Named `standard-webhooks`.
    StandardWebhooks,
}

impl FromStr for Scheme {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match name {
            "monedo" => Ok(Self::Monedo),
            "standard-webhooks" => Ok(Self::StandardWebhooks),
            _ => Err(Error::invalid(
                "the scheme must be \"monedo\" or \"standard-webhooks\"",
            )),
        }
    }
}

/// The check that a request failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SignatureError {
    /// This header is not there.
    #[error("the {0} header is missing")]
    Missing(&'static str),
    /// This header cannot be read.
    #[error("the {0} header is malformed")]
    Malformed(&'static str),
    /// It was signed too long ago, or too far ahead.
    #[error("the signature's timestamp is more than {TOLERANCE_SECONDS} s from this server's time")]
    Stale,
    /// No secret gives any of its signatures.
    #[error("the signature does not match the body under any secret")]
    Mismatch,
    /// It was signed with a secret whose time is over.
    #[error("the signature was made with a secret that has expired")]
    ExpiredSecret,
}

/// Checks the signatures of incoming requests, in constant time.
///
/// ```
/// use satim_inbox::{Scheme, SignatureError, SigningSecret, Verifier};
///
/// let verifier = Verifier::new(Scheme::Monedo, [SigningSecret::new("a signing secret")])?;
/// let unsigned = verifier.verify(&http::HeaderMap::new(), b"{}", jiff::Timestamp::now());
/// assert_eq!(unsigned, Err(SignatureError::Missing("monedo-signature")));
/// # Ok::<(), satim_inbox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Verifier {
    pub(crate) scheme: Scheme,
    keys: Vec<Key>,
}

impl Verifier {
    /// Fails with no secret, or on one that is empty, is not of the scheme's form, or looks like
    /// an API key.
    pub fn new(scheme: Scheme, secrets: impl IntoIterator<Item = SigningSecret>) -> Result<Self> {
        let keys = Key::all(secrets, |secret| match scheme {
            Scheme::Monedo => secret.plain_key(),
            Scheme::StandardWebhooks => secret.standard_key(1),
        })?;
        Ok(Self { scheme, keys })
    }

    /// Succeeds if the request is fresh and any of its signatures is that of `body`, exactly as
    /// it arrived, under an unexpired secret.
    pub fn verify(
        &self,
        headers: &HeaderMap,
        body: &[u8],
        now: Timestamp,
    ) -> Result<(), SignatureError> {
        let claims = self.fresh_claims(headers, now)?;
        let mut verdict = Err(SignatureError::Mismatch);
        for key in &self.keys {
            let expected = key.sign(&claims.prefix, body);
            if claims
                .signatures
                .iter()
                .any(|given| given.as_slice().ct_eq(&expected).into())
            {
                if key.is_live(now) {
                    return Ok(());
                }
                verdict = Err(SignatureError::ExpiredSecret);
            }
        }
        verdict
    }

    fn fresh_claims(&self, headers: &HeaderMap, now: Timestamp) -> Result<Claims, SignatureError> {
        let claims = match self.scheme {
            Scheme::Monedo => Claims::monedo(headers)?,
            Scheme::StandardWebhooks => Claims::standard(headers)?,
        };
        let skew = i128::from(now.as_millisecond()) - i128::from(claims.timestamp) * 1000;
        if skew.abs() > i128::from(TOLERANCE_SECONDS) * 1000 {
            return Err(SignatureError::Stale);
        }
        Ok(claims)
    }

    pub(crate) fn uses(&self, text: &str) -> bool {
        self.keys.iter().any(|key| key.secret.is(text))
    }
}
