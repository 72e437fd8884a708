//! The server's own tables. None of them holds anything about money.

use satim_inbox::{Database, Migration};
use secrecy::SecretString;

pub(super) const MIGRATIONS: &[Migration] = &[
    Migration::new(
        include_str!("../../migrations/sqlite/1.sql"),
        include_str!("../../migrations/postgres/1.sql"),
    ),
    Migration::new(
        include_str!("../../migrations/sqlite/2.sql"),
        include_str!("../../migrations/postgres/2.sql"),
    ),
];

pub(crate) async fn migrate(database: &Database) -> satim_inbox::Result<()> {
    database.migrate("server_migrations", MIGRATIONS).await
}

/// The key that signs captchas. The first instance to ask makes it.
pub(crate) async fn captcha_key(database: &Database) -> satim_inbox::Result<SecretString> {
    let sql = "INSERT INTO server_keys AS kept (app, environment, purpose, secret)
               VALUES ($1, $2, 'captcha', $3)
               ON CONFLICT (app, environment, purpose) DO UPDATE SET secret = kept.secret
               RETURNING secret";
    let mut tx = database.begin().await?;
    let new_key = hex::encode(rand::random::<[u8; 32]>());
    let key: String = tx.scoped(sql).bind(new_key).one().await?.get("secret")?;
    tx.commit().await?;
    Ok(key.into())
}

/// Empties the tables in which a row is a permission: since the backup, a session may have been
/// logged out, a captcha used, and an invitation withdrawn.
pub(crate) async fn after_restore(database: &Database) -> satim_inbox::Result<()> {
    for table in [
        "server_sessions",
        "server_captchas",
        "server_keys",
        "server_operator_links",
        "server_link_requests",
    ] {
        let sql = format!("DELETE FROM {table} WHERE app = $1 AND environment = $2");
        database.scoped(sql).execute().await?;
    }
    Ok(())
}
