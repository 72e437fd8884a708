//! The job that e-mails an invitation, or a link that resets a password.
//!
//! The home merchant's staff can read a job's payload, so it holds only an id. The token is made as
//! the mail is written, and is never stored.

use std::sync::Arc;

use jiff::SignedDuration;
use lettre::message::Mailbox;
use satim_inbox::{Handler, HandlerError, Job, Outcome, Worker};
use serde::{Deserialize, Serialize};

use super::links::{Link, Purpose, new_id};
use super::requests::Kind;
use super::{Invitation, Person};
use crate::notices::mail::{Note, Transport};
use crate::notices::receipt::local_time;
use crate::service::merchants::Record;
use crate::service::{Commons, Service};
use crate::text::i18n::Translator;

pub(super) const JOB_KIND: &str = "operator_mail";
const RESET_LIFETIME: SignedDuration = SignedDuration::from_hours(1);

#[derive(Serialize, Deserialize)]
pub(super) struct Payload {
    pub request: String,
}

/// It holds no [`Service`], which holds the worker.
struct LinkMailer {
    commons: Arc<Commons>,
    from: Mailbox,
    transport: Arc<Transport>,
}

impl Service {
    pub(in crate::service) fn register_link_mailer(
        &self,
        worker: Worker,
    ) -> anyhow::Result<Worker> {
        let Some((mail, transport)) = self.settings.mail.as_ref().zip(self.mail_transport()?)
        else {
            return Ok(worker);
        };
        let mailer = LinkMailer {
            commons: Arc::clone(&self.commons),
            from: mail.from.clone(),
            transport,
        };
        Ok(worker.register(Note::kind(JOB_KIND)?, mailer)?)
    }
}

impl Handler for LinkMailer {
    async fn run(&self, job: Job) -> Result<Outcome, HandlerError> {
        let Payload { request: id } = job.payload()?;
        let sql = "SELECT kind, email, language FROM server_link_requests
                   WHERE app = $1 AND environment = $2 AND id = $3 AND language IS NOT NULL";
        let Some(request) = job.database().scoped(sql).bind(&id).optional().await? else {
            return Ok(Outcome::finish());
        };
        let (to, language): (String, String) = (request.get("email")?, request.get("language")?);
        let t = self.commons.texts.of(language.parse()?);
        let text = match request.get::<String>("kind")?.parse()? {
            Kind::Invitation => self.invitation(&id, t).await?,
            Kind::Forgotten | Kind::PrintedReset => self.reset(&to, t).await?,
        };
        if let Some((subject, body)) = text {
            let note = Note {
                from: &self.from,
                to: &to,
                subject,
                body,
            };
            if let Some(reason) = note.send(&self.transport, &job).await? {
                return Ok(Outcome::retry(reason));
            }
        }
        // So a replay sends nothing.
        let sql = "UPDATE server_link_requests SET language = NULL WHERE app = $1 AND environment = $2 AND id = $3";
        let mut tx = job.database().begin().await?;
        tx.scoped(sql).bind(&id).execute().await?;
        Ok(job.complete(tx, Outcome::finish()).await?)
    }
}

impl LinkMailer {
    /// The subject and the body. None if the invitation has ended meanwhile.
    async fn invitation(
        &self,
        id: &str,
        t: Translator<'_>,
    ) -> anyhow::Result<Option<(String, String)>> {
        let (commons, database) = (&self.commons, &self.commons.database);
        let sql =
            "SELECT * FROM server_operator_links WHERE app = $1 AND environment = $2 AND id = $3";
        let Some(row) = database.scoped(sql).bind(id).optional().await? else {
            return Ok(None);
        };
        let Some(link) = commons
            .if_it_works(&mut database.into(), Link::of(&row)?)
            .await?
        else {
            return Ok(None);
        };
        let url = commons.mint_for_mail(&link).await?;
        let Some(invitation) = Invitation::of(link) else {
            return Ok(None);
        };
        let role = t.get(&format!("console-role-{}", invitation.role));
        let offer = match &invitation.merchant {
            Some(name) => {
                let title = self.title_of(name).await?;
                t.with(
                    "console-join-merchant",
                    &[("merchant", &title), ("role", &role)],
                )
            }
            None => t.get("console-join-service"),
        };
        let time = local_time(invitation.expires_at);
        let how = t.with("console-mail-invitation-how", &[("time", &time)]);
        // The link has a line of its own, with none of the marks that Arabic puts around a variable.
        let body = format!(
            "{offer}\n\n{how}\n\n{url}\n\n{}\n",
            t.get("console-mail-invitation-ignore")
        );
        Ok(Some((t.get("console-mail-invitation-subject"), body)))
    }

    async fn title_of(&self, merchant: &str) -> anyhow::Result<String> {
        if merchant == self.commons.name() {
            return Ok(self.commons.settings.shop.name.clone());
        }
        let record = Record::read((&self.commons.database.for_app(merchant)?).into()).await?;
        Ok(record.map_or(merchant.into(), |it| it.title))
    }

    /// One link for each account of the address. All their roles were meant for whoever reads its mail.
    async fn reset(
        &self,
        email: &str,
        t: Translator<'_>,
    ) -> anyhow::Result<Option<(String, String)>> {
        let accounts = self.commons.stored("AND o.email = $3", &[email]).await?;
        let mut body = t.get("console-mail-reset-how");
        for account in &accounts {
            if let Some(created_at) = account.created_at.filter(|_| accounts.len() > 1) {
                let time = local_time(created_at);
                body += &format!(
                    "\n\n{}",
                    t.with("console-mail-reset-account", &[("time", &time)])
                );
            }
            body += &format!("\n\n{}", self.reset_link(account).await?);
        }
        body += &format!("\n\n{}\n", t.get("console-mail-reset-ignore"));
        Ok((!accounts.is_empty()).then(|| (t.get("console-mail-reset-subject"), body)))
    }

    async fn reset_link(&self, account: &Person) -> anyhow::Result<String> {
        let link = Link {
            id: new_id(),
            email: account.name.clone(),
            purpose: Purpose::Reset {
                operator: account.id.clone(),
            },
            made_by: None,
            expires_at: self.commons.database.now() + RESET_LIFETIME,
        };
        let mut tx = self.commons.database.begin().await?;
        let printed = self.commons.add_link(&mut tx, &link).await?;
        tx.commit().await?;
        Ok(printed.url)
    }
}
