//! The talk with the mail server. It goes step by step, because the step that fails says whose
//! fault it is.

use std::time::Duration;

use anyhow::{Context, ensure};
use lettre::Address;
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::{Credentials, DEFAULT_MECHANISMS};
use lettre::transport::smtp::client::{AsyncSmtpConnection, Certificate, TlsParameters};
use lettre::transport::smtp::commands::{Data, Mail, Rcpt};
use lettre::transport::smtp::extension::{ClientId, MailParameter};
use url::Url;

use crate::settings::{MailServer, MailTls};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);

pub(crate) struct Smtp {
    host: String,
    port: u16,
    mode: MailTls,
    tls: TlsParameters,
    login: Option<Credentials>,
    hello: ClientId,
    from: Address,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Stage {
    /// The connection, the greeting, TLS and the login.
    Opening,
    Sender,
    Recipient,
    Message,
}

pub(crate) struct Failure {
    pub stage: Stage,
    /// The server's words in it may quote the recipient's address.
    pub error: Error,
}

fn at(stage: Stage) -> impl Fn(Error) -> Failure {
    move |error| Failure { stage, error }
}

impl Smtp {
    pub(crate) fn new(
        server: &MailServer,
        from: &Address,
        public_url: &str,
    ) -> anyhow::Result<Self> {
        let mut tls = TlsParameters::builder(server.host.clone());
        if let Some(pem) = &server.ca_pem {
            ensure!(
                pem.contains("BEGIN CERTIFICATE"),
                "mail.ca_file holds no PEM certificate"
            );
            let authority = Certificate::from_pem(pem.as_bytes()).context("mail.ca_file")?;
            tls = tls.add_root_certificate(authority);
        }
        let login = server.login.as_ref().map(|(username, password)| {
            Credentials::new(username.expose().into(), password.expose().into())
        });
        Ok(Self {
            host: server.host.clone(),
            port: server.port,
            mode: server.tls,
            tls: tls
                .build_rustls()
                .context("TLS for the mail server could not be set up")?,
            login,
            hello: ClientId::Domain(hello_name(&Url::parse(public_url)?, from).into()),
            from: from.clone(),
        })
    }

    pub(super) async fn send(&self, to: &Address, message: &[u8]) -> Result<(), Failure> {
        let mut connection = self.await_message(to).await?;
        let sent = connection.message(message).await;
        connection.abort().await;
        sent.map(drop).map_err(at(Stage::Message))
    }

    /// The server now waits for the message. If the connection is dropped, it delivers nothing.
    pub(super) async fn await_message(&self, to: &Address) -> Result<AsyncSmtpConnection, Failure> {
        let mut connection = self.address_to(to).await?;
        connection.command(Data).await.map_err(at(Stage::Message))?;
        Ok(connection)
    }

    /// Goes as far as sending does, with a mail to ourselves, and leaves before its first line.
    pub(crate) async fn rehearse(&self) -> Result<(), Failure> {
        self.address_to(&self.from).await?.abort().await;
        Ok(())
    }

    async fn address_to(&self, to: &Address) -> Result<AsyncSmtpConnection, Failure> {
        let mut connection = self.open().await.map_err(at(Stage::Opening))?;
        let needs_utf8 = !self.from.to_string().is_ascii();
        let options = Vec::from_iter(needs_utf8.then_some(MailParameter::SmtpUtfEight));
        let sender = connection.command(Mail::new(Some(self.from.clone()), options));
        sender.await.map_err(at(Stage::Sender))?;
        let recipient = connection.command(Rcpt::new(to.clone(), Vec::new()));
        recipient.await.map_err(at(Stage::Recipient))?;
        Ok(connection)
    }

    async fn open(&self) -> Result<AsyncSmtpConnection, Error> {
        let is_implicit = matches!(self.mode, MailTls::Implicit);
        let mut connection = AsyncSmtpConnection::connect_tokio1(
            (&*self.host, self.port),
            Some(CONNECT_TIMEOUT),
            &self.hello,
            is_implicit.then(|| self.tls.clone()),
            None,
        )
        .await?;
        if !is_implicit {
            connection.starttls(self.tls.clone(), &self.hello).await?;
        }
        if let Some(login) = &self.login {
            connection.auth(DEFAULT_MECHANISMS, login).await?;
        }
        Ok(connection)
    }
}

/// Relays refuse a greeting from `localhost` or from a bare address.
fn hello_name<'a>(public_url: &'a Url, from: &'a Address) -> &'a str {
    let is_full = |name: &&str| name.contains('.') && !name.ends_with(".localhost");
    public_url.domain().filter(is_full).unwrap_or(from.domain())
}

#[cfg(test)]
mod tests {
    #[test]
    fn we_greet_with_our_public_name_or_else_the_senders_domain() {
        let from = "recus@example.dz".parse().unwrap();
        for (public_url, name) in [
            ("https://pay.example.dz/shop", "pay.example.dz"),
            ("http://127.0.0.1:8080", "example.dz"),
            ("http://[::1]", "example.dz"),
            ("http://localhost", "example.dz"),
            ("http://pay.localhost", "example.dz"),
        ] {
            assert_eq!(super::hello_name(&public_url.parse().unwrap(), &from), name);
        }
    }
}
