use strum::{Display, VariantArray, VariantNames};

use super::Order;
use crate::text::stable_names;

/// Where an order stands. Every reply gives exactly one state (A6).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum OrderState {
    /// Not paid yet: just registered, or in the middle of paying (status 0, 5 or 7).
    Pending,
    /// The money is held, and waits for a capture (status 1).
    PreAuthorized,
    /// Paid (status 2). A hold may have been captured for less: see [`Order::remaining`].
    Successful,
    /// Voided, by the merchant or for want of an acknowledgement (status 3).
    Reversed,
    /// Refunded, in whole or in part (status 4). See [`Order::remaining`].
    Refunded,
    /// Part of a hold is captured, and more may follow (status 8).
    PartiallyCaptured,
    /// The card was refused. The customer may still pay the same order with another.
    Rejected,
    /// The payment page ran out of time.
    Expired,
    /// The customer gave up on the payment page.
    Cancelled,
    /// None of the above: the reply has no status, or one whose meaning is not known.
    Failed,
}

stable_names!(OrderState, "state");

impl OrderState {
    /// Whether no payment can follow on this order: it is paid, refunded or reversed.
    pub const fn is_terminal(self) -> bool {
        matches!(self, Self::Successful | Self::Refunded | Self::Reversed)
    }
}

macro_rules! predicates {
    ($($name:ident => $state:ident),+ $(,)?) => {
        impl Order {
            $(
                #[doc = concat!("Whether the state is [`OrderState::", stringify!($state), "`].")]
                pub fn $name(&self) -> bool {
                    self.state() == OrderState::$state
                }
            )+
        }
    };
}

predicates! {
    is_pending => Pending,
    is_pre_authorized => PreAuthorized,
    is_successful => Successful,
    is_reversed => Reversed,
    is_refunded => Refunded,
    is_partially_captured => PartiallyCaptured,
    is_rejected => Rejected,
    is_expired => Expired,
    is_cancelled => Cancelled,
    is_failed => Failed,
}

/// `00` loses a zero when the gateway writes it as a number.
pub(super) fn is_approval(resp_code: &str) -> bool {
    matches!(resp_code, "0" | "00")
}

/// The parts of a reply that decide its state.
pub(super) struct Evidence<'a> {
    pub(super) status: Option<i64>,
    pub(super) action_code: Option<i64>,
    pub(super) resp_code: Option<&'a str>,
    pub(super) has_error_signal: bool,
    pub(super) texts: [Option<String>; 2],
}

impl Evidence<'_> {
    pub(super) fn state(&self) -> OrderState {
        match self.status {
            Some(0 | 5 | 7) => OrderState::Pending,
            Some(1) => OrderState::PreAuthorized,
            Some(2) => OrderState::Successful,
            Some(3) => OrderState::Reversed,
            Some(4) => OrderState::Refunded,
            Some(8) => OrderState::PartiallyCaptured,
            Some(-1) => OrderState::Rejected,
            Some(9..=11) => OrderState::Failed,
            // Status 6 stands for all three ways of not paying.
            Some(6) if self.timed_out() => OrderState::Expired,
            Some(6) if self.cancelled() => OrderState::Cancelled,
            Some(6) => OrderState::Rejected,
            _ if self.timed_out() => OrderState::Expired,
            _ if self.has_error_signal && self.cancelled() => OrderState::Cancelled,
            _ if self.has_error_signal && self.declined() => OrderState::Rejected,
            _ => OrderState::Failed,
        }
    }

    fn timed_out(&self) -> bool {
        self.action_code == Some(-2007)
    }

    fn cancelled(&self) -> bool {
        matches!(self.action_code, Some(10 | 342_034)) || self.says("payment is cancelled")
    }

    fn declined(&self) -> bool {
        matches!(self.action_code, Some(2003 | 111))
            || self.resp_code.is_some_and(|code| !is_approval(code))
            || self.says("payment is declined")
    }

    /// The last resort, since it only works on a reply in English.
    fn says(&self, phrase: &str) -> bool {
        self.texts
            .iter()
            .flatten()
            .any(|text| text.to_lowercase().contains(phrase))
    }
}
