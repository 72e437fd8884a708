//! The captcha on the pay button's page (C4).
//!
//! A challenge is a random text with its expiry, signed for one payment. Its answer derives from
//! it and from a key in the database. So showing one writes nothing, any instance can check it,
//! and the page holds nothing that gives the answer. Digits can be typed on any phone's keyboard.

mod picture;
mod spent;
mod stored;
mod voice;

use anyhow::Context;
use hmac::{Hmac, KeyInit, Mac};
use jiff::{SignedDuration, Timestamp};
use satim::Language;
use satim_inbox::Database;
use satim_payments::PaymentId;
use serde::Deserialize;
use sha2::Sha256;

use self::spent::Spent;
use crate::text::embedded::data_url;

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
    /// The same digits, spoken. Also a `data:` URL.
    pub sound: Option<String>,
}

/// Why an answer lets nobody through.
#[derive(Clone, Copy, Deserialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(super) enum Refusal {
    Wrong,
    /// The challenge is too old or is used up, so not even the right digits pass.
    Stale,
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

    pub(super) async fn issue(
        &self,
        payment: &PaymentId,
        spoken_in: Option<Language>,
    ) -> anyhow::Result<Challenge> {
        let expiry = (self.database.now() + LIFETIME).as_second();
        let name = format!(
            "{:0RANDOM_CHARS$x}{expiry:0EXPIRY_CHARS$x}",
            rand::random::<u128>()
        );
        let signature = self.signing(payment, &name).finalize().into_bytes();
        let digits = self.answer(&name);
        let make = move || {
            let sound = spoken_in.map(|language| voice::say(digits, language));
            (picture::draw(digits), sound.transpose())
        };
        let (png, wav) = tokio::task::spawn_blocking(make).await?;
        let png = png.context("the captcha could not be drawn")?;
        let wav = wav.context("the captcha could not be spoken")?;
        Ok(Challenge {
            id: name + &hex::encode(signature),
            picture: data_url("image/png", &png),
            sound: wav.map(|wav| data_url("audio/wav", &wav)),
        })
    }

    /// A challenge takes one guess. A right one may be sent again, as a customer does when the
    /// gateway is slow or down, until the payment has more than these `orders`. So one answer
    /// starts at most one card page.
    pub(super) async fn redeem(
        &self,
        payment: &PaymentId,
        orders: usize,
        id: &str,
        typed: &str,
    ) -> anyhow::Result<Result<(), Refusal>> {
        let known = match self.verify(payment, id) {
            Some(signed) => Some(signed),
            None => stored::find(&self.database, payment, id).await?,
        };
        let Some(known) = known.filter(|it| it.expiry > self.database.now()) else {
            return Ok(Err(Refusal::Stale));
        };
        let is_right = known.answer == western_digits(typed);
        let good_at = is_right.then_some(i64::try_from(orders)?);
        let first_guess = self.spent.add(known.name, known.expiry, good_at).await?;
        Ok(match (is_right, first_guess == good_at) {
            (true, true) => Ok(()),
            (true, false) => Err(Refusal::Stale),
            (false, _) => Err(Refusal::Wrong),
        })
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
