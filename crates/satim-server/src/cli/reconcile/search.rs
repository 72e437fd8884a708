//! Waiting for the search that follows a restore, so that the orders it finds are reconciled too.

use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use satim::CircuitState;
use satim_payments::Recovery;

use crate::cli::layout::count;
use crate::service::Gateway;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);
/// A search ends with a long run of numbers that have no order, so it may find nothing for a while.
const SHORTEST_PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Searched {
    pub orders_found: u64,
    pub unfinished: Option<Recovery>,
}

/// Gives up when a person is needed, when the gateway fails, or when nothing is found for long.
pub(super) async fn wait(
    Gateway {
        client, payments, ..
    }: &Gateway,
) -> anyhow::Result<Searched> {
    let patience = SHORTEST_PATIENCE.max(client.timeout() * 2);
    let progress = ProgressBar::new_spinner();
    let (mut searched, mut last_news) = (Searched::default(), Instant::now());
    while let Some(recovery) = payments.recovery().await? {
        if recovery.orders_found != searched.orders_found {
            (searched.orders_found, last_news) = (recovery.orders_found, Instant::now());
        }
        let is_silent =
            client.circuit_state() == CircuitState::Open || last_news.elapsed() > patience;
        if recovery.obstacle.is_some() || is_silent {
            searched.unfinished = Some(recovery);
            break;
        }
        let found = count(searched.orders_found, "lost order");
        progress.set_message(format!("Searching the gateway: {found} so far"));
        tokio::time::sleep(BETWEEN_LOOKS).await;
    }
    progress.finish_and_clear();
    Ok(searched)
}
