//! Receipts by e-mail (R5). A request only stores a job, so a mail server that is down loses nothing.

mod job;
mod transport;

use lettre::Address;
use satim_inbox::Database;
use satim_payments::PaymentId;
use serde::{Deserialize, Serialize};

pub(crate) use job::Mailer;
pub(crate) use transport::smtp;

/// Keeps a receipt's page from being used to flood someone with mail.
pub(crate) const MAX_MAILS_PER_PAYMENT: u32 = 5;

const JOB_KIND: &str = "receipt_mail";

/// The job's payload.
#[derive(Serialize, Deserialize)]
struct Letter {
    payment: String,
    to: String,
    /// The left part of the `Message-ID`, chosen here so that every try has the same.
    id: String,
}

pub(crate) enum Request {
    Queued,
    OverLimit,
}

pub(crate) async fn request_receipt(
    database: &Database,
    payment: &PaymentId,
    to: &Address,
) -> satim_inbox::Result<Request> {
    let mut tx = database.begin().await?;
    let counted = tx
        .scoped(
            "INSERT INTO server_receipt_mails AS mails (app, environment, payment_id, requested)
             VALUES ($1, $2, $3, 1)
             ON CONFLICT (app, environment, payment_id)
             DO UPDATE SET requested = mails.requested + 1 WHERE mails.requested < $4",
        )
        .bind(payment.to_string())
        .bind(MAX_MAILS_PER_PAYMENT)
        .execute()
        .await?;
    if counted == 0 {
        return Ok(Request::OverLimit);
    }
    let letter = Letter {
        payment: payment.to_string(),
        to: to.to_string(),
        id: hex::encode(rand::random::<[u8; 16]>()),
    };
    tx.enqueue(JOB_KIND, &letter).await?;
    tx.commit().await?;
    Ok(Request::Queued)
}

/// One ordinary address, as typed or pasted.
///
/// The standard also allows quoted names, bare hosts and IP addresses. No customer has those, and
/// they would let a stranger aim mail at machines behind the shop's mail server.
pub(crate) fn parse_address(typed: &str) -> Option<Address> {
    let is_padding = |c: char| {
        c.is_whitespace()
            || matches!(
                c,
                '\u{200e}' | '\u{200f}' | '\u{61c}' | '\u{202a}'..='\u{202c}'
            )
    };
    let text = typed.trim_matches(is_padding);
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "@.+-_'".contains(c);
    let address: Address = text.parse().ok().filter(|_| text.chars().all(is_plain))?;
    let (_, top_level) = address.domain().rsplit_once('.')?;
    top_level
        .starts_with(|c: char| c.is_ascii_alphabetic())
        .then_some(address)
}

#[cfg(test)]
mod tests {
    use super::parse_address;

    #[test]
    fn an_address_is_read_as_people_paste_it() {
        let address = parse_address(" \u{200f}o'client+recu@example.dz\u{a0}\n").unwrap();
        assert_eq!(address.to_string(), "o'client+recu@example.dz");
    }

    #[test]
    fn anything_but_one_ordinary_address_is_refused() {
        for typed in [
            "",
            "client",
            "client@localhost",
            "client@192.0.2.1",
            "client@[192.0.2.1]",
            "a@example.dz, b@example.dz",
            "a@example.dz\r\nBcc: b@example.dz",
            "\"a b\"@example.dz",
            "a%b.example@example.dz",
            &format!("{}@example.dz", "a".repeat(300)),
        ] {
            assert!(parse_address(typed).is_none(), "{typed}");
        }
    }
}
