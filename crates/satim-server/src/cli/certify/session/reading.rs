//! Reading an order, with whichever call the terminal has.

use jiff::Timestamp;
use satim::{
    Balance, Currency, Endpoint, Error, ErrorKind, Order, OrderState, Outcome, RefusalCause,
};
use serde::{Deserialize, Serialize};

use super::{Placed, Session, Stop};

#[derive(Clone, Copy)]
pub(crate) enum Via {
    /// As the service reads: the status, or else the acknowledgement.
    AnyCall,
    Acknowledgement,
    /// Never the acknowledgement.
    Status,
}

/// What a reply said of an order, without anything about the card's holder.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Reading {
    pub state: OrderState,
    pub status: Option<i64>,
    pub refusal: Option<RefusalCause>,
    pub resp_code: Option<String>,
    pub action_code: Option<i64>,
    pub amount: Option<Balance>,
    pub refunded: Option<Balance>,
    /// It has the amount, the currency and the number that were registered (P5).
    pub has_our_terms: bool,
    pub is_other_card: bool,
    pub at: Timestamp,
    /// The order came to this state after this time.
    pub since: Timestamp,
}

impl Reading {
    pub(crate) fn of(order: &Order, placed: &Placed, card: Option<&str>) -> Self {
        Self {
            state: order.state(),
            status: order.raw_status(),
            refusal: order.refusal(),
            resp_code: (order.resp_code().filter(|it| it.len() <= 3)).map(str::to_owned),
            action_code: order.action_code(),
            amount: order.amount(),
            refunded: order.refunded(),
            has_our_terms: order.amount() == Some(placed.amount.into())
                && order.currency() == Some(Currency::Dzd)
                && order.order_number() == Some(placed.number.as_str()),
            is_other_card: card
                .zip(card_ending(order))
                .is_some_and(|(card, it)| !card.ends_with(it)),
            at: Timestamp::now(),
            since: placed.at,
        }
    }

    pub(crate) fn is_paid(&self) -> bool {
        self.state == OrderState::Successful
    }

    /// `status 6, respCode 51, actionCode 116`.
    pub(crate) fn codes(&self) -> String {
        self.each_code("status").join(", ")
    }

    pub(crate) fn each_code(&self, status_word: &str) -> Vec<String> {
        let codes = [
            self.status.map(|it| format!("{status_word} {it}")),
            self.resp_code.as_ref().map(|it| format!("respCode {it}")),
            self.action_code.map(|it| format!("actionCode {it}")),
        ];
        codes.into_iter().flatten().collect()
    }
}

/// The last four digits of the card that was typed, if the reply shows them.
pub(super) fn card_ending(order: &Order) -> Option<&str> {
    let card = order.masked_card()?;
    let ending = card.get(card.len().checked_sub(4)?..)?;
    ending
        .bytes()
        .all(|it| it.is_ascii_digit())
        .then_some(ending)
}

impl Session<'_> {
    /// The reply is left with the recorder, since most reads of a wait are not worth keeping.
    pub(crate) async fn look(&mut self, order: &Placed, via: Via) -> Result<Order, Error> {
        let may_use_status = !matches!(via, Via::Acknowledgement);
        if may_use_status && !self.lacks.contains(&Endpoint::Status) {
            self.recorder.forget();
            match self.client.status(&order.id).await {
                // Even "no such order": the other call has the last word on that.
                Err(error) if error.outcome() == Outcome::Refused => {
                    self.keep_reply(order.number.as_str());
                    if error.kind() != ErrorKind::UnknownOrder {
                        self.lacks.insert(Endpoint::Status);
                    }
                }
                read => return read,
            }
        }
        self.recorder.forget();
        match via {
            Via::Status => self.client.status_extended(&order.id).await,
            _ => self.client.acknowledge(&order.id).await,
        }
    }

    /// None while the gateway fails, of which the person is told once.
    pub(crate) async fn read(&mut self, order: &Placed, via: Via) -> Result<Option<Order>, Stop> {
        let read = self.look(order, via).await;
        let was_failing = std::mem::replace(&mut self.is_failing, read.is_err());
        match read {
            Ok(order) => Ok(Some(order)),
            Err(error) if error.kind() == ErrorKind::UnknownOrder => {
                self.keep_reply(order.number.as_str());
                Err(Stop::Lapsed(
                    "The gateway does not know the order any more.",
                ))
            }
            Err(_) if was_failing => Ok(None),
            Err(error) => {
                self.keep_reply(order.number.as_str());
                self.person
                    .notice(&format!("Cannot read the order, and trying again: {error}"))?;
                Ok(None)
            }
        }
    }
}
