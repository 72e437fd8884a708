//! An e-mail of plain text, sent by a job.

use lettre::Message;
use lettre::message::{Mailbox, SinglePart};
use satim_inbox::{Job, Kind};

use super::Transport;
use super::job::{ends_without_an_alert, kind_named};

pub(crate) struct Note<'a> {
    pub from: &'a Mailbox,
    pub to: &'a str,
    pub subject: String,
    pub body: String,
}

impl Note<'_> {
    /// A kind of job that is tried as often as a receipt's.
    pub(crate) fn kind(name: &str) -> satim_inbox::Result<Kind> {
        kind_named(name)
    }

    /// Gives a reason if the job must try again.
    pub(crate) async fn send(self, by: &Transport, job: &Job) -> anyhow::Result<Option<String>> {
        // Each try may have another text, so a mailbox must not take it for a copy.
        let id = hex::encode(rand::random::<[u8; 16]>());
        let message = Message::builder()
            .from(self.from.clone())
            .to(Mailbox::new(None, self.to.parse()?))
            .subject(self.subject.replace(char::is_control, " "))
            .message_id(Some(format!("<{id}@{}>", self.from.email.domain())))
            .singlepart(SinglePart::plain(self.body))?;
        Ok(match by.send(&id, &self.to.parse()?, message).await {
            Ok(()) => None,
            Err(setback) if ends_without_an_alert(&setback, job.tries()) => {
                tracing::warn!(job = %job.id(), reason = setback.reason, "an e-mail was not sent");
                None
            }
            Err(setback) => Some(setback.reason),
        })
    }
}
