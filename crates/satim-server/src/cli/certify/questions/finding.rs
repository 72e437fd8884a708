//! A question, its answer, and what follows from it.

use std::fmt;

use satim::Error;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cli::certify::session::describe;
use crate::cli::layout::printable;

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Question {
    Status,
    StatusByNumber,
    ExternalRequestId,
    MixedTypes,
    ExtendedTotals,
    Centimes,
    RefusedPayable,
    Decline,
    DeclinedPayable,
    ExpectedDepositedAmount,
    Callbacks,
    CallbacksSigned,
    CallbacksPosted,
    CallbacksRepeated,
    CallbacksReordered,
    Deadline,
    EarlyAcknowledgement,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Answer {
    Yes,
    No,
    Unknown,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Finding {
    pub question: Question,
    pub answer: Answer,
    /// What was seen, or why nothing was.
    pub reason: String,
    /// What a yes or a no leaves out, for a script.
    pub value: Value,
    /// A line for `[gateway]`.
    pub setting: Option<String>,
    pub advice: Option<String>,
    /// The next run looks again.
    #[serde(skip)]
    pub is_provisional: bool,
}

impl Question {
    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::Status => "May the terminal read an order without acknowledging it?",
            Self::StatusByNumber => "Does the extended status find an order by its number?",
            Self::ExternalRequestId => "Does a repeated externalRequestId give the same order?",
            Self::MixedTypes => "Do replies mix numbers and strings for codes and amounts?",
            Self::ExtendedTotals => "Does the extended status give the totals of an order?",
            Self::Centimes => "Does the terminal take centimes?",
            Self::RefusedPayable => "Can an order still be paid after a refused card?",
            Self::Decline => "Does decline.do end an unpaid order?",
            Self::DeclinedPayable => "Can an order still be paid after decline.do?",
            Self::ExpectedDepositedAmount => "Does a wrong expectedDepositedAmount stop a refund?",
            Self::Callbacks => "Does the gateway send callbacks?",
            Self::CallbacksSigned => "Are callbacks signed?",
            Self::CallbacksPosted => "Are callbacks POST requests?",
            Self::CallbacksRepeated => "Did a callback come more than once?",
            Self::CallbacksReordered => "Did callbacks come in the wrong order?",
            Self::Deadline => "Is a payment cancelled if it is not acknowledged?",
            Self::EarlyAcknowledgement => "Does an acknowledgement before the payment count?",
        }
    }

    pub(super) fn answered(self, is_yes: bool, reason: impl Into<String>) -> Finding {
        let setting = match self {
            Self::Centimes => Some(format!("allow_centimes = {is_yes}")),
            Self::ExpectedDepositedAmount => {
                Some(format!("send_expected_deposited_amount = {is_yes}"))
            }
            _ => None,
        };
        Finding {
            answer: if is_yes { Answer::Yes } else { Answer::No },
            setting,
            advice: self.advice(is_yes).map(str::to_owned),
            ..self.unknown(reason)
        }
    }

    pub(super) fn unknown(self, reason: impl Into<String>) -> Finding {
        Finding {
            question: self,
            answer: Answer::Unknown,
            reason: reason.into(),
            value: Value::Null,
            setting: None,
            advice: None,
            is_provisional: false,
        }
    }

    /// After an error that says neither yes nor no.
    pub(super) fn unclear(self, error: &Error) -> Finding {
        self.unknown(format!(
            "The call failed ({}). The next run tries again.",
            describe(error)
        ))
        .provisional()
    }

    /// What satim does about it, where there is no setting or the setting needs a word.
    fn advice(self, is_yes: bool) -> Option<&'static str> {
        Some(match (self, is_yes) {
            (Self::Status, true) => {
                "satim reads with this call, and acknowledges when it sees money."
            }
            (Self::Status, false) => "satim reads with the acknowledgement instead.",
            (Self::StatusByNumber, true) => {
                "After a restore, satim finds the lost orders by itself."
            }
            (Self::StatusByNumber, false) => {
                "After a restore, you must find the lost orders in SATIM's console, and use `satim payments adopt`."
            }
            (Self::ExternalRequestId, _) => "satim does not rely on it.",
            (Self::Centimes, true) => return None,
            (Self::Centimes, false) => {
                "satim refuses such amounts, so your shop must round its totals."
            }
            (Self::RefusedPayable | Self::DeclinedPayable, _) => {
                "satim reads every order until its page has timed out, so it misses no payment."
            }
            (Self::Decline, true) => {
                "satim uses it to close the card pages that nobody should pay on."
            }
            (Self::Decline, false) => {
                "An old card page stays open until it times out. A second payment on it goes to a review."
            }
            (Self::ExpectedDepositedAmount, true) => return None,
            (Self::ExpectedDepositedAmount, false) => "satim still never sends a refund twice.",
            (Self::Callbacks, true) => "They only let satim learn of a payment sooner.",
            (Self::Callbacks, false) => "satim needs none: it reads each open order on a timer.",
            (Self::CallbacksSigned | Self::Deadline, _) => return None,
            (Self::CallbacksRepeated | Self::CallbacksReordered, _) => {
                "A callback only makes satim read the order."
            }
            (Self::EarlyAcknowledgement, _) => "satim always acknowledges after the payment.",
            (Self::MixedTypes | Self::ExtendedTotals | Self::CallbacksPosted, _) => {
                "satim reads both forms."
            }
        })
    }
}

impl Finding {
    pub(super) fn with_value(self, value: impl Into<Value>) -> Self {
        Self {
            value: value.into(),
            ..self
        }
    }

    pub(super) fn provisional(self) -> Self {
        Self {
            is_provisional: true,
            ..self
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "  {:?}. {}", self.answer, printable(&self.reason))?;
        match &self.advice {
            Some(advice) => write!(f, "\n  {}", printable(advice)),
            None => Ok(()),
        }
    }
}
