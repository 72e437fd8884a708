//! Receipts by e-mail (R5). A request only stores a job, so a mail server that is down loses nothing.

mod blame;
mod erasure;
mod handover;
mod job;
pub(crate) mod letters;
mod note;
mod smtp;
mod transport;

use lettre::Address;
use satim_payments::internal::contact;

pub(crate) use erasure::erase_letters;
pub(crate) use handover::{Fault, Miss};
pub(crate) use job::{Mailer, WAITS};
pub(crate) use note::Note;
pub(crate) use smtp::{Failure, Smtp, Stage};
pub(crate) use transport::Transport;

const JOB_KIND: &str = "receipt_mail";

/// One ordinary address, as typed or pasted.
pub(crate) fn parse_address(typed: &str) -> Option<Address> {
    contact::email(typed)?.parse().ok()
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
