//! The challenges that were answered, kept until they expire so that each works once.

use std::collections::HashSet;

use anyhow::ensure;
use jiff::{SignedDuration, Timestamp};
use satim_inbox::{Batch, Database, GroupCommit, Grouped};
use satim_payments::PaymentId;

/// Of one payment's challenges that have not expired. It bounds both guessing and the table.
const MAX_GUESSES: i64 = 100;
/// An answer that was in time may still be on its way to the database.
const KEPT_AFTER_EXPIRY: SignedDuration = SignedDuration::from_mins(1);

const COUNT: &str = "
    SELECT COUNT(*) AS guesses FROM server_spent_captchas
    WHERE app = $1 AND environment = $2 AND payment_id = $3 AND expires_at > $4";
const FORGET: &str =
    "DELETE FROM server_spent_captchas WHERE app = $1 AND environment = $2 AND expires_at <= $3";
const SPEND: &str = "
    INSERT INTO server_spent_captchas (app, environment, payment_id, expires_at, id)
    SELECT $1, $2, batch.payment, batch.expiry, batch.name FROM {batch} WHERE TRUE
    ON CONFLICT DO NOTHING RETURNING id";

pub(super) struct Spent {
    database: Database,
    guesses: GroupCommit<Guess>,
}

struct Guess {
    payment: PaymentId,
    challenge: String,
    expiry: Timestamp,
}

impl Spent {
    pub(super) fn new(database: &Database) -> Self {
        Self {
            database: database.clone(),
            guesses: GroupCommit::default(),
        }
    }

    /// False if the challenge was spent already.
    pub(super) async fn add(
        &self,
        payment: &PaymentId,
        challenge: &str,
        expiry: Timestamp,
    ) -> anyhow::Result<bool> {
        let count = self
            .database
            .scoped(COUNT)
            .planned_once()
            .bind(payment.as_str());
        let guesses: i64 = count
            .bind(self.database.now())
            .one()
            .await?
            .get("guesses")?;
        ensure!(
            guesses < MAX_GUESSES,
            "{MAX_GUESSES} captchas of {payment} were answered in a few minutes (MAX_GUESSES)"
        );
        let guess = Guess {
            payment: payment.clone(),
            challenge: challenge.to_owned(),
            expiry,
        };
        Ok(self.guesses.write(&self.database, guess).await?)
    }
}

impl Grouped for Guess {
    type Target = Database;
    type Receipt = bool;

    async fn commit(database: &Database, group: &[Self]) -> satim_inbox::Result<Vec<bool>> {
        let mut tx = database.begin().await?;
        let long_expired = tx.now() - KEPT_AFTER_EXPIRY;
        tx.scoped(FORGET)
            .planned_once()
            .bind(long_expired)
            .execute()
            .await?;
        let batch = Batch::of(group)
            .text("payment", |it| Some(it.payment.as_str()))
            .text("name", |it| Some(&it.challenge))
            .integer("expiry", |it| Some(it.expiry.as_microsecond()));
        let spent = tx.scoped(SPEND).with_batch(batch).all().await?;
        tx.commit().await?;
        let spent = spent.iter().map(|row| row.get::<String>("id"));
        let mut spent = spent.collect::<Result<HashSet<_>, _>>()?;
        // Of two guesses at one challenge, only the first gets it.
        Ok(group.iter().map(|it| spent.remove(&it.challenge)).collect())
    }
}
