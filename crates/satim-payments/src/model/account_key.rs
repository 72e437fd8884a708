//! What a gateway account's secret gives: order numbers and checkout tokens (V1).
//!
//! Restored books derive both again, so neither derivation may ever change.

use std::fmt;

use aes::Aes256;
use fpe::ff1::{FF1, FlexibleNumeralString};
use hmac::{Hmac, KeyInit, Mac};
use satim::OrderNumber;
use sha2::Sha256;

use super::PaymentId;

const RADIX: u32 = 36;
const NUMBER_DIGITS: u32 = 10;
/// More than any account makes, and less than a millionth of all the numbers.
const MOST_ORDERS: u64 = 1_000_000_000;
const TOKEN_BYTES: usize = 16;

pub(crate) struct AccountKey {
    /// The account's id, which its client gives.
    pub account: String,
    /// The database had no key when this process opened it, so no backup that it holds had one.
    pub is_new: bool,
    secret: String,
    /// NIST's FF1: a permutation of all the numbers that ten digits can write.
    permutation: FF1<Aes256>,
}

impl AccountKey {
    pub(crate) fn new(account: String, secret: String, is_new: bool) -> Self {
        let permutation = FF1::new(&derive(&secret, "order numbers"), RADIX);
        Self {
            account,
            is_new,
            permutation: permutation.expect("FF1 takes a radix of 36"),
            secret,
        }
    }

    /// The order number at this place of the account's series.
    pub(crate) fn order_number(&self, place: u64) -> OrderNumber {
        let digit = |power| (place / u64::from(RADIX).pow(power) % u64::from(RADIX)) as u16;
        let digits: Vec<_> = (0..NUMBER_DIGITS).rev().map(digit).collect();
        let hidden = self
            .permutation
            .encrypt(&[], &FlexibleNumeralString::from(digits));
        let text: String = Vec::from(hidden.expect("FF1 takes ten digits"))
            .into_iter()
            .filter_map(|digit| char::from_digit(digit.into(), RADIX))
            .collect();
        text.parse().expect("ten letters or digits are a number")
    }

    /// The place of a number that this key made. One from elsewhere lands far beyond any counter.
    pub(crate) fn own_place_of(&self, number: &OrderNumber) -> Option<u64> {
        self.place_of(number).filter(|place| *place < MOST_ORDERS)
    }

    fn place_of(&self, number: &OrderNumber) -> Option<u64> {
        let digit = |character: char| character.to_digit(RADIX).map(|digit| digit as u16);
        let digits: Option<Vec<_>> = number.as_str().chars().map(digit).collect();
        let digits = digits.filter(|digits| digits.len() == NUMBER_DIGITS as usize)?;
        let plain = self
            .permutation
            .decrypt(&[], &FlexibleNumeralString::from(digits));
        let digits = Vec::from(plain.ok()?).into_iter();
        Some(digits.fold(0, |place, digit| {
            place * u64::from(RADIX) + u64::from(digit)
        }))
    }

    /// A payment that is rebuilt from its id thus gets its link back.
    pub(crate) fn checkout_token(&self, payment: &PaymentId) -> String {
        hex::encode(&derive(&self.secret, payment.as_str())[..TOKEN_BYTES])
    }
}

fn derive(secret: &str, purpose: &str) -> [u8; 32] {
    let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("HMAC takes any key");
    mac.chain_update(purpose).finalize().into_bytes().into()
}

impl PartialEq for AccountKey {
    fn eq(&self, other: &Self) -> bool {
        self.secret == other.secret
    }
}

impl fmt::Debug for AccountKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("AccountKey")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(secret: &str) -> AccountKey {
        AccountKey::new("account".into(), secret.into(), false)
    }

    #[test]
    fn v1_a_number_gives_its_place_back_to_its_own_key_alone() {
        let [ours, theirs] = ["ours", "theirs"].map(key);
        for place in (0..200).chain([36_u64.pow(10) - 1]) {
            let number = ours.order_number(place);
            assert_eq!(number.as_str().len(), 10);
            assert_eq!(ours.place_of(&number), Some(place));
            assert_ne!(theirs.place_of(&number), Some(place));
        }
    }

    #[test]
    fn v1_a_backup_derives_what_the_release_that_wrote_it_did() {
        let key = key("secret");
        let payment = format!("pay_{:032}", 7).parse().unwrap();
        assert_eq!(key.order_number(1).as_str(), "tljqggc6i8");
        assert_eq!(
            key.checkout_token(&payment),
            "93f00e28aa480b9eddfc0b29a6f105d6"
        );
    }
}
