//! Step 2: did the gateway send the callback?

use std::fmt;
use std::sync::{Arc, Once};

use aws_lc_rs::signature::ParsedPublicKey;
use hmac::{Hmac, KeyInit, Mac};
use secrecy::{ExposeSecret, SecretString};
use sha2::Sha256;

use super::Rejection::{self, BadSignature};
use super::{Callback, rsa};
use crate::Error;
use crate::text::unpad;

/// Checks a callback's `checksum`. Clones are cheap, and `Debug` shows no secret.
///
/// A good checksum shows that the gateway sent the callback once. It does not show that the news
/// still holds: a replay has a good checksum too. Read the order from the gateway all the same.
///
/// ```
/// use satim::callback::{Callback, Verifier};
///
/// let verifier = Verifier::hmac(["the secret from the bank"])?;
/// let forged = Callback::from_query("mdOrder=A1&status=1&checksum=00")?;
/// assert_eq!(verifier.check(&forged).unwrap_err().reason(), "bad_signature");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Verifier(Arc<Scheme>);

enum Scheme {
    Hmac(Vec<SecretString>),
    Rsa(ParsedPublicKey),
    Unverified { warning: Once },
}

impl Verifier {
    /// HMAC-SHA256 under any one of these secrets, so that a secret can be changed with no gap.
    /// The white space that copying leaves around a secret is dropped.
    ///
    /// # Errors
    ///
    /// Fails if there is no secret, or if one is empty: anyone could sign with that.
    pub fn hmac(secrets: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, Error> {
        let secrets: Vec<SecretString> = secrets
            .into_iter()
            .map(|secret| {
                let pasted = SecretString::from(secret.into());
                unpad(pasted.expose_secret()).into()
            })
            .collect();
        let problem = if secrets.is_empty() {
            "must hold at least one secret"
        } else if secrets.iter().any(|s| s.expose_secret().is_empty()) {
            "must not hold an empty secret"
        } else {
            return Ok(Self(Arc::new(Scheme::Hmac(secrets))));
        };
        Err(Error::invalid("callback_secrets", problem))
    }

    /// RSA, PKCS#1 v1.5 with SHA-512, whatever the callback's `sign_alias` says.
    ///
    /// # Errors
    ///
    /// Fails unless `pem` is one RSA public key of 1024 to 8192 bits.
    pub fn rsa(pem: &str) -> Result<Self, Error> {
        Ok(Self(Arc::new(Scheme::Rsa(rsa::public_key(pem)?))))
    }

    /// Accepts every callback, for a terminal whose callbacks are not signed. Anyone can then make
    /// the shop read an order. If a callback does have a checksum, one warning is logged.
    pub fn unverified() -> Self {
        Self(Arc::new(Scheme::Unverified {
            warning: Once::new(),
        }))
    }

    /// Checks the checksum, which is hex in either case. HMACs are compared in constant time.
    ///
    /// # Errors
    ///
    /// [`Rejection::BadSignature`], whose text tells a missing checksum from a wrong one.
    pub fn check(&self, callback: &Callback) -> Result<(), Rejection> {
        match &*self.0 {
            Scheme::Hmac(secrets) => check_with(callback, |text, checksum| {
                secrets.iter().any(|key| hmac_matches(key, text, checksum))
            }),
            Scheme::Rsa(key) => check_with(callback, |text, checksum| {
                key.verify_sig(text, checksum).is_ok()
            }),
            Scheme::Unverified { warning } => {
                if callback.checksum().is_some() {
                    warning.call_once(|| {
                        tracing::warn!(
                            "callbacks carry a checksum that is not being checked; \
                             ask the bank for the secret or the public key"
                        );
                    });
                }
                Ok(())
            }
        }
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match *self.0 {
            Scheme::Hmac(_) => "Verifier(hmac)",
            Scheme::Rsa(_) => "Verifier(rsa)",
            Scheme::Unverified { .. } => "Verifier(unverified)",
        })
    }
}

fn check_with(
    callback: &Callback,
    matches: impl Fn(&[u8], &[u8]) -> bool,
) -> Result<(), Rejection> {
    let checksum = callback.checksum().ok_or(BadSignature("has no checksum"))?;
    let checksum =
        hex::decode(checksum).map_err(|_| BadSignature("has a checksum that is not hex"))?;
    let text = callback
        .signed_text()
        .ok_or(BadSignature("has an mdOrder inside another parameter"))?;
    matches(text.as_bytes(), &checksum)
        .then_some(())
        .ok_or(BadSignature("has a checksum that does not match"))
}

fn hmac_matches(secret: &SecretString, text: &[u8], checksum: &[u8]) -> bool {
    Hmac::<Sha256>::new_from_slice(secret.expose_secret().as_bytes())
        .is_ok_and(|mac| mac.chain_update(text).verify_slice(checksum).is_ok())
}
