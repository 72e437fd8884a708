//! Where a call is recorded and meets its fault.

use std::time::Duration;

use axum::http::StatusCode;
use tokio::sync::oneshot;

use super::reply::Reply;
use super::{Request, reading};
use crate::bank::Gateway;
use crate::bank::clock::later;
use crate::bank::money::Refusal;
use crate::bank::timers::Timer;
use crate::{Call, Fault};

pub(crate) enum Answer {
    Now(Reply),
    OnRelease(oneshot::Receiver<Reply>),
    Never,
}

/// A held call. The gateway owns it, not the connection, so that it outlives a killed caller.
pub(crate) struct Held {
    pub(crate) call: usize,
    stage: Stage,
    caller: oneshot::Sender<Reply>,
}

enum Stage {
    Unapplied(Request),
    Applied(Reply),
}

impl Gateway {
    pub(crate) fn receive(&mut self, request: Request) -> Answer {
        let fault = self.faults.take(request.login(), request.endpoint);
        let call = self.record(&request, fault);
        Answer::Now(match fault {
            None => self.apply(call, &request),
            Some(Fault::Http(status)) => Reply::Page(
                StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR),
            ),
            Some(Fault::Html) => Reply::Page(StatusCode::OK),
            Some(Fault::Empty) => Reply::Empty,
            Some(Fault::Oversized) => Reply::Oversized,
            Some(Fault::ErrorCode(code)) => self.error(call, code),
            Some(Fault::ApplyThenError(code)) => {
                self.apply(call, &request);
                self.error(call, code)
            }
            Some(Fault::ErrorThenApply(code, delay)) => {
                self.apply_late(call, request, delay);
                self.error(call, code)
            }
            Some(Fault::ErrorWithOrder(code)) => {
                let error = self.error(call, code);
                match self.named_order(&request) {
                    Some(key) => error
                        .beside(reading::status(&self.ledger[key]))
                        .written(self.switches.numbers),
                    None => error,
                }
            }
            Some(Fault::LoseReply) => {
                self.apply(call, &request);
                Reply::Broken
            }
            Some(Fault::ApplyLate(delay)) => {
                self.apply_late(call, request, delay);
                Reply::Broken
            }
            Some(Fault::Hang) => return Answer::Never,
            Some(Fault::HoldBefore) => return self.hold(call, Stage::Unapplied(request)),
            Some(Fault::HoldAfter) => {
                let reply = self.apply(call, &request);
                return self.hold(call, Stage::Applied(reply));
            }
        })
    }

    fn error(&mut self, call: usize, code: u32) -> Reply {
        let call = &mut self.ledger.calls[call];
        call.error_code = Some(code);
        Reply::error(call.endpoint, Refusal(code, "Simulated error")).written(self.switches.numbers)
    }

    fn apply_late(&mut self, call: usize, request: Request, delay: Duration) {
        let request = Box::new(request);
        self.schedule(later(self.now, delay), Timer::ApplyLate { call, request });
    }

    pub(crate) fn release(&mut self) -> usize {
        let held = self.take_held();
        let count = held.len();
        for Held {
            call,
            stage,
            caller,
        } in held
        {
            let reply = match stage {
                Stage::Unapplied(request) => self.apply(call, &request),
                Stage::Applied(reply) => reply,
            };
            // The caller may be gone, which is what holds are for.
            let _ = caller.send(reply);
        }
        count
    }

    /// Dropping a held call breaks its connection.
    pub(crate) fn take_held(&mut self) -> Vec<Held> {
        for held in &self.held {
            self.ledger.calls[held.call].held = false;
        }
        std::mem::take(&mut self.held)
    }

    fn hold(&mut self, call: usize, stage: Stage) -> Answer {
        let (caller, reply) = oneshot::channel();
        self.ledger.calls[call].held = true;
        self.held.push(Held {
            call,
            stage,
            caller,
        });
        Answer::OnRelease(reply)
    }

    fn record(&mut self, request: &Request, fault: Option<Fault>) -> usize {
        let call = self.ledger.calls.len();
        self.ledger.calls.push(Call {
            endpoint: request.endpoint,
            at: self.now,
            order_id: None,
            amount: request
                .form
                .get("amount")
                .and_then(|amount| amount.parse().ok()),
            applied: false,
            error_code: None,
            fault,
            held: false,
            fields: request.form.encode_without_password(),
        });
        if let Some(key) = self.named_order(request) {
            self.ledger.attach(call, key);
        }
        call
    }
}
