//! Taking the orders that a backup lacks from the SQLite database that it replaces.

use std::path::Path;

use anyhow::ensure;
use satim_payments::Payments;

use super::scratch;
use crate::cli::sqlite_files;
use crate::service::Service;

pub(super) async fn take_orders(
    restored: &Payments,
    replaced: &Path,
    config: &Path,
) -> anyhow::Result<()> {
    ensure!(
        replaced.exists(),
        "there is no file at {}",
        replaced.display()
    );
    // Opening a database migrates it, and the one that is kept must stay as it was.
    let copy = sqlite_files::beside(replaced, "reading");
    let taken = async {
        let service = Service::open(scratch::copy(replaced, &copy, config).await?).await?;
        let taken = restored.recover_from(service.home().payments()?).await;
        service.database.close().await;
        taken?;
        Ok(())
    };
    let taken = taken.await;
    sqlite_files::remove(&copy);
    taken
}
