//! The captcha on the pay button's page (C4).
//!
//! A challenge is a random text with its expiry, signed for one payment. Its answer derives from
//! it and from a key in the database. So showing one writes nothing, any instance can check it,
//! and the page holds nothing that gives the answer. Digits can be typed on any phone's keyboard.

mod picture;
mod spent;
mod stored;

use anyhow::Context;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use hmac::{Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use satim_inbox::Database;
use satim_payments::PaymentId;
use sha2::Sha256;

use self::spent::Spent;

const DIGITS: usize = 5;
const LIFETIME: SignedDuration = SignedDuration::from_mins(15);
/// A challenge is these three in hexadecimal: a random number, its expiry and their signature.
const RANDOM_CHARS: usize = 32;
const EXPIRY_CHARS: usize = 16;

pub(super) struct Captchas {
    database: Database,
    key: Hmac<Sha256>,
    spent: Spent,
}

pub(super) struct Challenge {
    pub id: String,
    /// A `data:` URL.
    pub picture: String,
}

/// A challenge that we did issue for the payment.
struct Known<'a> {
    name: &'a str,
    expiry: Timestamp,
    answer: String,
}

impl Captchas {
    pub(super) fn new(database: &Database, key: &str) -> anyhow::Result<Self> {
        Ok(Self {
            database: database.clone(),
            key: Hmac::new_from_slice(key.as_bytes())?,
            spent: Spent::new(database),
        })
    }

    pub(super) async fn issue(&self, payment: &PaymentId) -> anyhow::Result<Challenge> {
        let expiry = (self.database.now() + LIFETIME).as_second();
        let name = format!(
            "{:0RANDOM_CHARS$x}{expiry:0EXPIRY_CHARS$x}",
            rand::random::<u128>()
        );
        let signature = self.signing(payment, &name).finalize().into_bytes();
        let digits = self.answer(&name);
        let png = tokio::task::spawn_blocking(move || picture::draw(digits)).await?;
        let png = png.context("the captcha could not be drawn")?;
        Ok(Challenge {
            id: name + &hex::encode(signature),
            picture: format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png)),
        })
    }

    /// Whether `typed` is the answer. Right or wrong, the challenge is used up: one guess a picture.
    pub(super) async fn redeem(
        &self,
        payment: &PaymentId,
        id: &str,
        typed: &str,
    ) -> anyhow::Result<bool> {
        let known = match self.verify(payment, id) {
            Some(signed) => Some(signed),
            None => stored::find(&self.database, payment, id).await?,
        };
        let Some(known) = known.filter(|it| it.expiry > self.database.now()) else {
            return Ok(false);
        };
        let is_first_guess = self.spent.add(known.name, known.expiry).await?;
        Ok(is_first_guess && known.answer == western_digits(typed))
    }

    fn verify<'a>(&self, payment: &PaymentId, id: &'a str) -> Option<Known<'a>> {
        let (name, signature) = id.split_at_checked(RANDOM_CHARS + EXPIRY_CHARS)?;
        let signature = hex::decode(signature).ok()?;
        self.signing(payment, name).verify_slice(&signature).ok()?;
        let expiry = i64::from_str_radix(name.get(RANDOM_CHARS..)?, 16).ok()?;
        Some(Known {
            name,
            expiry: Timestamp::from_second(expiry).ok()?,
            answer: self.answer(name).iter().map(u8::to_string).collect(),
        })
    }

    fn signing(&self, payment: &PaymentId, name: &str) -> Hmac<Sha256> {
        self.key
            .clone()
            .chain_update(format!("challenge:{payment}:{name}"))
    }

    /// Two bytes make each digit, so that all ten are about equally likely.
    fn answer(&self, name: &str) -> [u8; DIGITS] {
        let digest = self.key.clone().chain_update(format!("answer:{name}"));
        let digest = digest.finalize().into_bytes();
        std::array::from_fn(|at| {
            (u16::from_be_bytes([digest[2 * at], digest[2 * at + 1]]) % 10) as u8
        })
    }
}

/// Reads Arabic and Persian digits as ours, and drops spaces and direction marks.
fn western_digits(typed: &str) -> String {
    let plain = typed.chars().filter_map(crate::text::digits::western);
    plain.filter(|c| !c.is_whitespace()).collect()
}
