//! Whose data a backup holds. Under another app's name, its books would look empty.

use std::collections::BTreeSet;

use anyhow::{Context, ensure};
use satim_inbox::{Database, Engine};

use super::WHOLE_TABLE_TIMEOUT;
use crate::cli::layout::printable;
use crate::settings::Settings;

/// Call it before the service opens the database, since that leaves a row of ours in it.
pub(super) async fn ensure_ours(settings: &Settings) -> anyhow::Result<()> {
    let database = Database::open(settings.database.expose(), settings.scope()?).await;
    let database = database.context("cannot open the database")?;
    let others = others_unless_ours(&database).await;
    database.close().await;
    let others = Vec::from_iter(others?);
    ensure!(
        others.is_empty(),
        "the backup holds the data of {}, and none of {}: check `app` and `environment` in the settings",
        others.join(" and of "),
        name(&settings.app, &settings.environment.to_string())
    );
    Ok(())
}

async fn others_unless_ours(database: &Database) -> anyhow::Result<BTreeSet<String>> {
    let tables = tables(database).await?;
    for table in &tables {
        let ours = format!("SELECT app FROM {table} WHERE app = $1 AND environment = $2 LIMIT 1");
        let ours = database.scoped(ours).timeout(WHOLE_TABLE_TIMEOUT);
        if ours.optional().await?.is_some() {
            return Ok(BTreeSet::new());
        }
    }
    let mut others = BTreeSet::new();
    for table in &tables {
        let all = database.query(format!("SELECT DISTINCT app, environment FROM {table}"));
        for row in all.timeout(WHOLE_TABLE_TIMEOUT).all().await? {
            others.insert(name(
                &row.get::<String>("app")?,
                &row.get::<String>("environment")?,
            ));
        }
    }
    Ok(others)
}

/// The backup's tables in which every app that used it has left a row.
async fn tables(database: &Database) -> anyhow::Result<Vec<&'static str>> {
    let mut tables = vec!["inbox_jobs", "inbox_events"];
    let has_payments = match database.engine() {
        Engine::Postgres => "SELECT 1 WHERE to_regclass('pay_migrations') IS NOT NULL",
        _ => "SELECT 1 FROM sqlite_master WHERE name = 'pay_migrations'",
    };
    if database.query(has_payments).optional().await?.is_some() {
        tables.push("pay_payments");
        // After a dump of format 1, this table is left over from the database that was replaced.
        let has_accounts = database.query("SELECT 1 FROM pay_migrations WHERE version = 2");
        tables.extend(has_accounts.optional().await?.map(|_| "pay_accounts"));
    }
    Ok(tables)
}

fn name(app: &str, environment: &str) -> String {
    printable(&format!("the app \"{app}\" ({environment})"))
}
