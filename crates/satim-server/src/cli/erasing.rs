//! What `payments erase` and `customers erase` share.

use std::io::{self, IsTerminal, Write};

use anyhow::ensure;

use super::layout::Table;
use crate::service::Service;

/// Asks only a person at a terminal.
pub(super) fn confirm(is_confirmed: bool, what: &Table) -> anyhow::Result<()> {
    if is_confirmed || !io::stdin().is_terminal() {
        return Ok(());
    }
    write!(
        io::stderr(),
        "{what}\n\nThis cannot be undone. Type \"erase\" to go on: "
    )?;
    let mut typed = String::new();
    io::stdin().read_line(&mut typed)?;
    ensure!(
        typed.trim().eq_ignore_ascii_case("erase"),
        "nothing was erased"
    );
    Ok(())
}

/// The erasure's job does this too, but the service may not be running.
pub(super) async fn finish(service: &Service) -> anyhow::Result<()> {
    service.database.drop_old_pages().await?;
    Ok(())
}
