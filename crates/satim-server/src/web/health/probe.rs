//! Asks the database whether it takes writes, as seldom as a fresh answer allows.

use std::time::Duration;

use satim_inbox::{Database, Result};
use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

/// Anyone can ask, and each ping is a write.
const LEAST_INTERVAL: Duration = Duration::from_millis(200);

pub(super) struct Probe {
    database: Database,
    last: Mutex<Last>,
}

#[derive(Default)]
struct Last {
    began: Option<Instant>,
    /// The answer, and a time at which it was true.
    answer: Option<(Instant, Result<()>)>,
}

impl Probe {
    pub(super) fn new(database: Database) -> Self {
        let last = Mutex::default();
        Self { database, last }
    }

    /// Never answers from before the call. Those who wait together share one ping.
    pub(super) async fn ask(&self) -> Result<()> {
        let arrived = Instant::now();
        let mut last = self.last.lock().await;
        if let Some((_, answer)) = last.answer.as_ref().filter(|(at, _)| *at > arrived) {
            return answer.clone();
        }
        if let Some(began) = last.began {
            sleep_until(began + LEAST_INTERVAL).await;
        }
        // Noted first, so that a caller who hangs up still counts.
        let began = *last.began.insert(Instant::now());
        let answer = self.database.ping().await;
        // A failure may take seconds, and who came meanwhile need not wait for a second one.
        let at = if answer.is_ok() {
            began
        } else {
            Instant::now()
        };
        match (&last.answer, &answer) {
            (None | Some((_, Ok(()))), Err(error)) => {
                tracing::warn!(%error, "the database takes no writes");
            }
            (Some((_, Err(_))), Ok(())) => tracing::info!("the database takes writes again"),
            _ => {}
        }
        last.answer = Some((at, answer.clone()));
        answer
    }
}
