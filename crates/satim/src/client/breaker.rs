//! Stops calling a gateway that keeps failing, and tries it again with one request at a time.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use strum::{Display, VariantArray, VariantNames};
use tokio::time::Instant;

use crate::text::stable_names;

/// Whether the circuit breaker lets calls through.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray, VariantNames)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
pub enum CircuitState {
    /// Calls go through.
    Closed,
    /// The gateway has been failing, and calls are refused without being sent.
    Open,
    /// The wait is over: one call goes through, and decides.
    HalfOpen,
}

stable_names!(CircuitState, "circuit");

pub(super) struct Breaker {
    threshold: u32,
    wait: Duration,
    state: Mutex<State>,
}

struct State {
    phase: Phase,
    /// Raised each time the circuit opens or closes, so that a slow call from before has no say.
    era: u64,
}

#[derive(Clone, Copy)]
enum Phase {
    Closed { failures: u32 },
    Open { since: Instant },
    HalfOpen { probing_since: Option<Instant> },
}

impl State {
    fn enter(&mut self, phase: Phase) {
        self.phase = phase;
        self.era += 1;
    }
}

impl Breaker {
    pub(super) fn new(threshold: u32, wait: Duration) -> Self {
        let state = State {
            phase: Phase::Closed { failures: 0 },
            era: 0,
        };
        Self {
            threshold,
            wait,
            state: Mutex::new(state),
        }
    }

    pub(super) fn state(&self) -> CircuitState {
        match self.lock().phase {
            Phase::Closed { .. } => CircuitState::Closed,
            Phase::Open { since } if since.elapsed() < self.wait => CircuitState::Open,
            _ => CircuitState::HalfOpen,
        }
    }

    pub(super) fn admit(&self) -> Option<Permit<'_>> {
        let mut state = self.lock();
        let now = Instant::now();
        match state.phase {
            Phase::Closed { .. } => {}
            Phase::Open { since }
            | Phase::HalfOpen {
                probing_since: Some(since),
            } if since.elapsed() < self.wait => {
                return None;
            }
            // A probe that has said nothing for the whole wait gives up its place, but not its say:
            // otherwise a gateway that answers more slowly than that could never close the circuit.
            _ => {
                state.phase = Phase::HalfOpen {
                    probing_since: Some(now),
                };
            }
        }
        Some(Permit {
            breaker: self,
            era: state.era,
            admitted: now,
            is_healthy: None,
        })
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Leave to send one request. It reports exactly once, when it is dropped (A1).
pub(super) struct Permit<'a> {
    breaker: &'a Breaker,
    era: u64,
    admitted: Instant,
    is_healthy: Option<bool>,
}

impl Permit<'_> {
    pub(super) fn report(mut self, is_healthy: bool) {
        self.is_healthy = Some(is_healthy);
    }
}

impl Drop for Permit<'_> {
    fn drop(&mut self) {
        let mut state = self.breaker.lock();
        if state.era != self.era {
            return;
        }
        match (state.phase, self.is_healthy) {
            // A caller who gave up has learnt nothing about the gateway.
            (Phase::HalfOpen { probing_since }, None) if probing_since == Some(self.admitted) => {
                state.phase = Phase::HalfOpen {
                    probing_since: None,
                };
            }
            (_, None) => {}
            (Phase::Closed { .. }, Some(true)) => state.phase = Phase::Closed { failures: 0 },
            (Phase::Closed { failures }, Some(false)) if failures + 1 < self.breaker.threshold => {
                state.phase = Phase::Closed {
                    failures: failures + 1,
                };
            }
            (_, Some(true)) => {
                state.enter(Phase::Closed { failures: 0 });
                tracing::info!("the gateway answers again: the circuit is closed");
            }
            (_, Some(false)) => {
                state.enter(Phase::Open {
                    since: Instant::now(),
                });
                tracing::warn!(wait = ?self.breaker.wait, "the gateway keeps failing: the circuit is open");
            }
        }
    }
}
