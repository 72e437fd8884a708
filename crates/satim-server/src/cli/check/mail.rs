//! The mail server. Nothing is sent.

use std::time::Duration;

use tokio::time::timeout;

use super::Report;
use crate::notices::mail::{Failure, Smtp, Stage};
use crate::settings::{Mail, MailRoute, MailServer};

const PATIENCE: Duration = Duration::from_secs(30);

pub(super) async fn check(mail: Option<&Mail>, public_url: &str, report: &mut Report) {
    let advice = "Certification asks for receipts by e-mail: give mail.host and mail.from.";
    let Some(Mail { from, route, .. }) = mail else {
        return report.warn("mail", "there is no mail server", advice);
    };
    match route {
        MailRoute::Directory(path) => report.warn(
            "mail",
            format!("mail is written to {}, not sent", path.display()),
            advice,
        ),
        MailRoute::Server(server) => check_server(server, &from.email, public_url, report).await,
    }
}

async fn check_server(
    server: &MailServer,
    from: &lettre::Address,
    public_url: &str,
    report: &mut Report,
) {
    let name = format!("{}, port {}", server.host, server.port);
    let advice = "Check host, port, tls, username and password in [mail]; a private authority needs mail.ca_file.";
    let smtp = match Smtp::new(server, from, public_url) {
        Ok(smtp) => smtp,
        Err(error) => return report.fail("mail", format!("{name}: {error}"), advice),
    };
    match timeout(PATIENCE, smtp.rehearse()).await {
        Err(_) => report.fail("mail", format!("{name}: it did not answer in time"), advice),
        Ok(Err(Failure {
            stage: Stage::Opening,
            error,
        })) => report.fail("mail", format!("{name}: {error}"), advice),
        Ok(Err(failure)) if !failure.is_the_recipients() => report.fail(
            "mail",
            format!("{name}, refuses mail from {from}: {}", failure.error),
            "Set mail.from to an address that this server lets mail.username send from.",
        ),
        // A sender's address need not have a mailbox, so this is no failure.
        Ok(Err(failure)) => report.warn(
            "mail",
            format!("{name}, refuses mail to {from}: {}", failure.error),
            "This is harmless if that address has no mailbox. E-mail yourself a receipt, to be sure that the server takes other addresses.",
        ),
        Ok(Ok(())) => report.pass(
            "mail",
            format!("{name}, lets us in over TLS, and takes mail from {from}"),
        ),
    }
}
