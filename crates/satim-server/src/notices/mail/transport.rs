use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, ensure};
use lettre::transport::smtp::Error;
use lettre::transport::smtp::authentication::Credentials;
use lettre::transport::smtp::client::{Certificate, Tls, TlsParameters};
use lettre::transport::smtp::response::{Category, Severity};
use lettre::{AsyncSmtpTransport, AsyncTransport, Message, Tokio1Executor};
use satim_inbox::Outcome;

use crate::settings::{MailRoute, MailServer, MailTls};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);

pub(super) enum Transport {
    Smtp(AsyncSmtpTransport<Tokio1Executor>),
    Directory(PathBuf),
}

impl Transport {
    pub(super) fn new(route: &MailRoute) -> anyhow::Result<Self> {
        Ok(match route {
            MailRoute::Server(server) => Self::Smtp(smtp(server)?),
            MailRoute::Directory(path) => Self::Directory(path.clone()),
        })
    }

    pub(super) async fn send(&self, id: &str, message: Message) -> Outcome {
        let sent = match self {
            Self::Smtp(server) => server.send(message).await.map(drop).map_err(failure),
            Self::Directory(path) => write(path, id, &message).await.map_err(Outcome::retry),
        };
        sent.err().unwrap_or_else(Outcome::finish)
    }
}

pub(crate) fn smtp(server: &MailServer) -> anyhow::Result<AsyncSmtpTransport<Tokio1Executor>> {
    let mut tls = TlsParameters::builder(server.host.clone());
    if let Some(pem) = &server.ca_pem {
        ensure!(
            pem.contains("BEGIN CERTIFICATE"),
            "mail.ca_file holds no PEM certificate"
        );
        tls = tls
            .add_root_certificate(Certificate::from_pem(pem.as_bytes()).context("mail.ca_file")?);
    }
    let tls = tls
        .build_rustls()
        .context("TLS for the mail server could not be set up")?;
    let tls = match server.tls {
        MailTls::Starttls => Tls::Required(tls),
        MailTls::Implicit => Tls::Wrapper(tls),
    };
    // "Dangerous" only without the `tls` that follows.
    let mut builder = AsyncSmtpTransport::<Tokio1Executor>::builder_dangerous(&server.host)
        .tls(tls)
        .port(server.port)
        .timeout(Some(CONNECT_TIMEOUT));
    if let Some((username, password)) = &server.login {
        builder = builder.credentials(Credentials::new(
            username.expose().into(),
            password.expose().into(),
        ));
    }
    Ok(builder.build())
}

/// A server's words often quote the customer's address, so only its code is kept.
fn failure(error: Error) -> Outcome {
    match error.status() {
        // 55x: this mail will never be taken. A refused login (53x) lasts until it is mended.
        Some(code)
            if code.severity == Severity::PermanentNegativeCompletion
                && code.category == Category::MailSystem =>
        {
            Outcome::give_up(format!("the mail server refused the mail with code {code}"))
        }
        Some(code) => Outcome::retry(format!("the mail server answered with code {code}")),
        None if error.is_response() => Outcome::retry("the mail server's answer could not be read"),
        None => Outcome::retry(format!("the mail server could not be used: {error}")),
    }
}

async fn write(directory: &Path, id: &str, message: &Message) -> std::io::Result<()> {
    let (draft, file) = (
        directory.join(format!("{id}.part")),
        directory.join(format!("{id}.eml")),
    );
    tokio::fs::create_dir_all(directory).await?;
    tokio::fs::write(&draft, message.formatted()).await?;
    tokio::fs::rename(&draft, &file).await?;
    tracing::info!(file = %file.display(), "a mail was written, not sent");
    Ok(())
}
