//! The service's one line for the mail server. It is in the database, so instances share it.
//!
//! A merchant holds one turn at a time, and takes its next at the end of the line, so merchants
//! alternate however many e-mails each has. Receipts and operators' e-mails never stand in it.

use std::num::NonZeroU32;

use jiff::{SignedDuration, Timestamp};
use satim_inbox::{Database, Query, Transaction};
use satim_payments::Error;

use super::OURS;

const FIRST_PAUSE: SignedDuration = SignedDuration::from_secs(5);
const LONGEST_PAUSE: SignedDuration = SignedDuration::from_mins(15);
/// After a stop, the merchants that held turns must not all use them at once.
const TURN_LAPSES_AFTER: SignedDuration = SignedDuration::from_secs(10);
/// A time that was stored this far in the future shows that the clock has been set back.
const SET_BACK: SignedDuration = SignedDuration::from_secs(5);

const LOCK: &str = "
    INSERT INTO server_mail_pace AS pace (app, environment, next_at, paused_until, setbacks, changed_at)
    VALUES ($1, $2, 0, 0, 0, 0)
    ON CONFLICT (app, environment) DO UPDATE SET setbacks = pace.setbacks RETURNING *";
const WRITE: &str = "
    UPDATE server_mail_pace SET next_at = $3, paused_until = $4, setbacks = $5, changed_at = $6
    WHERE app = $1 AND environment = $2";

struct Line {
    next_at: Timestamp,
    paused_until: Timestamp,
    /// Since the mail server last took an e-mail.
    setbacks: u32,
}

/// When this merchant may send its next e-mail. It keeps that turn until [`use_turn`].
pub(super) async fn turn(
    service: &Database,
    merchant: &Database,
    per_minute: NonZeroU32,
) -> Result<Timestamp, Error> {
    let mut tx = merchant.begin().await?;
    let (mut line, now) = (Line::lock(&mut tx, service).await?, tx.now());
    let held = format!("SELECT turn_at FROM server_mailings WHERE {OURS} AND turn_taken_at <= $3");
    if let Some(row) = tx
        .scoped(held)
        .bind(now + SET_BACK)
        .planned_once()
        .optional()
        .await?
    {
        let at: Timestamp = row.get("turn_at")?;
        if at >= line.paused_until && now < at + TURN_LAPSES_AFTER {
            return Ok(at);
        }
    }
    let at = now.max(line.next_at).max(line.paused_until);
    line.next_at = at + SignedDuration::from_micros(60_000_000 / i64::from(per_minute.get()));
    line.write(&mut tx, service).await?;
    hold(&mut tx, Some(at)).await?;
    tx.commit().await?;
    Ok(at)
}

/// After an e-mail that the server did not hold against us.
pub(super) async fn use_turn(tx: &mut Transaction, service: &Database) -> Result<(), Error> {
    let recovered = "UPDATE server_mail_pace SET setbacks = 0 WHERE app = $1 AND environment = $2 AND setbacks > 0";
    of_service(tx, service, recovered).execute().await?;
    hold(tx, None).await
}

/// Has every merchant wait, twice as long as the last time. Gives how long.
pub(super) async fn pause(
    tx: &mut Transaction,
    service: &Database,
) -> Result<SignedDuration, Error> {
    let (mut line, now) = (Line::lock(tx, service).await?, tx.now());
    // E-mails that were under way together met one setback.
    if line.paused_until <= now {
        line.paused_until = now + (FIRST_PAUSE * (1 << line.setbacks.min(8))).min(LONGEST_PAUSE);
        line.setbacks += 1;
        line.write(tx, service).await?;
    }
    hold(tx, None).await?;
    Ok(line.paused_until.duration_since(now))
}

pub(super) async fn has_setbacks(service: &Database) -> Result<bool, Error> {
    let sql = format!("SELECT setbacks FROM server_mail_pace WHERE {OURS} AND setbacks > 0");
    Ok(service.scoped(sql).optional().await?.is_some())
}

async fn hold(tx: &mut Transaction, turn: Option<Timestamp>) -> Result<(), Error> {
    let sql = format!("UPDATE server_mailings SET turn_at = $3, turn_taken_at = $4 WHERE {OURS}");
    let taken_at = turn.map(|_| tx.now());
    tx.scoped(sql)
        .bind(turn)
        .bind(taken_at)
        .planned_once()
        .execute()
        .await?;
    Ok(())
}

impl Line {
    async fn lock(tx: &mut Transaction, service: &Database) -> Result<Self, Error> {
        let row = of_service(tx, service, LOCK).one().await?;
        let set_back = row.get::<Timestamp>("changed_at")?.duration_since(tx.now());
        let set_back = Some(set_back)
            .filter(|it| *it > SET_BACK)
            .unwrap_or_default();
        Ok(Self {
            next_at: row.get::<Timestamp>("next_at")? - set_back,
            paused_until: row.get::<Timestamp>("paused_until")? - set_back,
            setbacks: row.get("setbacks")?,
        })
    }

    async fn write(&self, tx: &mut Transaction, service: &Database) -> Result<(), Error> {
        let now = tx.now();
        let write = of_service(tx, service, WRITE)
            .bind(self.next_at)
            .bind(self.paused_until);
        write.bind(self.setbacks).bind(now).execute().await?;
        Ok(())
    }
}

fn of_service<'a>(tx: &'a mut Transaction, service: &Database, sql: &'static str) -> Query<'a> {
    let scope = service.scope();
    tx.query(sql)
        .bind(scope.app())
        .bind(scope.environment().as_str())
        .planned_once()
}
