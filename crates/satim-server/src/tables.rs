//! The server's own tables. None of them holds anything about money.

use satim_inbox::{Database, Migration};

const MIGRATIONS: &[Migration] = &[Migration::new(
    include_str!("../migrations/sqlite/1.sql"),
    include_str!("../migrations/postgres/1.sql"),
)];

pub(crate) async fn migrate(database: &Database) -> satim_inbox::Result<()> {
    database.migrate("server_migrations", MIGRATIONS).await
}
