//! The e-mails about bills, as rows. None holds an address or a name (B4).

use jiff::Timestamp;
use jiff::civil::Date;
use satim_inbox::{Batch, Database, Row, Transaction};
use satim_payments::internal::{Columns, rows_of};
use satim_payments::{BillId, Error};
use serde::Serialize;
use strum::{Display, EnumString, IntoStaticStr};
use utoipa::ToSchema;

use super::{JOB_KEY, OURS, SENDER_JOB, schedule};

/// The occasion of the bill's own e-mail. A reminder's is its day, so a day never has two.
const THE_BILL: &str = "bill";

/// One that was given up may be asked for again, and one that waits among many may go ahead of them.
const ASK: &str = "
    INSERT INTO server_bill_mails AS mail (app, environment, lane, asked_at, try_at, state, tries, silences,
                                           bill_id, occasion)
    SELECT $1, $2, $3, $4, $4, 'waiting', 0, 0, batch.bill, batch.occasion FROM {batch} WHERE TRUE
    ON CONFLICT (app, environment, bill_id, occasion) DO UPDATE SET
        lane = excluded.lane, asked_at = excluded.asked_at, try_at = excluded.try_at,
        state = 'waiting', tries = 0, ended_at = NULL
    WHERE (mail.state = 'skipped' AND excluded.lane <> 'automatic')
       OR (mail.state IN ('refused', 'failed') AND excluded.lane = 'single')
       OR (mail.state = 'waiting' AND mail.lane = 'bulk' AND excluded.lane = 'single')";
const ENROL: &str = "
    INSERT INTO server_mailings (app, environment, remind_from) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING";

/// What became of an e-mail.
#[derive(
    Clone, Copy, Debug, PartialEq, Serialize, ToSchema, Display, EnumString, IntoStaticStr,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[schema(as = BillMailStatus)]
pub(crate) enum State {
    /// It waits for its turn, or for another try.
    Waiting,
    /// It is being handed to the mail server.
    Sending,
    /// The mail server took it.
    Sent,
    /// The mail server's answer was lost twice. It has probably arrived, and it is not sent again.
    Unknown,
    /// The mail server refused the customer's address.
    Refused,
    /// The mail server refused the e-mail itself, for a day.
    Failed,
    /// It was cancelled, or no longer wanted when its turn came, or the database was restored.
    Skipped,
}

/// Who asked. A lane is served only when those above it have nothing to send.
#[derive(Clone, Copy, Debug, PartialEq, EnumString, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub(super) enum Lane {
    /// A person, for one bill.
    Single,
    /// The schedule or a series. These go only in daytime.
    Automatic,
    /// A person, for many bills.
    Bulk,
}

/// An e-mail about a bill.
#[derive(Clone, Debug, Serialize, ToSchema)]
pub(crate) struct BillMail {
    /// Its bill.
    pub bill_id: BillId,
    /// The day that it is the reminder of, in Algiers. Null for the e-mail of the bill itself.
    #[schema(value_type = Option<String>, format = Date)]
    pub reminder_on: Option<Date>,
    /// What became of it.
    #[serde(rename = "status")]
    pub state: State,
    /// When it was asked for.
    pub created_at: Timestamp,
    /// When it was sent, or given up.
    pub ended_at: Option<Timestamp>,
    #[serde(skip)]
    pub(super) lane: Lane,
    /// Those that failed because of this e-mail, and not because of the server.
    #[serde(skip)]
    pub(super) tries: u32,
    /// How often it was handed over with no answer.
    #[serde(skip)]
    pub(super) silences: u32,
    #[serde(skip)]
    pub(super) try_at: Timestamp,
}

impl BillMail {
    pub(super) fn read(row: &Row) -> Result<Self, Error> {
        Ok(Self {
            bill_id: row.parsed("bill_id")?,
            reminder_on: row.get::<String>("occasion")?.parse().ok(),
            state: row.parsed("state")?,
            created_at: row.get("asked_at")?,
            ended_at: row.get("ended_at")?,
            lane: row.parsed("lane")?,
            tries: row.get("tries")?,
            silences: row.get("silences")?,
            try_at: row.get("try_at")?,
        })
    }

    pub(crate) fn changed_at(&self) -> Timestamp {
        self.ended_at.unwrap_or(self.created_at)
    }

    /// Whether a person who asks for it now changes anything.
    pub(crate) fn can_be_asked_for(&self) -> bool {
        match self.state {
            State::Refused | State::Failed | State::Skipped => true,
            State::Waiting => self.lane == Lane::Bulk,
            State::Sending | State::Sent | State::Unknown => false,
        }
    }

    /// B5: nobody knows whether it left. A copy does less harm than a bill that never came, so it
    /// goes once more, under the same `Message-ID`.
    pub(super) fn note_silence(&mut self) {
        self.silences += 1;
        self.state = match self.silences {
            1 => State::Waiting,
            _ => State::Unknown,
        };
    }

    pub(super) fn is_scheduled_reminder(&self) -> bool {
        self.lane == Lane::Automatic && self.reminder_on.is_some()
    }

    /// The left part of its `Message-ID`, which every try shares.
    pub(super) fn id(&self) -> String {
        satim_inbox::event_id(&[self.bill_id.as_str(), &occasion(self.reminder_on)])
            .replace("evt_", "")
    }

    /// Stores its state and its counts. Gives false if it was no longer `before`.
    pub(super) async fn write(&self, tx: &mut Transaction, before: State) -> Result<bool, Error> {
        let ended_at = (self.state != State::Waiting).then(|| tx.now());
        let update = tx.scoped(format!(
            "UPDATE server_bill_mails SET state = $6, tries = $7, try_at = $8, ended_at = $9, silences = $10
             WHERE {OURS} AND bill_id = $3 AND occasion = $4 AND state || '' = $5"
        ));
        let update = update
            .bind(self.bill_id.as_str())
            .bind(occasion(self.reminder_on));
        let update = update
            .bind(<&str>::from(before))
            .bind(<&str>::from(self.state));
        let update = update.bind(self.tries).bind(self.try_at).bind(ended_at);
        Ok(update.bind(self.silences).planned_once().execute().await? == 1)
    }
}

fn occasion(reminder_on: Option<Date>) -> String {
    reminder_on.map_or(THE_BILL.into(), |it| it.to_string())
}

/// Queues each bill's own e-mail, or its reminder of that day. Gives how many were not there yet.
pub(super) async fn ask(
    tx: &mut Transaction,
    lane: Lane,
    wanted: &[(BillId, Option<Date>)],
) -> Result<u64, Error> {
    if wanted.is_empty() {
        return Ok(0);
    }
    // J9: sorted, so that two requests lock the same rows in the same order.
    let mut rows = Vec::from_iter(
        wanted
            .iter()
            .map(|(bill, day)| (bill.as_str(), occasion(*day))),
    );
    rows.sort();
    let batch = Batch::of(&rows)
        .text("bill", |it| Some(it.0))
        .text("occasion", |it| Some(&it.1));
    let now = tx.now();
    let insert = tx.scoped(ASK).bind(<&str>::from(lane)).bind(now);
    let added = insert.with_batch(batch).execute().await?;
    if added > 0 {
        let today = schedule::day_of(now).to_string();
        if tx.scoped(ENROL).bind(today).execute().await? == 1 {
            tx.wake(super::REMINDERS_JOB, JOB_KEY).await?;
        }
        tx.wake(SENDER_JOB, JOB_KEY).await?;
    }
    Ok(added)
}

/// Oldest first.
pub(super) async fn of_bills(
    database: &Database,
    bills: &[&BillId],
) -> Result<Vec<BillMail>, Error> {
    let source = rows_of(
        database.engine(),
        "server_bill_mails",
        "bill_id",
        "SELECT wanted FROM {batch}",
    );
    let sql = format!("SELECT * FROM {source}");
    let batch = Batch::of(bills).text("wanted", |it| Some(it.as_str()));
    let rows = database.scoped(sql).with_batch(batch).all().await?;
    let mut mails = rows
        .iter()
        .map(BillMail::read)
        .collect::<Result<Vec<_>, _>>()?;
    mails.sort_by_key(|it| it.created_at);
    Ok(mails)
}

/// The one that has waited longest in this lane. Its time may not have come.
pub(super) async fn first_in(database: &Database, lane: Lane) -> Result<Option<BillMail>, Error> {
    let sql = format!(
        "SELECT * FROM server_bill_mails WHERE {OURS} AND state = 'waiting' AND lane = $3
         ORDER BY try_at, bill_id LIMIT 1"
    );
    let first = database.scoped(sql).bind(<&str>::from(lane)).planned_once();
    first
        .optional()
        .await?
        .as_ref()
        .map(BillMail::read)
        .transpose()
}

/// The one that a run had begun to hand over when it died.
pub(super) async fn left_sending(database: &Database) -> Result<Option<BillMail>, Error> {
    let sql = format!("SELECT * FROM server_bill_mails WHERE {OURS} AND state = 'sending' LIMIT 1");
    let row = database.scoped(sql).planned_once().optional().await?;
    row.as_ref().map(BillMail::read).transpose()
}
