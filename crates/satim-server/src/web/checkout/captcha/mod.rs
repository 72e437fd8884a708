//! The captcha on the pay button's page (C4).
//!
//! The answer is random and stays in the database, so any instance can check it and the page
//! holds nothing that it could be derived from. Digits can be typed on any phone's keyboard.

mod picture;

use anyhow::Context;
use base64::prelude::{BASE64_STANDARD, Engine as _};
use jiff::SignedDuration;
use satim_inbox::{Database, retry_on_deadlock};
use satim_payments::PaymentId;

const DIGITS: usize = 5;
const LIFETIME: SignedDuration = SignedDuration::from_mins(15);
/// Reloading a page cannot fill the table: past this, a payment's oldest captcha is forgotten.
const MAX_CAPTCHAS_PER_PAYMENT: u32 = 10;

pub(super) struct Challenge {
    pub id: String,
    /// A `data:` URL.
    pub picture: String,
}

pub(super) async fn issue(database: &Database, payment: &PaymentId) -> anyhow::Result<Challenge> {
    let id = hex::encode(rand::random::<[u8; 16]>());
    let digits: [u8; DIGITS] = std::array::from_fn(|_| rand::random_range(0..10));
    let answer: String = digits.iter().map(u8::to_string).collect();
    retry_on_deadlock(|| store(database, payment, &id, &answer)).await?;
    let png = tokio::task::spawn_blocking(move || picture::draw(digits)).await?;
    let png = png.context("the captcha could not be drawn")?;
    let picture = format!("data:image/png;base64,{}", BASE64_STANDARD.encode(png));
    Ok(Challenge { id, picture })
}

async fn store(
    database: &Database,
    payment: &PaymentId,
    id: &str,
    answer: &str,
) -> satim_inbox::Result<()> {
    let mut tx = database.begin().await?;
    let now = tx.now();
    tx.scoped(
        "DELETE FROM server_captchas WHERE app = $1 AND environment = $2 AND expires_at <= $3",
    )
    .planned_once()
    .bind(now)
    .execute()
    .await?;
    tx.scoped(
        "DELETE FROM server_captchas
         WHERE app = $1 AND environment = $2 AND payment_id = $3 AND id NOT IN (
             SELECT id FROM server_captchas WHERE app = $1 AND environment = $2 AND payment_id = $3
             ORDER BY expires_at DESC LIMIT $4)",
    )
    .planned_once()
    .bind(payment.to_string())
    .bind(MAX_CAPTCHAS_PER_PAYMENT - 1)
    .execute()
    .await?;
    tx.scoped(
        "INSERT INTO server_captchas (app, environment, payment_id, id, answer, expires_at)
         VALUES ($1, $2, $3, $4, $5, $6)",
    )
    .bind(payment.to_string())
    .bind(id)
    .bind(answer)
    .bind(now + LIFETIME)
    .execute()
    .await?;
    tx.commit().await
}

/// Whether `typed` is the answer. Right or wrong, the challenge is used up: one guess a picture.
pub(super) async fn redeem(
    database: &Database,
    payment: &PaymentId,
    id: &str,
    typed: &str,
) -> satim_inbox::Result<bool> {
    if hex::decode(id).is_err() {
        return Ok(false);
    }
    let mut tx = database.begin().await?;
    let now = tx.now();
    let used = tx
        .scoped(
            "DELETE FROM server_captchas
             WHERE app = $1 AND environment = $2 AND payment_id = $3 AND id = $4 AND expires_at > $5
             RETURNING answer",
        )
        .planned_once()
        .bind(payment.to_string())
        .bind(id)
        .bind(now)
        .optional()
        .await?;
    tx.commit().await?;
    let answer = used.map(|row| row.get::<String>("answer")).transpose()?;
    Ok(answer == Some(western_digits(typed)))
}

/// Reads Arabic and Persian digits as ours, and drops spaces and direction marks.
fn western_digits(typed: &str) -> String {
    let plain = typed.chars().filter_map(crate::text::digits::western);
    plain.filter(|c| !c.is_whitespace()).collect()
}
