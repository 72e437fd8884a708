//! A payment's one job. All calls about its orders are made here, so they never overlap.

mod gateway;
mod search;

use std::sync::Arc;

use satim::Client;
use satim_inbox::{Handler, HandlerError, Job, Outcome};

use self::gateway::Gateway;
pub(crate) use self::gateway::is_denial;
use crate::model::{Payment, PaymentId};
use crate::rules::schedule::{self, Task};
use crate::rules::{Answer, Observation, journal, pages};
use crate::store::{Lookup, Progress, SEARCH_JOB, Store};

/// A payment that keeps getting hints goes to the back of the queue after this many calls.
const STEPS_A_RUN: usize = 16;

#[derive(Debug)]
pub(crate) struct PaymentJob {
    store: Arc<Store>,
    gateway: Gateway,
    reads_per_second: u32,
}

impl Handler for PaymentJob {
    /// Observes with no transaction open (J6), commits what that means, and goes on while more is due.
    async fn run(&self, job: Job) -> Result<Outcome, HandlerError> {
        let store = &self.store;
        if job.key()? == SEARCH_JOB {
            return Ok(
                search::run(store, &self.gateway.client, self.reads_per_second, &job).await?,
            );
        }
        let id: PaymentId = job.key()?.parse()?;
        let mut observation = self.look(&store.require(Lookup::Id(&id)).await?).await;
        let mut steps = 0;
        loop {
            steps += 1;
            observation = match store
                .observe(&job, &id, observation, steps < STEPS_A_RUN)
                .await?
            {
                Progress::Done(outcome) => return Ok(outcome),
                Progress::More(payment) => self.look(&payment).await,
                // P8: past its lease, another worker may already have judged this operation.
                Progress::Send(_, _) if !job.holds_lease() => {
                    Observation::Sent(journal::Outcome::NotSent)
                }
                Progress::Send(payment, operation) => {
                    Observation::Sent(self.gateway.send(&payment, &operation).await)
                }
            };
        }
    }
}

impl PaymentJob {
    pub(crate) fn new(
        store: Arc<Store>,
        client: &Client,
        reads_per_second: u32,
        sends_expected_balance: bool,
    ) -> Self {
        Self {
            store,
            gateway: Gateway::new(client, sends_expected_balance),
            reads_per_second,
        }
    }

    async fn look(&self, payment: &Payment) -> Observation {
        let began_at = self.store.database.now();
        match schedule::next_task(payment, began_at) {
            None => Observation::Time,
            Some(Task::GiveUpOnSending) => Observation::Sent(journal::Outcome::Unknown(
                "the worker stopped while sending it".into(),
            )),
            Some(Task::Read(position)) => {
                let attempt = &payment.attempts[position];
                let answer = self.gateway.read(payment, attempt, began_at).await;
                let declined = match &answer {
                    Answer::Order(reading) if pages::should_decline(payment, attempt, reading) => {
                        self.gateway.decline(attempt, began_at).await
                    }
                    _ => None,
                };
                Observation::Read {
                    attempt: position,
                    began_at,
                    hints: attempt.watch.hints,
                    answer,
                    declined,
                }
            }
        }
    }
}
