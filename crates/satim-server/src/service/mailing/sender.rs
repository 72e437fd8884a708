//! The job that sends a merchant's e-mails about bills, one in each run (B5).
//!
//! An e-mail is marked "sending" once the server waits for its text, in a commit that fails if the
//! job has been taken over. So the only e-mail that can go twice is one whose answer was lost,
//! between that commit and the next.

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use lettre::{Address, Message};
use satim_billing::{Bill, Billing};
use satim_inbox::{Database, Handler, HandlerError, Job, Outcome, Priority};
use satim_payments::ErrorKind;

use super::mails::{self, BillMail, Lane, State};
use super::schedule::{in_daytime, step_due};
use super::{OURS, is_active, pace, recipient};
use crate::notices::bill::BillLetter;
use crate::notices::mail::{Fault, Miss, Transport, WAITS};
use crate::service::preferences::Preferences;
use crate::settings::Mail;
use crate::text::i18n::Texts;

/// The worker looks at its timers too seldom for a shorter wait.
const LONGEST_SLEEP: SignedDuration = SignedDuration::from_secs(1);
const DURING_RECOVERY: SignedDuration = SignedDuration::from_secs(30);

pub(super) struct Sender {
    /// The service's view of the database, which holds the pace.
    pub line: Database,
    pub billing: Billing,
    pub texts: Texts,
    pub post: Option<(Mail, Arc<Transport>)>,
}

impl Handler for Sender {
    async fn run(&self, job: Job) -> Result<Outcome, HandlerError> {
        Ok(self.send_next(&job).await?)
    }
}

impl Sender {
    async fn send_next(&self, job: &Job) -> anyhow::Result<Outcome> {
        let database = job.database();
        if let Some(mut mail) = mails::left_sending(database).await? {
            tracing::warn!(bill = %mail.bill_id, "satim stopped while it was sending a bill's e-mail");
            mail.note_silence();
            return store(job, &mail, State::Sending).await;
        }
        let Some((mut mail, at)) = next(database).await? else {
            return Ok(Outcome::finish());
        };
        if !is_active(database.into()).await? {
            return Ok(Outcome::finish());
        }
        if at > database.now() {
            return Ok(until(at));
        }
        // V4: an order that a restore lost may have paid the bill.
        if self.billing.payments().recovery().await?.is_some() {
            return Ok(until(database.now() + DURING_RECOVERY));
        }
        let (Some((settings, transport)), Some((bill, name, to))) =
            (&self.post, self.still_wanted(&mail).await?)
        else {
            mail.state = State::Skipped;
            return store(job, &mail, State::Waiting).await;
        };
        let turn = pace::turn(&self.line, database, settings.per_minute).await?;
        match turn.duration_since(database.now()) {
            wait if wait > LONGEST_SLEEP => return Ok(until(turn)),
            wait => tokio::time::sleep(wait.try_into().unwrap_or_default()).await,
        }
        let (is_reminder, today) = (mail.reminder_on.is_some(), self.billing.today());
        let letter = BillLetter::new(&self.texts, &bill, name.as_deref(), is_reminder, today);
        let message = letter.message(&settings.from, &to, &mail.id())?;
        self.hand_over(job, transport, mail, &bill, &to, &message)
            .await
    }

    /// The bill as it is now, with its customer's name and address.
    async fn still_wanted(
        &self,
        mail: &BillMail,
    ) -> anyhow::Result<Option<(Bill, Option<String>, Address)>> {
        let found = async {
            let bill = self.billing.bill(&mail.bill_id).await?;
            let (name, to) = recipient(&self.billing, &bill).await?;
            Ok::<_, satim_payments::Error>((bill, name, to))
        };
        let (bill, name, to) = match found.await {
            Err(error) if matches!(error.kind(), ErrorKind::Conflict | ErrorKind::NotFound) => {
                return Ok(None);
            }
            found => found?,
        };
        if mail.is_scheduled_reminder() {
            let database = self.billing.payments().database();
            let steps = Preferences::read(database.into()).await?.remind_days;
            let earlier = mails::of_bills(database, &[&bill.id]).await?;
            if bill
                .due_on
                .and_then(|it| step_due(it, &steps, &earlier, database.now()))
                != mail.reminder_on
            {
                return Ok(None);
            }
        }
        Ok(Some((bill, name, to)))
    }

    async fn hand_over(
        &self,
        job: &Job,
        transport: &Transport,
        mut mail: BillMail,
        bill: &Bill,
        to: &Address,
        message: &Message,
    ) -> anyhow::Result<Outcome> {
        let handover = match transport.open(to).await {
            Ok(handover) => handover,
            Err(miss) => return self.record(job, mail, Some(miss)).await,
        };
        let mut tx = job.database().begin().await?;
        // The server may have been slow, and the bill paid, corrected or erased meanwhile.
        let same = tx.scoped(format!(
            "SELECT id FROM billing_bills WHERE {OURS} AND id = $3 AND version = $4 AND customer_id IS NOT NULL"
        ));
        let same = same
            .bind(bill.id.as_str())
            .bind(bill.version)
            .planned_once();
        mail.state = State::Sending;
        if same.optional().await?.is_none()
            || !is_active((&mut tx).into()).await?
            || !mail.write(&mut tx, State::Waiting).await?
        {
            return Ok(until(tx.now()));
        }
        job.checkpoint(tx).await?;
        let miss = handover.give(&mail.id(), message).await.err();
        self.record(job, mail, miss).await
    }

    async fn record(
        &self,
        job: &Job,
        mut mail: BillMail,
        miss: Option<Miss>,
    ) -> anyhow::Result<Outcome> {
        let mut tx = job.database().begin().await?;
        let (before, now, fault) = (mail.state, tx.now(), miss.as_ref().map(|it| it.fault));
        let wait = WAITS
            .get(mail.tries as usize)
            .copied()
            .map(Duration::from_secs);
        mail.try_at = now;
        match (fault, wait) {
            (None, _) => mail.state = State::Sent,
            (Some(Fault::NoAnswer), _) => mail.note_silence(),
            // It costs no try. It goes to the back, in case the server minds only this e-mail.
            (Some(Fault::Server), _) => mail.state = State::Waiting,
            (Some(Fault::Mailbox | Fault::Message), Some(wait)) => {
                (mail.state, mail.tries, mail.try_at) =
                    (State::Waiting, mail.tries + 1, now + wait);
            }
            (Some(Fault::Message), None) => mail.state = State::Failed,
            (Some(Fault::Address | Fault::Mailbox), _) => mail.state = State::Refused,
        }
        mail.write(&mut tx, before).await?;
        if let Some(Miss { reason, .. }) = &miss {
            tracing::warn!(bill = %mail.bill_id, status = %mail.state, reason, "a bill's e-mail met a setback");
        }
        let outcome = match miss.filter(|it| !matches!(it.fault, Fault::Address | Fault::Mailbox)) {
            Some(miss) => Outcome::retry_after(
                miss.reason,
                pace::pause(&mut tx, &self.line).await?.unsigned_abs(),
            ),
            None => {
                pace::use_turn(&mut tx, &self.line).await?;
                until(now)
            }
        };
        Ok(job.complete(tx, outcome).await?)
    }
}

/// The e-mail to send now, or else the first whose time will come, with that time.
async fn next(database: &Database) -> anyhow::Result<Option<(BillMail, Timestamp)>> {
    let (now, mut firsts) = (database.now(), Vec::new());
    for lane in [Lane::Single, Lane::Automatic, Lane::Bulk] {
        if let Some(mail) = mails::first_in(database, lane).await? {
            // Only a wait that a refusal began is kept, so a clock that is set back delays no other.
            let at = if mail.tries > 0 {
                mail.try_at.max(now)
            } else {
                now
            };
            firsts.push((
                mail,
                if lane == Lane::Automatic {
                    in_daytime(at)
                } else {
                    at
                },
            ));
        }
    }
    Ok(firsts.into_iter().min_by_key(|(_, at)| *at))
}

/// For what is decided without a word to the mail server.
async fn store(job: &Job, mail: &BillMail, before: State) -> anyhow::Result<Outcome> {
    let mut tx = job.database().begin().await?;
    mail.write(&mut tx, before).await?;
    Ok(job.complete(tx, until(job.database().now())).await?)
}

fn until(time: Timestamp) -> Outcome {
    Outcome::snooze(time, Priority::Normal)
}
