//! SATIM's public test cards. Their dates are never compared with a clock.

use super::outcome::Outcome;

/// The 3-D Secure password of every card.
pub const PASSWORD: &str = "123456";

/// Accepted.
pub const ACCEPTED: &str = "6280581110007215";
/// Accepted; a credit card.
pub const ACCEPTED_CREDIT: &str = "6280580610061011";
/// Refused with `respCode` 37.
pub const TEMPORARILY_BLOCKED: &str = "6280581110006712";
/// Refused with `respCode` 41.
pub const LOST: &str = "6280581110006316";
/// Refused with `respCode` 43.
pub const STOLEN: &str = "6280581110006415";
/// Refused with `respCode` AD.
pub const WRONG_EXPIRY: &str = "6280581110006613";
/// Refused with `respCode` 62.
pub const UNKNOWN_TO_ISSUER: &str = "6280581110003927";
/// Refused with `respCode` 61.
pub const OVER_CARD_LIMIT: &str = "6280580610061219";
/// Refused with `respCode` 51.
pub const INSUFFICIENT_FUNDS: &str = "6280580610061110";
/// Refused with `respCode` AB.
pub const WRONG_CVV: &str = "6280581110006514";
/// Refused at 3-D Secure with `actionCode` 2003, whatever the password.
pub const WRONG_PASSWORDS: &str = "6280580610061318";
/// Refused before 3-D Secure with `actionCode` 2003.
pub const BLOCKED_ONLINE: &str = "6280581110007017";
/// Refused with `respCode` AE.
pub const NOT_ACTIVATED: &str = "6280581110007116";
/// Refused before 3-D Secure with `actionCode` -20010.
pub const OVER_TERMINAL_CEILING: &str = "6280581110007314";
/// Refused with `respCode` 33.
pub const EXPIRED: &str = "6280580610056615";

/// Every test card.
pub const ALL: &[Card] = &[
    card(ACCEPTED, "01/2027", "373", Outcome::Approved),
    card(ACCEPTED_CREDIT, "01/2027", "992", Outcome::Approved),
    card(
        TEMPORARILY_BLOCKED,
        "01/2027",
        "897",
        Outcome::TemporarilyBlocked,
    ),
    card(LOST, "01/2027", "657", Outcome::Lost),
    card(STOLEN, "01/2027", "958", Outcome::Stolen),
    card(WRONG_EXPIRY, "08/2027", "411", Outcome::WrongExpiry),
    card(
        UNKNOWN_TO_ISSUER,
        "01/2025",
        "834",
        Outcome::UnknownToIssuer,
    ),
    card(OVER_CARD_LIMIT, "01/2027", "049", Outcome::OverCardLimit),
    card(
        INSUFFICIENT_FUNDS,
        "01/2027",
        "260",
        Outcome::InsufficientFunds,
    ),
    card(WRONG_CVV, "01/2027", "205", Outcome::WrongCvv),
    card(WRONG_PASSWORDS, "01/2027", "930", Outcome::WrongPasswords),
    card(BLOCKED_ONLINE, "01/2027", "632", Outcome::BlockedOnline),
    card(NOT_ACTIVATED, "01/2027", "040", Outcome::NotActivated),
    card(
        OVER_TERMINAL_CEILING,
        "01/2027",
        "821",
        Outcome::OverTerminalCeiling,
    ),
    card(EXPIRED, "12/2022", "428", Outcome::CardExpired),
];

/// What is printed on a test card.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Card {
    /// Sixteen digits.
    pub number: &'static str,
    /// Month and year, such as `01/2027`.
    pub expiry: &'static str,
    /// Three digits.
    pub cvv: &'static str,
    pub(crate) outcome: Outcome,
}

const fn card(
    number: &'static str,
    expiry: &'static str,
    cvv: &'static str,
    outcome: Outcome,
) -> Card {
    Card {
        number,
        expiry,
        cvv,
        outcome,
    }
}

impl Card {
    pub(crate) fn find(typed: &str) -> Option<Self> {
        let number = plain(typed);
        ALL.iter().find(|card| card.number == number).copied()
    }

    /// The card as the issuer judges it, given what was typed with it. A blank is taken as right.
    pub(crate) fn typed_with(self, expiry: &str, cvv: &str) -> Self {
        let outcome = match self.outcome {
            Outcome::Approved if !self.expires(&plain(expiry)) => Outcome::WrongExpiry,
            Outcome::Approved if !["", self.cvv].contains(&plain(cvv).as_str()) => {
                Outcome::WrongCvv
            }
            outcome => outcome,
        };
        Self { outcome, ..self }
    }

    /// People write January 2027 as 01/2027, 01/27, 1/27 or 0127.
    fn expires(self, typed: &str) -> bool {
        let (month, year) = (&self.expiry[..2], &self.expiry[3..]);
        let typed_month = typed.strip_suffix(year).or(typed.strip_suffix(&year[2..]));
        typed.is_empty() || typed_month.is_some_and(|typed| format!("{typed:0>2}") == month)
    }

    pub(crate) fn masked(self) -> String {
        format!("{}**{}", &self.number[..6], &self.number[12..])
    }

    /// The expiry as replies give it: `202701`.
    pub(crate) fn expiration(self) -> String {
        format!("{}{}", &self.expiry[3..], &self.expiry[..2])
    }
}

/// Drops the spaces and separators that people type, and reads an Arabic keyboard's digits.
pub(crate) fn plain(typed: &str) -> String {
    typed
        .chars()
        .filter(|c| c.is_alphanumeric())
        .filter_map(|c| match c {
            '٠'..='٩' => char::from_digit(u32::from(c) - u32::from('٠'), 10),
            _ => Some(c),
        })
        .collect()
}
