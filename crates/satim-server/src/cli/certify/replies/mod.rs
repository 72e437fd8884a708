//! The file of replies: each step of a run, with nothing secret or personal in it.

mod comparison;
mod differences;
mod recorder;
mod redaction;
mod replay;

use std::collections::BTreeMap;

use satim::{Balance, OrderState};
use satim_simulator::cards;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(super) use self::comparison::compare;
pub(super) use self::recorder::Recorder;
use super::progress::Progress;
use super::questions::{self, Finding};

const FORMAT: &str = "satim-certify-replies-1";

#[derive(Serialize, Deserialize)]
struct Replies {
    format: String,
    version: String,
    test_platform: bool,
    answers: Vec<Finding>,
    steps: Vec<Step>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Step {
    pub trial: String,
    /// Its number, which is random.
    pub order: String,
    pub event: Event,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Event {
    Call {
        endpoint: String,
        request: BTreeMap<String, String>,
        http_status: u16,
        body: Body,
    },
    /// The person typed the test card that has this place in the list, from 0.
    Card {
        index: usize,
    },
    /// The person said that the page took no card.
    PageClosed,
    Cancelled,
    TimedOut,
    /// Not by a call whose reply we have. Without an amount, all of it.
    Refunded {
        centimes: Option<u64>,
    },
    Reversed,
    /// A payment went without an acknowledgement for this long, or else until its deadline.
    Waited {
        seconds: Option<u64>,
    },
    Callbacks {
        received: Vec<Value>,
    },
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Body {
    Json(Value),
    /// Nothing tells what in it is personal, so none of it is kept.
    NotJson {
        bytes: usize,
        is_markup: bool,
    },
}

impl Event {
    pub(super) fn card(number: &str) -> Self {
        let index = cards::ALL.iter().position(|it| it.number == number);
        Self::Card {
            index: index.unwrap_or_default(),
        }
    }

    /// What somebody must have done to a paid order for it to be in this state.
    pub(super) fn in_console(state: OrderState, refunded: Option<Balance>) -> Option<Self> {
        match state {
            OrderState::Refunded => Some(Self::Refunded {
                centimes: refunded.map(Balance::centimes),
            }),
            OrderState::Reversed => Some(Self::Reversed),
            _ => None,
        }
    }
}

pub(super) fn file(progress: &Progress) -> serde_json::Result<Vec<u8>> {
    serde_json::to_vec_pretty(&Replies {
        format: FORMAT.to_owned(),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        test_platform: progress.is_test_platform(),
        answers: questions::findings(progress),
        steps: progress.steps.clone(),
    })
}
