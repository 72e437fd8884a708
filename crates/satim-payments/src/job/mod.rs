//! A payment's one job. All calls about its orders are made here, so they never overlap.

mod gateway;
mod logins;
mod search;

use std::sync::Arc;

use jiff::Timestamp;
use satim_inbox::{Handler, HandlerError, Job, Outcome};

use self::gateway::Gateway;
pub(crate) use self::gateway::is_denial;
pub(crate) use self::logins::Logins;
use crate::error::ACCOUNT_MISSING;
use crate::model::{Attempt, Operation, Payment, PaymentId};
use crate::rules::schedule::{self, Task};
use crate::rules::{Answer, Observation, journal, pages};
use crate::store::{Lookup, Progress, SEARCH_JOB, Store};

/// A payment that keeps getting hints goes to the back of the queue after this many calls.
const STEPS_A_RUN: usize = 16;

#[derive(Debug)]
pub(crate) struct PaymentJob {
    store: Arc<Store>,
    logins: Arc<Logins>,
    reads_per_second: u32,
}

impl Handler for PaymentJob {
    /// Observes with no transaction open (J6), commits what that means, and goes on while more is due.
    async fn run(&self, job: Job) -> Result<Outcome, HandlerError> {
        let store = &self.store;
        if job.key()? == SEARCH_JOB {
            return Ok(search::run(store, &self.logins, self.reads_per_second, &job).await?);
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
                    Observation::Sent(self.send(&payment, &operation).await)
                }
            };
        }
    }
}

impl PaymentJob {
    pub(crate) fn new(store: Arc<Store>, logins: Arc<Logins>, reads_per_second: u32) -> Self {
        Self {
            store,
            logins,
            reads_per_second,
        }
    }

    /// M4: only the account that made an order is ever asked about it.
    fn gateway_of(&self, attempt: &Attempt) -> Option<&Gateway> {
        self.logins.gateway(self.store.keys.account_of(attempt))
    }

    async fn read(
        &self,
        payment: &Payment,
        attempt: &Attempt,
        now: Timestamp,
    ) -> (Answer, Option<pages::Declined>) {
        let Some(gateway) = self.gateway_of(attempt) else {
            if attempt.failing_since.is_none() {
                tracing::warn!(payment = %payment.id, "an attempt cannot be read, because {ACCOUNT_MISSING}");
            }
            return (Answer::NoLogin, None);
        };
        let answer = gateway.read(payment, attempt, now).await;
        let declined = match &answer {
            Answer::Order(reading) if pages::should_decline(payment, attempt, reading) => {
                gateway.decline(attempt, now).await
            }
            _ => None,
        };
        (answer, declined)
    }

    async fn send(&self, payment: &Payment, operation: &Operation) -> journal::Outcome {
        let attempt = (payment.attempts.iter()).find(|it| it.id == operation.attempt_id);
        match attempt.and_then(|attempt| self.gateway_of(attempt)) {
            Some(gateway) => gateway.send(payment, operation).await,
            None => journal::Outcome::NotSent,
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
                let (answer, declined) = self.read(payment, attempt, began_at).await;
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
