//! The rows that say which merchants a service has.

use std::collections::{BTreeMap, HashMap};

use anyhow::bail;
use jiff::Timestamp;
use satim_inbox::{Database, Executor, Row};
use serde::{Deserialize, Serialize};

use super::moving::Stage;

/// Every merchant that has a row, except those that are moving.
pub(crate) struct Listing {
    revision: i64,
    service: String,
    records: BTreeMap<String, Record>,
    names_by_host: HashMap<String, String>,
}

#[derive(Clone, Debug)]
pub(crate) struct Record {
    pub name: String,
    pub service: String,
    /// The shop's name, as customers see it.
    pub title: String,
    /// Of its own checkout address.
    pub host: Option<String>,
    pub status: Status,
    /// Only while it is moving.
    pub stage: Option<Stage>,
    /// It is from a backup, and has not been marked as such yet.
    pub is_restored: bool,
    pub revision: i64,
    pub created_at: Timestamp,
    pub changed_at: Timestamp,
}

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::Display, strum::EnumString,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Status {
    Active,
    /// It takes no new payment, and everything else goes on (M8).
    Suspended,
    /// It is being imported or removed. Its name is taken, and nothing serves it.
    Moving,
}

impl Listing {
    pub(super) async fn read(database: &Database) -> anyhow::Result<Self> {
        // Read first, so that a change made meanwhile is seen as one more.
        let revision = revision(database).await?;
        let sql = "SELECT * FROM server_merchants WHERE service = $1 AND environment = $2 AND status <> 'moving'";
        let (mut records, mut names_by_host) = (BTreeMap::new(), HashMap::new());
        for row in database.scoped(sql).all().await? {
            let record = Record::of(&row)?;
            names_by_host.extend(record.host.clone().map(|host| (host, record.name.clone())));
            records.insert(record.name.clone(), record);
        }
        Ok(Self {
            revision,
            service: database.scope().app().into(),
            records,
            names_by_host,
        })
    }

    pub(super) async fn is_current(&self, database: &Database) -> anyhow::Result<bool> {
        Ok(revision(database).await? == self.revision)
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Record> {
        self.records.get(name)
    }

    pub(crate) fn is_suspended(&self, name: &str) -> bool {
        self.get(name)
            .is_some_and(|it| it.status == Status::Suspended)
    }

    /// All but the home merchant, by name.
    pub(crate) fn stored(&self) -> impl Iterator<Item = &Record> {
        self.records.values().filter(|it| it.name != self.service)
    }

    pub(crate) fn has_stored(&self) -> bool {
        self.stored().next().is_some()
    }

    /// The merchant whose own checkout address has this host.
    pub(crate) fn at_host(&self, host: &str) -> Option<&str> {
        self.names_by_host.get(host).map(String::as_str)
    }
}

pub(in crate::service) async fn revision(database: &Database) -> satim_inbox::Result<i64> {
    let sql = "SELECT revision FROM server_services WHERE app = $1 AND environment = $2";
    let row = database.scoped(sql).planned_once().optional().await?;
    row.map_or(Ok(0), |row| row.get("revision"))
}

impl Record {
    /// Names the settings that a form showed. Unlike `revision`, a webhook does not change it.
    pub(crate) fn edition(&self) -> i64 {
        self.changed_at.as_microsecond()
    }

    /// That of the executor's app, whichever service it belongs to.
    pub(crate) async fn read(mut on: Executor<'_>) -> anyhow::Result<Option<Self>> {
        let sql = "SELECT * FROM server_merchants WHERE app = $1 AND environment = $2";
        let row = on.scoped(sql).optional().await?;
        row.as_ref().map(Self::of).transpose()
    }

    pub(super) fn of(row: &Row) -> anyhow::Result<Self> {
        Ok(Self {
            name: row.get("app")?,
            service: row.get("service")?,
            title: row.get("title")?,
            host: row.get("host")?,
            status: row.get::<String>("status")?.parse()?,
            stage: row
                .get::<Option<String>>("stage")?
                .map(|it| it.parse())
                .transpose()?,
            is_restored: row.get("is_restored")?,
            revision: row.get("revision")?,
            created_at: row.get("created_at")?,
            changed_at: row.get("changed_at")?,
        })
    }
}

/// Two services would run the same payments' jobs with different credentials.
pub(in crate::service) async fn ensure_unmanaged(database: &Database) -> anyhow::Result<()> {
    match Record::read(database.into()).await? {
        Some(Record { name, service, .. }) if service != name => bail!(
            "app: in this database, {name:?} is a merchant of the service whose app is {service:?}. \
             Use that service's settings with --merchant {name}, or choose another app"
        ),
        _ => Ok(()),
    }
}
