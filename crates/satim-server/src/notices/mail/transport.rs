//! Where a finished e-mail goes: to the mail server, or into a folder.

use std::path::{Path, PathBuf};

use lettre::{Address, Message};

use super::smtp::{Failure, Smtp, Stage};
use crate::settings::{Mail, MailRoute};

pub(crate) enum Transport {
    Smtp(Box<Smtp>),
    Directory(PathBuf),
}

/// Why an e-mail did not leave.
pub(super) struct Setback {
    /// Safe to store and to log.
    pub reason: String,
    pub is_the_recipients: bool,
    pub is_permanent: bool,
}

impl Transport {
    pub(crate) fn new(settings: &Mail, public_url: &str) -> anyhow::Result<Self> {
        Ok(match &settings.route {
            MailRoute::Server(server) => {
                Self::Smtp(Smtp::new(server, &settings.from.email, public_url)?.into())
            }
            MailRoute::Directory(path) => Self::Directory(path.clone()),
        })
    }

    pub(super) async fn send(
        &self,
        id: &str,
        to: &Address,
        message: Message,
    ) -> Result<(), Setback> {
        match self {
            Self::Smtp(server) => Ok(server.send(to, &message.formatted()).await?),
            Self::Directory(path) => write(path, id, &message).await.map_err(|error| Setback {
                reason: error.to_string(),
                is_the_recipients: false,
                is_permanent: false,
            }),
        }
    }
}

impl From<Failure> for Setback {
    /// A server's words often quote the customer's address, so only its code is kept.
    fn from(failure: Failure) -> Self {
        let Failure { stage, error } = &failure;
        let question = match stage {
            Stage::Opening => "our greeting or our login",
            Stage::Sender => "the sender's address, mail.from,",
            Stage::Recipient => "the recipient's address",
            Stage::Message => "the e-mail",
        };
        let reason = match error.status() {
            Some(code) => format!("the mail server refused {question} with code {code}"),
            None if error.is_response() => "the mail server's answer could not be read".into(),
            None => format!("the mail server could not be used: {error}"),
        };
        Self {
            reason,
            is_the_recipients: failure.is_the_recipients(),
            is_permanent: error.is_permanent(),
        }
    }
}

pub(super) async fn write(directory: &Path, id: &str, message: &Message) -> std::io::Result<()> {
    let (draft, file) = (
        directory.join(format!("{id}.part")),
        directory.join(format!("{id}.eml")),
    );
    crate::settings::owner::create_folder(directory)?;
    tokio::fs::write(&draft, message.formatted()).await?;
    tokio::fs::rename(&draft, &file).await?;
    tracing::info!(file = %file.display(), "a mail was written, not sent");
    Ok(())
}
