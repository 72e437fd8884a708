//! One change to what the service manages, in one transaction with its line in the audit log.

use std::fmt;

use satim_inbox::{Query, Transaction};

use super::Service;
use super::audit::{self, NewEntry};
use super::merchants::{Record, Status};
use crate::settings::merchant::Fault;

/// A service's changes are made one at a time, so a rule such as a limit can read, and then write.
/// Keep it short: hash a password or decode an image before it begins.
pub(crate) struct Change<'a> {
    pub service: &'a Service,
    /// Of the merchant's app, or of the service's for a change to the whole service.
    pub tx: Transaction,
    pub actor: &'a str,
    merchant: Option<&'a str>,
    revision: i64,
}

/// Why a change was not made, when the person who asked can do something about it. It travels inside
/// an `anyhow::Error`, and any other error there is a failure of ours.
#[derive(Debug)]
pub(crate) enum Refusal {
    NoEncryptionKey,
    NoSuchMerchant(String),
    Invalid(Vec<Fault>),
    /// A stable name for the cause, and a sentence.
    Conflict(&'static str, String),
}

impl Service {
    /// Begins a change to the whole service, such as to an operator's own account.
    pub(crate) async fn change<'a>(&'a self, actor: &'a str) -> anyhow::Result<Change<'a>> {
        Change::begin(self, None, actor).await
    }

    /// Begins a change to one merchant. It is refused unless the service still has that merchant.
    pub(crate) async fn change_merchant<'a>(
        &'a self,
        name: &'a str,
        actor: &'a str,
    ) -> anyhow::Result<Change<'a>> {
        let mut change = Change::begin(self, Some(name), actor).await?;
        match change.record().await? {
            Some(record) if record.service == self.name() && record.status != Status::Moving => {}
            None if name == self.name() => {
                let title = &self.settings.shop.name;
                change.write_record(title, None, Status::Active).await?;
            }
            _ => {
                drop(change);
                return Err(self.not_served(name).await?.into());
            }
        }
        Ok(change)
    }
}

impl<'a> Change<'a> {
    /// It does not ask whether the merchant exists.
    pub(super) async fn begin(
        service: &'a Service,
        merchant: Option<&'a str>,
        actor: &'a str,
    ) -> anyhow::Result<Self> {
        let app = merchant.unwrap_or(service.name());
        let database = service.database.for_app(app);
        let database = database.map_err(|_| Refusal::NoSuchMerchant(app.into()))?;
        let mut change = Self {
            service,
            tx: database.begin().await?,
            actor,
            merchant,
            revision: 0,
        };
        let lock =
            "INSERT INTO server_services AS ours (app, environment, revision) VALUES ($1, $2, 1)
                    ON CONFLICT (app, environment) DO UPDATE SET revision = ours.revision + 1
                    RETURNING revision";
        change.revision = change.on_service(lock).one().await?.get("revision")?;
        Ok(change)
    }

    /// A statement on the service's own tables: `$1` is the service, and `$2` the environment.
    pub(crate) fn on_service(&mut self, sql: &'static str) -> Query<'_> {
        let environment = self.service.database.scope().environment();
        let query = self.tx.query(sql).bind(self.service.name());
        query.bind(environment.as_str())
    }

    /// `detail` says what changed, by names and never by secret values.
    pub(crate) async fn audit(
        &mut self,
        action: &'static str,
        subject: &str,
        detail: &str,
    ) -> satim_inbox::Result<()> {
        let entry = NewEntry {
            merchant: self.merchant,
            actor: self.actor,
            action,
            subject,
            detail,
        };
        audit::record(&mut self.tx, self.service.name(), entry).await
    }

    /// Has every instance open the merchant anew.
    pub(crate) async fn reopen(&mut self) -> satim_inbox::Result<()> {
        let sql = "UPDATE server_merchants SET revision = $3 WHERE app = $1 AND environment = $2";
        let update = self.tx.scoped(sql).bind(self.revision);
        update.execute().await.map(drop)
    }

    /// The merchant's row, whichever service it belongs to.
    pub(super) async fn record(&mut self) -> anyhow::Result<Option<Record>> {
        Record::read((&mut self.tx).into()).await
    }

    /// Adds or updates the merchant's row, and has every instance open the merchant anew.
    pub(super) async fn write_record(
        &mut self,
        title: &str,
        host: Option<&str>,
        status: Status,
    ) -> anyhow::Result<()> {
        // Another service may take the same name at this very moment, under its own lock.
        let sql = "INSERT INTO server_merchants AS known (app, environment, service, title, host, status, revision, created_at, changed_at)
                   VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $8)
                   ON CONFLICT (app, environment) DO UPDATE SET
                       title = excluded.title, host = excluded.host, status = excluded.status,
                       revision = excluded.revision, changed_at = excluded.changed_at, stage = NULL
                   WHERE known.service = excluded.service";
        let now = self.tx.now();
        let write = self.tx.scoped(sql).bind(self.service.name());
        let write = write.bind(title).bind(host).bind(status.to_string());
        match write.bind(self.revision).bind(now).execute().await? {
            1 => Ok(()),
            _ => Err(Refusal::name_taken(self.tx.database().scope().app()).into()),
        }
    }

    /// This instance follows at once, and the others within a second or two.
    pub(crate) async fn commit(self) -> satim_inbox::Result<()> {
        self.tx.commit().await?;
        if let Err(error) = self.service.refresh().await {
            tracing::warn!(%error, "a change is stored, and this instance has not read it yet");
        }
        Ok(())
    }
}

impl Refusal {
    pub(super) fn name_taken(name: &str) -> Self {
        let sentence = format!(
            "another service keeps its data in this database under the name {name:?}: choose another name"
        );
        Self::Conflict("name_taken", sentence)
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoEncryptionKey => f.write_str(
                "this stores a secret, and the settings have no encryption_keys: make a key with \
                 `openssl rand -base64 32`, add it, and restart",
            ),
            Self::NoSuchMerchant(name) => write!(
                f,
                "there is no merchant named {name:?}: `satim merchants list` shows them"
            ),
            Self::Invalid(faults) => {
                let faults = Vec::from_iter(faults.iter().map(Fault::to_string));
                f.write_str(&faults.join("\n  and "))
            }
            Self::Conflict(_, sentence) => f.write_str(sentence),
        }
    }
}

impl std::error::Error for Refusal {}
