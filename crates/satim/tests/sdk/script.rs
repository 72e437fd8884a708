//! A transport that plays a script, for exact replies and for tests on a paused clock.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use satim::{Client, ClientBuilder, Request, Response, Transport, TransportError};
use tokio::time::{Instant, sleep};

use crate::bench::builder;

/// An answer, and how long it takes.
#[derive(Clone)]
pub(crate) struct Step(Duration, Result<Response, TransportError>);

impl Step {
    pub(crate) fn after(self, seconds: u64) -> Self {
        Self(Duration::from_secs(seconds), self.1)
    }
}

pub(crate) fn http(status: u16, body: impl ToString) -> Step {
    Step(Duration::ZERO, Ok(Response::new(status, body.to_string())))
}

pub(crate) fn fail(error: TransportError) -> Step {
    Step(Duration::ZERO, Err(error))
}

/// A reply that every endpoint takes for a yes, about an order at this status.
pub(crate) fn yes(status: i64) -> Step {
    let page = "https://test.satim.dz/pay";
    http(
        200,
        serde_json::json!({"errorCode": 0, "OrderStatus": status, "orderId": "abc", "formUrl": page}),
    )
}

#[derive(Clone)]
pub(crate) struct Sent {
    pub(crate) at: Instant,
    pub(crate) url: String,
    pub(crate) form: HashMap<String, String>,
}

/// Gives its steps in turn, and the last one for ever.
#[derive(Clone)]
pub(crate) struct Script(Arc<Mutex<(VecDeque<Step>, Vec<Sent>)>>);

impl Script {
    pub(crate) fn new(steps: impl IntoIterator<Item = Step>) -> Self {
        Self(Arc::new(Mutex::new((
            steps.into_iter().collect(),
            Vec::new(),
        ))))
    }

    pub(crate) fn play(&self, steps: impl IntoIterator<Item = Step>) {
        self.lock().0 = steps.into_iter().collect();
    }

    pub(crate) fn builder(&self) -> ClientBuilder {
        builder().transport(self.clone())
    }

    pub(crate) fn sent(&self) -> Vec<Sent> {
        self.lock().1.clone()
    }

    fn lock(&self) -> MutexGuard<'_, (VecDeque<Step>, Vec<Sent>)> {
        self.0.lock().expect("no panic")
    }

    fn next(&self, request: &Request) -> Step {
        let (steps, sent) = &mut *self.lock();
        let form = form_urlencoded::parse(request.body().as_bytes())
            .into_owned()
            .collect();
        sent.push(Sent {
            at: Instant::now(),
            url: request.url().to_owned(),
            form,
        });
        let step = if steps.len() > 1 {
            steps.pop_front()
        } else {
            steps.front().cloned()
        };
        step.expect("a step")
    }
}

impl Transport for Script {
    async fn send(&self, request: &Request) -> Result<Response, TransportError> {
        let Step(delay, answer) = self.next(request);
        if !delay.is_zero() {
            sleep(delay).await;
        }
        answer
    }
}

/// A script, and a client of it with the default settings.
pub(crate) fn scripted(steps: impl IntoIterator<Item = Step>) -> (Script, Client) {
    let script = Script::new(steps);
    let client = script.builder().build().expect("a client");
    (script, client)
}
