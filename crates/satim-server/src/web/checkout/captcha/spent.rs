//! The challenges that were answered, kept until they expire so that each takes one guess.

use std::collections::{BTreeMap, HashMap};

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
/// A row that is there already stays as it is. The update only makes the statement return it.
const SPEND: &str = "
    INSERT INTO server_spent_captchas AS kept (app, environment, expires_at, id, good_at)
    SELECT $1, $2, batch.expiry, batch.name, batch.orders FROM {batch} WHERE TRUE
    ON CONFLICT (app, environment, expires_at, id) DO UPDATE SET good_at = kept.good_at
    RETURNING id, good_at";

pub(super) struct Spent {
    database: Database,
    guesses: GroupCommit<Guess>,
}

struct Guess {
    challenge: String,
    expiry: Timestamp,
    good_at: Option<i64>,
}

impl Spent {
    pub(super) fn new(database: &Database) -> Self {
        Self {
            database: database.clone(),
            guesses: GroupCommit::default(),
        }
    }

    /// `good_at` is the payment's number of orders, or none for a wrong guess. Gives that of the
    /// challenge's first guess.
    pub(super) async fn add(
        &self,
        challenge: &str,
        expiry: Timestamp,
        good_at: Option<i64>,
    ) -> anyhow::Result<Option<i64>> {
        let guess = Guess {
            challenge: challenge.to_owned(),
            expiry,
            good_at,
        };
        Ok(self.guesses.write(&self.database, guess).await?)
    }
}

impl Grouped for Guess {
    type Target = Database;
    type Receipt = Option<i64>;

    async fn commit(database: &Database, group: &[Self]) -> satim_inbox::Result<Vec<Option<i64>>> {
        let mut tx = database.begin().await?;
        let long_expired = tx.now() - KEPT_AFTER_EXPIRY;
        tx.scoped(FORGET)
            .planned_once()
            .bind(long_expired)
            .execute()
            .await?;
        // Of two guesses at one challenge, only the first is stored.
        let firsts: BTreeMap<_, _> = group.iter().rev().map(|it| (&it.challenge, it)).collect();
        let firsts: Vec<_> = firsts.into_values().collect();
        let batch = Batch::of(&firsts)
            .text("name", |it| Some(&it.challenge))
            .integer("expiry", |it| Some(it.expiry.as_microsecond()))
            .integer("orders", |it| it.good_at);
        let rows = tx.scoped(SPEND).with_batch(batch).all().await?;
        tx.commit().await?;
        let mut stored = HashMap::<String, Option<i64>>::new();
        for row in rows {
            stored.insert(row.get("id")?, row.get("good_at")?);
        }
        let first_guess = |it: &Self| stored.get(&it.challenge).copied().flatten();
        Ok(group.iter().map(first_guess).collect())
    }
}
