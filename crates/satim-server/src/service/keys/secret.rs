//! The text of a named key: `sk_test_` or `sk_live_`, 48 random digits, and 8 that check the rest.

use satim_inbox::Environment;
use sha2::{Digest, Sha256};

const CHECK_DIGITS: usize = 8;
/// The kind, the environment and 8 digits. That leaves 160 bits unseen.
const VISIBLE_CHARS: usize = 16;

/// It begins with `sk_`, as no signing secret may.
pub(super) fn new(environment: Environment) -> String {
    let random = hex::encode(rand::random::<[u8; 24]>());
    let body = format!("sk_{}_{random}", environment.as_str());
    format!("{body}{}", &hash(&body)[..CHECK_DIGITS])
}

/// False for a guess, or for a key that was copied badly. Neither then costs a query.
pub(super) fn is_whole(text: &str) -> bool {
    let parts = text.split_at_checked(text.len().saturating_sub(CHECK_DIGITS));
    parts.is_some_and(|(body, check)| hash(body)[..CHECK_DIGITS] == *check)
}

pub(in crate::service) fn hash(text: &str) -> String {
    hex::encode(Sha256::digest(text))
}

pub(super) fn prefix(key: &str) -> String {
    key.chars().take(VISIBLE_CHARS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_with_a_character_changed_or_lost_is_not_whole() {
        let key = new(Environment::Live);
        assert!(key.starts_with("sk_live_") && is_whole(&key));
        for at in 0..key.len() {
            assert!(!is_whole(&key[..at]));
            assert!(!is_whole(&format!("{}é{}", &key[..at], &key[at + 1..])));
        }
    }
}
