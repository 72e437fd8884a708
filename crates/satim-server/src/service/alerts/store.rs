//! Each merchant's [`Memory`] in the database.

use jiff::Timestamp;
use satim_inbox::{Database, Row, Transaction};

use super::memory::Memory;

/// The home merchant has a revision that no row has, because its settings change with no trace.
const DUE: &str = "
    SELECT ours.app, version, kept.revision, look_at, memory FROM (
        SELECT app, revision FROM server_merchants
        WHERE service = $1 AND environment = $2 AND status <> 'moving' AND app <> $1
        UNION ALL SELECT $1, -1) AS ours
    LEFT JOIN server_alerts AS kept ON kept.app = ours.app AND kept.environment = $2
    WHERE kept.revision IS NULL OR kept.revision <> ours.revision OR look_at <= $3";

const WRITE: &str = "
    INSERT INTO server_alerts AS kept (app, environment, version, revision, look_at, memory)
    VALUES ($1, $2, $3, $4, $5, $6)
    ON CONFLICT (app, environment) DO UPDATE SET version = excluded.version,
        revision = excluded.revision, look_at = excluded.look_at, memory = excluded.memory
    WHERE kept.version = excluded.version - 1";

#[derive(Clone, Default, PartialEq)]
pub(super) struct Kept {
    /// 0 until it has a row.
    pub version: i64,
    pub revision: i64,
    pub look_at: Option<Timestamp>,
    pub memory: Memory,
}

impl Kept {
    /// The home merchant, and those that have a trouble, a secret near its end, or new settings.
    pub(super) async fn due(service: &Database) -> satim_inbox::Result<Vec<(String, Self)>> {
        let rows = service.scoped(DUE).bind(service.now()).all().await?;
        let read = |row: &Row| Ok((row.get("app")?, Self::of(row)?));
        rows.iter().map(read).collect()
    }

    pub(super) async fn read(merchant: &Database) -> satim_inbox::Result<Self> {
        let sql = "SELECT * FROM server_alerts WHERE app = $1 AND environment = $2";
        let row = merchant.scoped(sql).optional().await?;
        row.as_ref().map_or(Ok(Self::default()), Self::of)
    }

    fn of(row: &Row) -> satim_inbox::Result<Self> {
        // A memory that cannot be read is forgotten: to be told twice is better than never.
        let memory = row.get::<Option<String>>("memory")?;
        let memory = memory.and_then(|it| serde_json::from_str(&it).ok());
        Ok(Self {
            version: row.get::<Option<i64>>("version")?.unwrap_or_default(),
            revision: row.get::<Option<i64>>("revision")?.unwrap_or_default(),
            look_at: row.get("look_at")?,
            memory: memory.unwrap_or_default(),
        })
    }

    /// False if another instance has written this version first.
    pub(super) async fn write(&self, tx: &mut Transaction) -> anyhow::Result<bool> {
        let write = tx.scoped(WRITE).bind(self.version).bind(self.revision);
        let write = write
            .bind(self.look_at)
            .bind(serde_json::to_string(&self.memory)?);
        Ok(write.execute().await? == 1)
    }
}
