//! The job that sends a merchant's alerts, for as long as that takes. Each recipient gets them in
//! order, so the end of a trouble never arrives before its beginning.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};
use jiff::{SignedDuration, Timestamp};
use lettre::message::header::{HeaderName, HeaderValue};
use lettre::message::{Mailbox, SinglePart};
use lettre::{Address, Message};
use satim_inbox::{
    Database, Handler, HandlerError, Job, Kind, Outcome, Retries, Transaction, Worker,
};
use sha2::{Digest, Sha256};

use super::letter::Letter;
use crate::notices::mail::{Fault, Miss, Transport};
use crate::service::{Merchant, Service};

const JOB_KIND: &str = "alert_mail";
const FIRST_WAIT: Duration = Duration::from_secs(1);
const LONGEST_WAIT: Duration = Duration::from_secs(60);
/// For an e-mail that the server refuses. A server that is down is waited for with no limit.
const GIVE_UP_AFTER: SignedDuration = SignedDuration::from_hours(72);
/// By then every instance knows the recipients that an e-mail was written for.
const SETTINGS_FOLLOWED_AFTER: SignedDuration = SignedDuration::from_secs(120);
const THEIRS: &str = "FROM server_alert_mails WHERE app = $1 AND environment = $2";

struct Mailer {
    /// None once `[mail]` has been removed.
    post: Option<Post>,
    recipients: Vec<Address>,
}

struct Post {
    from: Mailbox,
    transport: Arc<Transport>,
}

/// Each letter comes with its recipients, and none has two letters.
pub(super) async fn queue(
    tx: &mut Transaction,
    version: i64,
    letters: &[(Letter, Vec<String>)],
) -> satim_inbox::Result<()> {
    let sql = "INSERT INTO server_alert_mails (app, environment, recipient, version, written_at, topics, subject, body)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
    let now = tx.now();
    for (letter, recipients) in letters {
        for to in recipients {
            let insert = tx.scoped(sql).bind(to).bind(version).bind(now);
            let insert = insert.bind(&letter.topics).bind(&letter.subject);
            insert.bind(&letter.body).execute().await?;
        }
    }
    match letters.is_empty() {
        true => Ok(()),
        false => tx.wake(JOB_KIND, "alerts").await,
    }
}

impl Service {
    pub(in crate::service) fn register_alert_mailer(
        &self,
        merchant: &Merchant,
        worker: Worker,
    ) -> anyhow::Result<Worker> {
        let mailer = Mailer {
            post: self.post_of(merchant)?,
            recipients: merchant.settings.alerts.to.clone(),
        };
        let kind = Kind::new(JOB_KIND)?.retries(Retries::forever(FIRST_WAIT, LONGEST_WAIT));
        Ok(worker.register(kind, mailer)?)
    }

    /// Sends at once, with no job. Gives each recipient, with the reason if it got nothing.
    pub(crate) async fn send_test_alert(
        &self,
        merchant: &Merchant,
    ) -> anyhow::Result<Vec<(String, Option<String>)>> {
        let recipients = &merchant.settings.alerts.to;
        ensure!(
            !recipients.is_empty(),
            "nobody gets this merchant's alerts: set alerts.to"
        );
        let post = self.post_of(merchant)?;
        let post = post.context("alerts need a mail server: add [mail] to the settings file")?;
        let (letter, mut results) = (self.write_test_alert(merchant), Vec::new());
        for to in recipients {
            let miss = post.send(to, &letter, self.database.now()).await?;
            results.push((to.to_string(), miss.map(|it| it.reason)));
        }
        Ok(results)
    }

    fn post_of(&self, merchant: &Merchant) -> anyhow::Result<Option<Post>> {
        let from = merchant.settings.mail.as_ref().map(|it| it.from.clone());
        let both = from.zip(self.mail_transport()?);
        Ok(both.map(|(from, transport)| Post { from, transport }))
    }
}

impl Handler for Mailer {
    async fn run(&self, job: Job) -> Result<Outcome, HandlerError> {
        let (database, mut setback) = (job.database(), None);
        let recipients = database.scoped(format!("SELECT DISTINCT recipient {THEIRS}"));
        for row in recipients.all().await? {
            let to: String = row.get("recipient")?;
            setback = self.send_all_to(&to, database).await?.or(setback);
        }
        Ok(setback.map_or(Outcome::finish(), Outcome::retry))
    }
}

impl Mailer {
    /// Gives a reason if some must be tried again.
    async fn send_all_to(&self, to: &str, database: &Database) -> anyhow::Result<Option<String>> {
        let address: Address = to.parse()?;
        let oldest = format!("SELECT * {THEIRS} AND recipient = $3 ORDER BY version LIMIT 1");
        while let Some(row) = database.scoped(oldest.clone()).bind(to).optional().await? {
            let written_at: Timestamp = row.get("written_at")?;
            let age = database.now().duration_since(written_at);
            let letter = Letter {
                topics: row.get("topics")?,
                subject: row.get("subject")?,
                body: row.get("body")?,
            };
            let is_wanted = self.recipients.contains(&address) || age < SETTINGS_FOLLOWED_AFTER;
            if let Some(post) = self.post.as_ref().filter(|_| is_wanted)
                && let Some(Miss { fault, reason }) =
                    post.send(&address, &letter, written_at).await?
            {
                let is_hopeless = match fault {
                    Fault::Address => true,
                    Fault::Mailbox | Fault::Message => age > GIVE_UP_AFTER,
                    Fault::Server | Fault::NoAnswer => false,
                };
                if !is_hopeless {
                    return Ok(Some(reason));
                }
                tracing::error!(to, reason, topics = letter.topics, "an alert was not sent");
            }
            let delete = database.scoped(format!(
                "DELETE {THEIRS} AND recipient = $3 AND version = $4"
            ));
            delete
                .bind(to)
                .bind(row.get::<i64>("version")?)
                .execute()
                .await?;
        }
        Ok(None)
    }
}

impl Post {
    async fn send(
        &self,
        to: &Address,
        letter: &Letter,
        at: Timestamp,
    ) -> anyhow::Result<Option<Miss>> {
        // Every try has the same id, so a mailbox can drop a copy.
        let id = hex::encode(&Sha256::digest(format!("{to} {at} {}", letter.body))[..16]);
        let mut message = Message::builder()
            .from(self.from.clone())
            .to(Mailbox::new(None, to.clone()))
            .subject(letter.subject.replace(char::is_control, " "))
            .message_id(Some(format!("<{id}@{}>", self.from.email.domain())))
            .singlepart(SinglePart::plain(letter.body.clone()))?;
        for (name, value) in [
            ("Auto-Submitted", "auto-generated"),
            ("X-Satim-Alert", &letter.topics),
        ] {
            let name = HeaderName::new_from_ascii_str(name);
            message
                .headers_mut()
                .insert_raw(HeaderValue::new(name, value.into()));
        }
        let sent = async { self.transport.open(to).await?.give(&id, &message).await };
        Ok(sent.await.err())
    }
}
