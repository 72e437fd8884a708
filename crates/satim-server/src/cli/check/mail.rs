//! The mail server. Nothing is sent.

use std::time::Duration;

use anyhow::Context;

use super::Report;
use crate::settings::{Mail, MailRoute, MailServer};

const PATIENCE: Duration = Duration::from_secs(30);

pub(super) async fn check(mail: Option<&Mail>, report: &mut Report) {
    let advice = "Certification asks for receipts by e-mail: give mail.host and mail.from.";
    match mail.map(|mail| &mail.route) {
        None => report.warn("mail", "there is no mail server", advice),
        Some(MailRoute::Directory(path)) => report.warn(
            "mail",
            format!("mail is written to {}, not sent", path.display()),
            advice,
        ),
        Some(MailRoute::Server(server)) => {
            let name = format!("{}, port {}", server.host, server.port);
            match log_in(server).await {
                Ok(()) => report.pass("mail", format!("{name}, lets us in over TLS")),
                Err(error) => report.fail(
                    "mail",
                    format!("{name}: {error}"),
                    "Check host, port, tls, username and password in [mail]; a private authority needs mail.ca_file.",
                ),
            }
        }
    }
}

async fn log_in(server: &MailServer) -> anyhow::Result<()> {
    let smtp = crate::notices::mail::smtp(server)?;
    let answer = tokio::time::timeout(PATIENCE, smtp.test_connection()).await;
    anyhow::ensure!(
        answer.context("it did not answer in time")??,
        "it closed the connection"
    );
    Ok(())
}
