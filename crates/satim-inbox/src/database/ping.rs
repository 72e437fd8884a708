//! Whether the database takes writes. Only a write can tell.

use super::{Database, Engine, retry_on_deadlock};
use crate::Result;

/// One row, so the table never grows. It counts, because SQLite skips a write that changes nothing.
const WRITE: &str = "
    INSERT INTO inbox_pings AS ping (app, environment, pings, padding) VALUES ($1, $2, 1, $3)
    ON CONFLICT (app, environment) DO UPDATE SET pings = ping.pings + 1, padding = excluded.padding";

/// Several times what an ordinary commit writes.
const PADDING_BYTES: usize = 256 * 1024;

impl Database {
    /// Commits one small write. Fails if the database is down, locked, full or read-only.
    ///
    /// Each call syncs to disk, so do not let strangers choose how often it is made.
    pub async fn ping(&self) -> Result<()> {
        if self.engine() == Engine::Postgres {
            self.use_a_temporary_file().await?;
        }
        // A small write may still fit in the space that was too little for a real one.
        if self.setbacks.is_short_of_room() {
            self.write_ping(&vec![0; PADDING_BYTES]).await?;
            self.setbacks.found_room();
        }
        self.write_ping(&[]).await
    }

    async fn write_ping(&self, padding: &[u8]) -> Result<()> {
        let write = || self.scoped(WRITE).bind(padding.to_vec()).execute();
        retry_on_deadlock(write).await.map(drop)
    }

    /// On a full disk, PostgreSQL can go on updating one row for ever, in space that it reuses. A
    /// result that overflows its memory needs new space, and leaves nothing behind.
    async fn use_a_temporary_file(&self) -> Result<()> {
        let mut tx = self.snapshot().await?;
        for sql in [
            "SET LOCAL work_mem = '64kB'",
            "SELECT COUNT(*) FROM generate_series(1, 4000)",
        ] {
            tx.query(sql).execute().await?;
        }
        tx.commit().await
    }
}
