//! The bank's RSA key, read from PEM.

use std::ops::RangeInclusive;

use aws_lc_rs::rsa::PublicKey;
use aws_lc_rs::signature::{ParsedPublicKey, RSA_PKCS1_1024_8192_SHA512_FOR_LEGACY_USE_ONLY};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::Error;

/// The bank chooses the key, and the platform's own example has only 1024 bits.
const KEY_BITS: RangeInclusive<usize> = 1024..=8192;

/// A key that checks PKCS#1 v1.5 signatures with SHA-512.
pub(super) fn public_key(pem: &str) -> Result<ParsedPublicKey, Error> {
    let der = decode_pem(pem)?;
    let not_rsa = |_| invalid("is not an RSA public key");
    // In PKCS#1 form a key is its modulus and a few bytes more, and sizes come in steps of 256 bits.
    let bits = PublicKey::from_der(&der).map_err(not_rsa)?.as_ref().len() / 32 * 256;
    if !KEY_BITS.contains(&bits) {
        let (least, most) = KEY_BITS.into_inner();
        return Err(invalid(&format!("has {bits} bits, not {least} to {most}")));
    }
    ParsedPublicKey::new(&RSA_PKCS1_1024_8192_SHA512_FOR_LEGACY_USE_ONLY, der).map_err(not_rsa)
}

fn decode_pem(pem: &str) -> Result<Vec<u8>, Error> {
    let parts: Vec<_> = pem.split("-----").take(6).collect();
    let body = match parts[..] {
        [_, "BEGIN PUBLIC KEY" | "BEGIN RSA PUBLIC KEY", body, _, _] => body,
        [_, "BEGIN CERTIFICATE", ..] => {
            return Err(invalid(
                "is a certificate; get its key with `openssl x509 -pubkey -noout -in FILE`",
            ));
        }
        [_, label, ..] if label.ends_with("PRIVATE KEY") => {
            return Err(invalid("is a private key; give the bank's public key"));
        }
        _ => {
            return Err(invalid(
                "must be one PEM block, from -----BEGIN PUBLIC KEY----- to -----END PUBLIC KEY-----",
            ));
        }
    };
    // In an environment variable, line breaks often arrive as a backslash and a letter.
    let body = body.replace("\\n", "").replace("\\r", "");
    STANDARD
        .decode(body.split_whitespace().collect::<String>())
        .map_err(|_| invalid("is damaged: its text is not base64"))
}

fn invalid(problem: &str) -> Error {
    Error::invalid("callback_public_key", problem)
}
