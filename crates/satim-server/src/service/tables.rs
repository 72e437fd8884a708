//! The server's own tables. None of them holds anything about money.

use satim_inbox::{Database, Migration};

const MIGRATIONS: &[Migration] = &[Migration::new(
    include_str!("../../migrations/sqlite/1.sql"),
    include_str!("../../migrations/postgres/1.sql"),
)];

pub(crate) async fn migrate(database: &Database) -> satim_inbox::Result<()> {
    database.migrate("server_migrations", MIGRATIONS).await
}

/// Empties the tables in which a row is a permission: since the backup, a session may have been
/// logged out, and a captcha used.
pub(crate) async fn after_restore(database: &Database) -> satim_inbox::Result<()> {
    for table in ["server_sessions", "server_captchas"] {
        let sql = format!("DELETE FROM {table} WHERE app = $1 AND environment = $2");
        database.scoped(sql).execute().await?;
    }
    Ok(())
}
