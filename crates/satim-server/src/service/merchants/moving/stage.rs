//! How far a moving merchant has come, and which command is at work on it.

use anyhow::ensure;
use satim_inbox::{Database, Engine, Transaction};
use tokio::time::{Instant, sleep};

use super::pages::{Pages, bind, cell, places};
use super::tables::TABLES;
use crate::service::merchants::{Record, Status};
use crate::service::{Change, Refusal, Service};

#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum Stage {
    /// Its rows are a part of a copy, and nothing was ever done with them.
    Importing,
    /// A removal waits for the instances to stop serving it. Nothing is deleted yet.
    ClosingActive,
    /// The same, for one that was suspended.
    ClosingSuspended,
    Deleting,
}

/// One command's hold on a moving merchant. A later command takes it away, and so the two never
/// write at once, whether or not the first is still alive.
pub(super) struct Hold {
    pub database: Database,
    revision: i64,
}

impl Hold {
    /// Puts the merchant at this stage. It counts once the change is committed.
    pub(super) async fn take(
        change: &mut Change<'_>,
        title: &str,
        host: Option<&str>,
        stage: Stage,
    ) -> anyhow::Result<Self> {
        change.write_record(title, host, Status::Moving).await?;
        let sql = "UPDATE server_merchants SET stage = $3 WHERE app = $1 AND environment = $2 RETURNING revision";
        let row = change.tx.scoped(sql).bind(stage.to_string()).one().await?;
        Ok(Self {
            database: change.tx.database().clone(),
            revision: row.get("revision")?,
        })
    }

    /// Begins the change that ends the hold.
    pub(super) async fn change<'a>(
        &'a self,
        service: &'a Service,
        actor: &'a str,
    ) -> anyhow::Result<Change<'a>> {
        let mut change = Change::begin(service, Some(self.database.scope().app()), actor).await?;
        self.ensure_kept(&mut change.tx).await?;
        Ok(change)
    }

    /// Does one short transaction of the work.
    pub(super) async fn step(
        &self,
        work: impl AsyncFnOnce(&mut Transaction) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let mut tx = self.database.begin().await?;
        let began = Instant::now();
        self.ensure_kept(&mut tx).await?;
        work(&mut tx).await?;
        tx.commit().await?;
        // SQLite's other writers poll for their turn, so they get one only if it stays free a while.
        if self.database.engine() == Engine::Sqlite {
            sleep(began.elapsed()).await;
        }
        Ok(())
    }

    async fn ensure_kept(&self, tx: &mut Transaction) -> anyhow::Result<()> {
        let sql = "SELECT app FROM server_merchants WHERE app = $1 AND environment = $2 AND revision = $3";
        let held = tx.scoped(sql).bind(self.revision).for_update();
        ensure!(
            held.optional().await?.is_some(),
            "another command has taken over the merchant {:?}",
            self.database.scope().app()
        );
        Ok(())
    }

    /// Deletes all the merchant's rows, except the one that says that it is moving.
    pub(super) async fn empty_tables(&self) -> anyhow::Result<()> {
        for table in TABLES.iter().rev() {
            let (mut pages, column) = (Pages::of(table, None), table.key()[0]);
            loop {
                let page = pages.next((&self.database).into()).await?;
                let keys = page.iter().map(|row| cell(row, &column));
                let mut keys = keys.collect::<Result<Vec<_>, _>>()?;
                keys.dedup();
                if keys.is_empty() {
                    break;
                }
                let (name, ours, listed) = (table.name, table.ours(), places(3, keys.len()));
                let sql = format!(
                    "DELETE FROM {name} WHERE {ours} AND {} IN ({listed})",
                    column.name
                );
                self.step(async |tx| {
                    let delete = keys
                        .iter()
                        .fold(tx.scoped(sql), |it, key| bind(it, column.kind, key));
                    Ok(delete.execute().await.map(drop)?)
                })
                .await?;
            }
        }
        Ok(())
    }
}

impl Change<'_> {
    /// Frees the merchant's name. Its tables must be empty.
    pub(super) async fn forget_merchant(&mut self) -> satim_inbox::Result<()> {
        let sql = "DELETE FROM server_merchants WHERE app = $1 AND environment = $2";
        self.tx.scoped(sql).execute().await.map(drop)
    }
}

impl Service {
    /// Those that an import or a removal is working on, or has left unfinished.
    pub(crate) async fn moving_merchants(&self) -> anyhow::Result<Vec<Record>> {
        let sql = "SELECT * FROM server_merchants WHERE service = $1 AND environment = $2 AND status = 'moving' ORDER BY app";
        let rows = self.database.scoped(sql).all().await?;
        rows.iter().map(Record::of).collect()
    }

    /// Why a name that the listing lacks cannot be worked on.
    pub(crate) async fn not_served(&self, name: &str) -> anyhow::Result<Refusal> {
        let moving = self.moving_merchants().await?;
        let stage = moving
            .iter()
            .find(|it| it.name == name)
            .and_then(|it| it.stage);
        Ok(stage.map_or_else(
            || Refusal::NoSuchMerchant(name.into()),
            |it| it.refusal(name),
        ))
    }
}

impl Stage {
    /// What a person can do about a merchant that was left at this stage.
    pub(crate) fn advice(self, name: &str) -> String {
        let remove = format!("`satim merchants remove {name}`");
        match self {
            Self::Importing => format!(
                "{name} is being imported. If that has stopped, run the import again, or undo it with {remove}"
            ),
            Self::ClosingActive | Self::ClosingSuspended => format!(
                "{name} is about to be removed. If that has stopped, run {remove} again, or keep it with `satim merchants resume {name}`"
            ),
            Self::Deleting => {
                format!("{name} is being removed. If that has stopped, run {remove} again")
            }
        }
    }

    pub(super) fn refusal(self, name: &str) -> Refusal {
        Refusal::Conflict("merchant_moving", self.advice(name))
    }
}
