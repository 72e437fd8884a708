//! Whose data a backup holds. Under another app's name, its books would look empty.

use std::collections::BTreeSet;

use anyhow::ensure;
use satim_inbox::{Database, Engine};

use super::WHOLE_TABLE_TIMEOUT;
use crate::cli::layout::printable;
use crate::settings::Settings;

/// Call it before the service opens the database, since that leaves a row of ours in it.
pub(super) async fn ensure_ours(database: &Database, settings: &Settings) -> anyhow::Result<()> {
    let others = Vec::from_iter(others_unless_ours(database).await?);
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
    // A stored merchant's rows are its service's data.
    let has_merchants = has_format_2(database, "server_migrations").await?;
    if has_merchants {
        let ours =
            "SELECT app FROM server_merchants WHERE service = $1 AND environment = $2 LIMIT 1";
        if database.scoped(ours).optional().await?.is_some() {
            return Ok(BTreeSet::new());
        }
    }
    for table in &tables {
        let ours = format!("SELECT app FROM {table} WHERE app = $1 AND environment = $2 LIMIT 1");
        let ours = database.scoped(ours).timeout(WHOLE_TABLE_TIMEOUT);
        if ours.optional().await?.is_some() {
            return Ok(BTreeSet::new());
        }
    }
    let mut others = BTreeSet::new();
    for table in &tables {
        let owner = match has_merchants {
            true => {
                "COALESCE((SELECT service FROM server_merchants WHERE app = used.app AND environment = used.environment), app)"
            }
            false => "app",
        };
        let all = database.query(format!(
            "SELECT {owner} AS app, environment FROM (SELECT DISTINCT app, environment FROM {table}) AS used"
        ));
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
    if has_table(database, "pay_migrations").await? {
        tables.push("pay_payments");
    }
    if has_format_2(database, "pay_migrations").await? {
        tables.push("pay_accounts");
    }
    Ok(tables)
}

/// After a dump of format 1, the newer tables are left over from the database that was replaced.
async fn has_format_2(database: &Database, migrations: &str) -> anyhow::Result<bool> {
    let applied = database.query(format!("SELECT 1 FROM {migrations} WHERE version = 2"));
    Ok(has_table(database, migrations).await? && applied.optional().await?.is_some())
}

async fn has_table(database: &Database, table: &str) -> anyhow::Result<bool> {
    let sql = match database.engine() {
        Engine::Postgres => "SELECT 1 WHERE to_regclass($1) IS NOT NULL",
        _ => "SELECT 1 FROM sqlite_master WHERE name = $1",
    };
    Ok(database.query(sql).bind(table).optional().await?.is_some())
}

fn name(app: &str, environment: &str) -> String {
    printable(&format!("the app \"{app}\" ({environment})"))
}
