//! Waiting for an order to change, by reading it.

use std::time::{Duration, Instant};

use anyhow::anyhow;
use jiff::Timestamp;
use satim::{Order, OrderState};
use satim_simulator::cards;
use serde::{Deserialize, Serialize};

use super::orders::PAGE_LIFE;
use super::reading::card_ending;
use super::{Placed, Reading, Session, Stop, Via};
use crate::cli::certify::person::Task;
use crate::cli::certify::replies::Event;

/// SATIM's page counts down from about this. Later, a closed page may only have timed out.
const SHORTEST_PAGE_LIFE: Duration = Duration::from_mins(10);
const TIMED_OUT: Stop = Stop::Lapsed("The card page has timed out.");

#[derive(Serialize, Deserialize)]
pub(crate) enum Waited {
    Saw(Reading),
    /// The person said that the page takes no card.
    Impossible,
    /// `--patience` ran out.
    Nothing,
}

impl Session<'_> {
    /// Has the person type a card, and acknowledges the result.
    pub(crate) async fn pay(
        &mut self,
        order: &Placed,
        card: &'static str,
    ) -> Result<Reading, Stop> {
        self.ask(order, Task::Pay(card), Via::AnyCall).await?;
        let reading = self.acknowledge(order, card).await?;
        if reading.state == OrderState::Reversed {
            return Err(Stop::Lapsed(
                "The gateway cancelled the payment before it was acknowledged.",
            ));
        }
        Ok(reading)
    }

    /// Acknowledges until a reply shows that it counted (P4).
    pub(crate) async fn acknowledge(
        &mut self,
        order: &Placed,
        card: &str,
    ) -> Result<Reading, Stop> {
        let counted = |it: &Order| !it.is_pending() && (it.call_succeeded() || !it.is_successful());
        let step = format!("acknowledged {} {card}", order.number);
        let waited = self.wait(
            &step,
            order,
            None,
            Some(card),
            Via::Acknowledgement,
            counted,
        );
        match waited.await? {
            Waited::Saw(reading) => Ok(reading),
            _ => {
                self.record().memory.remove(&step);
                Err(anyhow!(
                    "the gateway does not take the acknowledgement of {}",
                    order.id
                )
                .into())
            }
        }
    }

    /// Gives the person a task, and waits for as long as it takes.
    pub(crate) async fn ask(
        &mut self,
        order: &Placed,
        task: Task,
        via: Via,
    ) -> Result<Reading, Stop> {
        let (step, card, is_done): (_, _, fn(&Order) -> bool) = match task {
            Task::Pay(card) | Task::TryToPay(card) => ("card", Some(card), |it| !it.is_pending()),
            Task::Refund | Task::Reverse => ("console", None, |it| !it.is_successful()),
        };
        let step = format!("{step} {}", order.number);
        match self
            .wait(&step, order, Some(task), card, via, is_done)
            .await?
        {
            Waited::Saw(reading) => Ok(reading),
            _ => Err(Stop::Again),
        }
    }

    /// Has the person try a good card on a page that may be closed.
    pub(crate) async fn try_to_pay(
        &mut self,
        order: &Placed,
        card: &'static str,
    ) -> Result<Waited, Stop> {
        let has_money = |it: &Order| it.state().is_terminal();
        let task = Some(Task::TryToPay(card));
        let waited = self
            .wait(
                "second try",
                order,
                task,
                Some(card),
                Via::AnyCall,
                has_money,
            )
            .await?;
        if matches!(waited, Waited::Saw(_)) {
            self.acknowledge(order, card).await?;
        }
        Ok(waited)
    }

    /// Reads until the order is as wanted, for at most `--patience`.
    pub(crate) async fn until(
        &mut self,
        step: &str,
        order: &Placed,
        is_wanted: fn(&Order) -> bool,
    ) -> Result<Option<Reading>, Stop> {
        Ok(
            match self
                .wait(step, order, None, None, Via::AnyCall, is_wanted)
                .await?
            {
                Waited::Saw(reading) => Some(reading),
                _ => None,
            },
        )
    }

    /// The task is given only after a read has shown that it is still to do.
    async fn wait(
        &mut self,
        step: &str,
        order: &Placed,
        task: Option<Task>,
        card: Option<&str>,
        via: Via,
        is_done: fn(&Order) -> bool,
    ) -> Result<Waited, Stop> {
        if let Some(waited) = self.recall(step)? {
            return Ok(waited);
        }
        let (number, patience) = (order.number.as_str(), self.options.patience.0);
        let may_be_closed = matches!(task, Some(Task::TryToPay(_)));
        let (started, mut since) = (Instant::now(), order.at);
        let (mut to_give, mut said_no) = (task, false);
        loop {
            let asked_at = Timestamp::now();
            if let Some(read) = self.read(order, via).await? {
                let is_timed_out = read.is_expired() && card.is_some();
                if is_timed_out || is_done(&read) {
                    for event in what_happened(task, via, &read) {
                        self.note(number, event);
                    }
                    self.keep_reply(number);
                    if is_timed_out {
                        return Err(TIMED_OUT);
                    }
                    let reading = Reading {
                        since,
                        ..Reading::of(&read, order, card)
                    };
                    return self.remember(step, Waited::Saw(reading));
                }
                since = asked_at;
                let is_stale = match task {
                    Some(Task::TryToPay(_)) => order.age() > SHORTEST_PAGE_LIFE,
                    Some(Task::Pay(_)) => order.age() > PAGE_LIFE + SHORTEST_PAGE_LIFE / 2,
                    _ => false,
                };
                if is_stale {
                    return Err(TIMED_OUT);
                }
                if said_no {
                    self.note(number, Event::PageClosed);
                    return self.remember(step, Waited::Impossible);
                }
                if let Some(task) = to_give.take() {
                    self.person.ask(task, order, patience)?;
                }
            }
            if (task.is_none() || may_be_closed) && !said_no && started.elapsed() > patience {
                return self.remember(step, Waited::Nothing);
            }
            said_no |= self.person.pause(self.pace).await? && may_be_closed && to_give.is_none();
        }
    }
}

/// What a replay must do to the simulator's order before it repeats this read.
fn what_happened(task: Option<Task>, via: Via, order: &Order) -> Vec<Event> {
    let deadline = order
        .is_reversed()
        .then_some(Event::Waited { seconds: None });
    match task {
        None if matches!(via, Via::Acknowledgement) => Vec::from_iter(deadline),
        None => Vec::new(),
        Some(_) if order.is_expired() => vec![Event::TimedOut],
        Some(_) if order.is_cancelled() => vec![Event::Cancelled],
        Some(Task::Pay(card) | Task::TryToPay(card)) => {
            // A person's slip is no difference between the gateway and the simulator.
            let mut known = cards::ALL.iter().map(|it| it.number);
            let typed = card_ending(order).and_then(|end| known.find(|it| it.ends_with(end)));
            [Event::card(typed.unwrap_or(card))]
                .into_iter()
                .chain(deadline)
                .collect()
        }
        Some(Task::Refund | Task::Reverse) => {
            Vec::from_iter(Event::in_console(order.state(), order.refunded()))
        }
    }
}
