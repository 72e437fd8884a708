//! Backups for tests.

use std::collections::BTreeMap;
use std::sync::Mutex;

use satim_inbox::{Database, Engine, Transaction};

/// Those of the inbox and of the payments, each after the tables that it refers to.
const TABLES: &[&str] = &[
    "inbox_events",
    "inbox_feeds",
    "inbox_jobs",
    "inbox_attempts",
    "inbox_webhooks",
    "inbox_removed_webhooks",
    "pay_accounts",
    "pay_customers",
    "pay_payments",
    "pay_attempts",
    "pay_operations",
    "pay_reviews",
    "pay_history",
    "pay_takings",
    "pay_refusals",
    "pay_movements",
    "pay_movement_days",
];

/// Only where links and bills are played. None refers to a table above.
const BILLING: &[&str] = &[
    "billing_links",
    "billing_sales",
    "billing_bills",
    "billing_bill_changes",
];

/// A trigger fills these again from the payments.
const SEARCH_INDEX: [&str; 2] = ["pay_search_queue", "pay_search_blocks"];

/// A copy of a database's rows: a backup that works alike on both engines, and costs little.
#[derive(Clone, Debug, Default)]
pub(crate) struct Rows(Vec<(&'static str, String)>);

impl Rows {
    /// Copies every row.
    pub(crate) async fn of(database: &Database) -> Self {
        Self::copy(database, TABLES).await
    }

    /// Copies the links and the bills too.
    pub(crate) async fn with_billing(database: &Database) -> Self {
        Self::copy(database, &[TABLES, BILLING].concat()).await
    }

    /// Empties the links and the bills too.
    pub(crate) fn none_with_billing() -> Self {
        Self(BILLING.iter().map(|it| (*it, "[]".into())).collect())
    }

    async fn copy(database: &Database, names: &[&'static str]) -> Self {
        let mut snapshot = database.snapshot().await.expect("a snapshot");
        let mut tables = Vec::new();
        for &table in names {
            let as_json = match database.engine() {
                Engine::Sqlite => format!(
                    "json_group_array(json_array({}))",
                    columns(&mut snapshot, table).await.join(", ")
                ),
                _ => format!("COALESCE(json_agg({table}), '[]')::text"),
            };
            let rows = snapshot.query(format!("SELECT {as_json} AS rows FROM {table}"));
            tables.push((
                table,
                rows.one()
                    .await
                    .expect("the rows")
                    .get("rows")
                    .expect("JSON"),
            ));
        }
        Self(tables)
    }

    /// Puts these rows in the place of all that `database` has. The default empties it.
    pub(crate) async fn put_back(&self, database: &Database) {
        let mut tx = database.begin().await.expect("a transaction");
        let copied = self.0.iter().map(|(table, _)| table);
        let billing = copied.filter(|it| BILLING.contains(it));
        for table in TABLES.iter().chain(billing).rev().chain(&SEARCH_INDEX) {
            tx.query(format!("DELETE FROM {table}"))
                .execute()
                .await
                .expect("an empty table");
        }
        for (table, rows) in self.0.iter().filter(|(_, rows)| rows != "[]") {
            let source = match database.engine() {
                Engine::Sqlite => {
                    let count = columns(&mut tx, table).await.len();
                    let values: Vec<_> = (0..count).map(|it| format!("value ->> {it}")).collect();
                    format!("SELECT {} FROM json_each($1)", values.join(", "))
                }
                _ => format!(
                    "OVERRIDING SYSTEM VALUE SELECT * FROM json_populate_recordset(NULL::{table}, $1::json)"
                ),
            };
            tx.query(format!("INSERT INTO {table} {source}"))
                .bind(rows)
                .execute()
                .await
                .expect("the rows");
            // On SQLite a trigger has just made the events' deliveries. The backup has its own.
            if *table == "inbox_events" {
                let made = tx.query("DELETE FROM inbox_jobs").execute();
                made.await.expect("no jobs");
            }
        }
        tx.commit().await.expect("a commit");
    }
}

/// Asked once for each table: every test database has the same.
async fn columns(tx: &mut Transaction, table: &'static str) -> Vec<String> {
    static KNOWN: Mutex<BTreeMap<&str, Vec<String>>> = Mutex::new(BTreeMap::new());
    if let Some(known) = KNOWN.lock().unwrap().get(table) {
        return known.clone();
    }
    let names = tx.query("SELECT name FROM pragma_table_info($1) ORDER BY cid");
    let names = names.bind(table).all().await.unwrap();
    let names: Vec<String> = names.iter().map(|row| row.get("name").unwrap()).collect();
    KNOWN.lock().unwrap().insert(table, names.clone());
    names
}
