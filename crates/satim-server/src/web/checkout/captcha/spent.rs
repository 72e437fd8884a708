//! The challenges that were answered, kept until they expire so that each works once.

use std::collections::HashSet;

use jiff::{SignedDuration, Timestamp};
use satim_inbox::{Batch, Database, GroupCommit, Grouped};

/// An answer that was in time may still be on its way to the database.
const KEPT_AFTER_EXPIRY: SignedDuration = SignedDuration::from_mins(1);

/// A little more than one commit can add, so that what a flood left is cleared in short steps.
const FORGET: &str = "
    DELETE FROM server_spent_captchas WHERE app = $1 AND environment = $2 AND expires_at <= (
        SELECT MAX(expires_at) FROM (
            SELECT expires_at FROM server_spent_captchas
            WHERE app = $1 AND environment = $2 AND expires_at <= $3
            ORDER BY expires_at LIMIT 1000) AS oldest)";
const SPEND: &str = "
    INSERT INTO server_spent_captchas (app, environment, expires_at, id)
    SELECT $1, $2, batch.expiry, batch.name FROM {batch} WHERE TRUE
    ON CONFLICT DO NOTHING RETURNING id";

pub(super) struct Spent {
    database: Database,
    guesses: GroupCommit<Guess>,
}

struct Guess {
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
    pub(super) async fn add(&self, challenge: &str, expiry: Timestamp) -> anyhow::Result<bool> {
        let guess = Guess {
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
