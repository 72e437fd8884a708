//! Sending in two steps, for an e-mail that should not go twice. Between them the caller records
//! that it is leaving, and after them only one write and one answer remain.

use std::path::Path;
use std::time::Duration;

use lettre::transport::smtp::client::AsyncSmtpConnection;
use lettre::{Address, Message};
use tokio::time::timeout;

use super::smtp::{Failure, Stage};
use super::transport::{Setback, Transport, write};

const OPENING_TIMEOUT: Duration = Duration::from_secs(60);
/// Longer, because giving up now leaves the outcome unknown.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(180);

/// All is ready, and nothing has left. Dropping it sends nothing.
pub(crate) enum Handover<'a> {
    Smtp(Box<AsyncSmtpConnection>),
    Directory(&'a Path),
}

/// Why an e-mail is not known to have left.
pub(crate) struct Miss {
    pub fault: Fault,
    /// Safe to store and to log.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fault {
    /// The address is refused for good.
    Address,
    /// The address is refused for now.
    Mailbox,
    /// This e-mail is refused, and the next may be too.
    Message,
    /// The server is down, is busy, or refuses us.
    Server,
    /// The server may have taken it.
    NoAnswer,
}

impl Transport {
    pub(crate) async fn open(&self, to: &Address) -> Result<Handover<'_>, Miss> {
        match self {
            Self::Smtp(server) => match timeout(OPENING_TIMEOUT, server.await_message(to)).await {
                Ok(connection) => Ok(Handover::Smtp(connection?.into())),
                Err(_) => Err(Miss::silence(Fault::Server)),
            },
            Self::Directory(path) => Ok(Handover::Directory(path)),
        }
    }
}

impl Handover<'_> {
    pub(crate) async fn give(self, id: &str, message: &Message) -> Result<(), Miss> {
        let mut connection = match self {
            Self::Smtp(connection) => connection,
            Self::Directory(path) => {
                return write(path, id, message).await.map_err(|error| Miss {
                    fault: Fault::Server,
                    reason: error.to_string(),
                });
            }
        };
        let answer = timeout(ANSWER_TIMEOUT, connection.message(&message.formatted())).await;
        // The outcome is recorded without waiting for the goodbye.
        tokio::spawn(async move { timeout(OPENING_TIMEOUT, connection.abort()).await });
        match answer {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) if error.status().is_some() => {
                let stage = Stage::Message;
                Err(Failure { stage, error }.into())
            }
            _ => Err(Miss::silence(Fault::NoAnswer)),
        }
    }
}

impl Miss {
    fn silence(fault: Fault) -> Self {
        let reason = "the mail server did not answer".into();
        Self { fault, reason }
    }
}

impl From<Failure> for Miss {
    fn from(failure: Failure) -> Self {
        let (stage, setback) = (failure.stage, Setback::from(failure));
        let fault = match (setback.is_the_recipients, setback.is_permanent) {
            (true, true) => Fault::Address,
            (true, false) => Fault::Mailbox,
            (false, true) if stage == Stage::Message => Fault::Message,
            (false, _) => Fault::Server,
        };
        let reason = setback.reason;
        Self { fault, reason }
    }
}
