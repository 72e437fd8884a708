//! Whose fault a refusal is. Only the recipient's may end a job without an alert.

use std::error::Error as _;

use super::smtp::{Failure, Stage};

/// Many servers keep their answer about us until they have heard the recipient.
const WORDS_ABOUT_US: [&str; 10] = [
    "relay",
    "rcpthosts",
    "client host",
    "blocked",
    "listed",
    "sender",
    "auth",
    "helo",
    "ehlo",
    "quota exceeded",
];

impl Failure {
    pub(crate) fn is_the_recipients(&self) -> bool {
        let words = self.error.source().map(ToString::to_string);
        let answer = self.error.status().zip(words);
        answer.is_some_and(|(code, words)| blames_the_recipient(self.stage, code.into(), &words))
    }
}

fn blames_the_recipient(stage: Stage, code: u16, words: &str) -> bool {
    let is_about_us = || {
        let words = words.split_whitespace().filter(|it| !it.contains('@'));
        let words = words.collect::<Vec<_>>().join(" ").to_lowercase();
        WORDS_ABOUT_US.iter().any(|it| words.contains(it))
    };
    match (stage, enhanced_status(words)) {
        (Stage::Opening | Stage::Sender, _) => false,
        // The address is unknown or malformed, or has moved. Or its mailbox is closed.
        (_, Some((1, 1..=4 | 6 | 10) | (2, 1))) => true,
        (Stage::Message, _) | (_, Some((1, 7 | 8) | (3 | 5 | 7, _))) => false,
        (Stage::Recipient, status) => {
            let is_about_a_mailbox = matches!(status, Some((1 | 2, _)));
            (is_about_a_mailbox || matches!(code, 501 | 550..=553)) && !is_about_us()
        }
    }
}

/// The subject and the detail of a code of RFC 3463: `5.1.1` first, or `(#5.1.1)` last, as in qmail.
fn enhanced_status(words: &str) -> Option<(u16, u16)> {
    let code = match words.rsplit_once("(#") {
        Some((_, last)) => last.split(')').next()?,
        None => words.split_whitespace().next()?,
    };
    let (_class, rest) = code.split_once('.')?;
    let (subject, detail) = rest.split_once('.')?;
    subject.parse().ok().zip(detail.parse().ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn blames(stage: Stage, answer: &str) -> bool {
        let (code, words) = answer.split_once(' ').unwrap();
        blames_the_recipient(stage, code.parse().unwrap(), words)
    }

    #[test]
    fn a_bad_address_is_the_recipients_fault() {
        for answer in [
            "550 5.1.1 <a@example.dz>: User unknown in relay recipient table",
            "450 4.1.2 <a@example.con>: Recipient address rejected: Domain not found",
            "552 5.2.2 The mailbox is full",
            "550 5.4.1 Recipient address rejected: Access denied",
            "550 Unrouteable address",
            "550 <author@example.dz> is unknown",
        ] {
            assert!(blames(Stage::Recipient, answer), "{answer}");
            assert!(!blames(Stage::Sender, answer), "{answer}");
        }
        assert!(blames(Stage::Message, "550 5.1.1 No such user"));
    }

    #[test]
    fn a_refusal_of_us_is_ours_even_when_it_answers_the_recipient() {
        for answer in [
            "554 5.7.1 <a@example.dz>: Relay access denied",
            "550 5.1.0 <recus@example.dz>: Sender address rejected: User unknown",
            "550 5.1.8 Access denied",
            "553 sorry, that domain is not allowed here (#5.7.1)",
            "550 Client host blocked",
            "550 relay not permitted",
            "550 Sender verify failed",
            "530 5.7.0 Authentication required",
            "550 5.4.5 Daily sending quota exceeded",
            "421 Too many connections",
        ] {
            assert!(!blames(Stage::Recipient, answer), "{answer}");
        }
        assert!(!blames(Stage::Message, "550 This looks like spam"));
    }
}
