//! Operators' passwords, kept as Argon2id hashes.

use anyhow::{anyhow, ensure};
use argon2::password_hash::phc::PasswordHash;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use argon2::{Algorithm, Argon2, Params, Version};

pub(crate) const MIN_PASSWORD_CHARS: usize = 10;
pub(crate) const MAX_PASSWORD_CHARS: usize = 256;
/// Anybody can make the server compute a hash, by trying to log in.
const MAX_HASH_MEMORY_KIB: u32 = 256 * 1024;
/// Stored accounts are found by their hash, so this must not follow the library's default.
const COST: Params = match Params::new(19 * 1024, 2, 1, None) {
    Ok(cost) => cost,
    Err(_) => panic!("Argon2 takes these costs"),
};

/// Spaces around a password are no part of it, here and in [`verify`]: pasting adds them.
pub(crate) fn hash(password: &str) -> anyhow::Result<String> {
    check_new(password)?;
    hash_with_salt(password, &rand::random())
}

pub(crate) fn check_new(password: &str) -> anyhow::Result<()> {
    let password = password.trim();
    ensure!(
        (MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&password.chars().count()),
        "a password must have {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters"
    );
    ensure!(
        !password.contains(char::is_control),
        "a password must be one line, with no control character"
    );
    Ok(())
}

/// The same password and salt always give the same text. Slow by design.
pub(crate) fn hash_with_salt(password: &str, salt: &[u8; 16]) -> anyhow::Result<String> {
    let argon2 = Argon2::new(Algorithm::Argon2id, Version::V0x13, COST);
    let hash = argon2.hash_password_with_salt(password.trim().as_bytes(), salt);
    Ok(hash
        .map_err(|error| anyhow!("cannot hash the password: {error}"))?
        .to_string())
}

/// Slow by design: keep it off the async threads.
pub(crate) fn verify(password: &str, hash: &str) -> bool {
    Argon2::default()
        .verify_password(password.trim().as_bytes(), hash)
        .is_ok()
}

/// Says why no password could be checked against this text, without repeating it.
pub(crate) fn check_hash(text: &str) -> Result<(), String> {
    let hash = PasswordHash::new(text).ok();
    let hash =
        hash.filter(|hash| hash.hash.is_some() && Algorithm::new(hash.algorithm.as_str()).is_ok());
    match hash.and_then(|hash| Params::try_from(&hash).ok()) {
        None => Err(
            "must be a whole Argon2 hash, not a password: `satim hash-password` makes one".into(),
        ),
        Some(params) if params.m_cost() > MAX_HASH_MEMORY_KIB => Err(format!(
            "would take more than {MAX_HASH_MEMORY_KIB} KiB (MAX_HASH_MEMORY_KIB) at each login"
        )),
        Some(_) => Ok(()),
    }
}
