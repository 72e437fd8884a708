use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use http::HeaderMap;

use super::{HeaderNames, SignatureError};

const MONEDO_SIGNATURE: &str = "monedo-signature";

/// What a request's headers say, before any of it is believed.
pub(super) struct Claims {
    /// In seconds since 1970.
    pub(super) timestamp: i64,
    /// What was signed ahead of the body.
    pub(super) prefix: String,
    pub(super) signatures: Vec<Vec<u8>>,
}

impl Claims {
    /// `Monedo-Signature: t=<seconds>,v1=<hex>[,v1=<hex>…]`
    pub(super) fn monedo(headers: &HeaderMap) -> Result<Self, SignatureError> {
        let header = header(headers, MONEDO_SIGNATURE)?;
        let values = |name: &'static str| {
            header
                .split(',')
                .filter_map(move |part| part.trim().strip_prefix(name))
        };
        let timestamp = values("t=")
            .next_back()
            .and_then(|seconds| seconds.parse::<i64>().ok());
        let signatures: Vec<_> = values("v1=")
            .filter_map(|hex| hex::decode(hex).ok())
            .collect();
        match timestamp {
            Some(timestamp) if !signatures.is_empty() => Ok(Self {
                timestamp,
                prefix: format!("{timestamp}."),
                signatures,
            }),
            _ => Err(SignatureError::Malformed(MONEDO_SIGNATURE)),
        }
    }

    /// `webhook-id`, `webhook-timestamp` and `webhook-signature: v1,<base64>[ v1,<base64>…]`
    pub(super) fn standard(headers: &HeaderMap) -> Result<Self, SignatureError> {
        let names = HeaderNames::of(headers);
        let id = header(headers, names.id)?;
        let timestamp = header(headers, names.timestamp)?.parse::<i64>();
        let timestamp = timestamp.map_err(|_| SignatureError::Malformed(names.timestamp))?;
        let signatures: Vec<_> = header(headers, names.signature)?
            .split(' ')
            .filter_map(|part| BASE64_STANDARD.decode(part.strip_prefix("v1,")?).ok())
            .collect();
        if signatures.is_empty() {
            return Err(SignatureError::Malformed(names.signature));
        }
        Ok(Self {
            timestamp,
            prefix: format!("{id}.{timestamp}."),
            signatures,
        })
    }
}

fn header<'a>(headers: &'a HeaderMap, name: &'static str) -> Result<&'a str, SignatureError> {
    let value = headers.get(name).ok_or(SignatureError::Missing(name))?;
    value.to_str().map_err(|_| SignatureError::Malformed(name))
}
