//! Whether every stored merchant can be opened.

use futures_util::{StreamExt, stream};

use super::Merchant;
use crate::service::Service;

const OPENED_AT_ONCE: usize = 8;

impl Service {
    /// The name of each that cannot, with the cause. None stays open.
    pub(crate) async fn unopenable_merchants(&self) -> Vec<(String, anyhow::Error)> {
        let listing = self.listing();
        let tries = stream::iter(listing.stored()).map(|record| async move {
            let error = Merchant::open(self, &record.name, Some(record)).await.err();
            error.map(|error| (record.name.clone(), error))
        });
        let failures = tries.buffered(OPENED_AT_ONCE);
        failures.filter_map(std::future::ready).collect().await
    }
}
