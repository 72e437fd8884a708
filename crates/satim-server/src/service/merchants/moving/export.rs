//! Writing one merchant to a file, as one moment saw it.

use std::path::Path;

use anyhow::{Context, ensure};
use satim_inbox::{Row, Transaction};
use satim_payments::Unsettled;
use serde::Serialize;

use super::file::{Cells, Line, WebhookFacts, Writer};
use super::keys;
use super::pages::{Pages, READING_TIMEOUT, cell};
use super::tables::{
    ACCOUNTS, Column, EVENTS, JOBS, PAYMENTS, TABLES, TRIES, Table, is_the_services_job,
};
use crate::service::merchants::merchant::{SETTINGS_SECRET, read_document};
use crate::service::merchants::{Record, Status};
use crate::service::{Refusal, Service, webhooks};
use crate::settings::merchant::{Document, Remarks};

const JOB_AND_ITS_EVENT: &str = "*,
    (SELECT source FROM inbox_events WHERE seq = inbox_jobs.event) AS event_source,
    (SELECT source_id FROM inbox_events WHERE seq = inbox_jobs.event) AS event_source_id";

#[derive(Serialize)]
pub(crate) struct Exported {
    pub status: Status,
    pub payments: u64,
    pub events: u64,
    #[serde(flatten)]
    pub remarks: Remarks,
    pub unsettled: Unsettled,
    #[serde(skip)]
    pub is_home: bool,
}

impl Service {
    /// `config` is the settings file, which describes the home merchant.
    pub(crate) async fn export_merchant(
        &self,
        name: &str,
        path: &Path,
        config: &Path,
        actor: &str,
    ) -> anyhow::Result<Exported> {
        let is_home = name == self.name();
        // Opening stores the key of its order numbers, and finishes a restore. Broken settings must
        // not keep a merchant's data in, though.
        if let Ok(None) = self.merchant(name).await {
            return Err(self.not_served(name).await?.into());
        }
        let database = self.database.for_app(name)?;
        let mut snapshot = database.snapshot().await?;
        let status = match Record::read((&mut snapshot).into()).await? {
            Some(record) if record.status != Status::Moving => record.status,
            None if is_home => Status::Active,
            _ => return Err(Refusal::NoSuchMerchant(name.into()).into()),
        };
        let (document, remarks) = if is_home {
            Document::of_settings_file(config, &self.settings)?
        } else {
            let document = read_document(&self.vault, (&mut snapshot).into()).await?;
            (
                document.context("its settings are not in the database")?,
                Remarks::default(),
            )
        };

        let mut file = Writer::create(path, database.scope(), status, database.now())?;
        self.write_settings(document, &mut snapshot, &mut file)
            .await?;
        if is_home {
            keys::write_those_of(&self.settings, database.now(), &mut file)?;
        }
        for table in TABLES
            .iter()
            .filter(|it| it.is_carried() && it.name != TRIES)
        {
            write_table(table, &mut snapshot, &mut file).await?;
        }
        drop(snapshot);

        // P11: the other service may send a refund, and the shop may then repeat its request here.
        if status == Status::Suspended {
            satim_payments::expect_refunds_from_a_copy(&database).await?;
        }
        let unsettled = satim_payments::unsettled(&database).await?;
        let mut change = self.change_merchant(name, actor).await?;
        change.audit("merchant.exported", name, "").await?;
        change.commit().await?;
        let counts = file.finish()?;
        let count = |table| counts.get(table).copied().unwrap_or_default();
        Ok(Exported {
            status,
            payments: count(PAYMENTS),
            events: count(EVENTS),
            remarks,
            unsettled,
            is_home,
        })
    }

    async fn write_settings(
        &self,
        mut document: Document,
        snapshot: &mut Transaction,
        file: &mut Writer,
    ) -> anyhow::Result<()> {
        let (mut tables, mut facts) = (Vec::new(), Vec::new());
        for webhook in document.take_webhooks() {
            tables.push(webhook.0);
            facts.push(WebhookFacts {
                is_declared: true,
                created_at: snapshot.now(),
            });
        }
        for webhook in webhooks::list(&self.vault, snapshot.into()).await? {
            tables.push(webhook.document.0);
            facts.push(WebhookFacts {
                is_declared: webhook.is_declared,
                created_at: webhook.created_at,
            });
        }
        document.0.insert("webhooks".into(), tables.into());
        let (scope, text) = (snapshot.database().scope(), document.0.to_string());
        let sealed = file.key.seal(scope, SETTINGS_SECRET, &text)?;
        file.write(&Line::Settings {
            sealed,
            webhooks: facts,
        })
    }
}

async fn write_table(
    table: &'static Table,
    snapshot: &mut Transaction,
    file: &mut Writer,
) -> anyhow::Result<()> {
    let selected = if table.name == JOBS {
        JOB_AND_ITS_EVENT
    } else {
        "*"
    };
    let (mut pages, columns) = (Pages::of(table, Some(selected.into())), table.columns());
    loop {
        let page = pages.next(snapshot.into()).await?;
        if page.is_empty() {
            return Ok(());
        }
        if table.name == JOBS {
            write_jobs(&page, &columns, snapshot, file).await?;
            continue;
        }
        for row in &page {
            let mut cells = cells(row, &columns)?;
            if table.name == ACCOUNTS {
                let (scope, secret) = (snapshot.database().scope(), row.get::<String>("secret")?);
                let sealed = file.key.seal(scope, ACCOUNTS, &secret)?;
                cells.insert("secret".into(), sealed.into());
            }
            file.row(table.name, cells)?;
        }
    }
}

/// Each is followed by its tries, which so need no id to name it by.
async fn write_jobs(
    jobs: &[Row],
    columns: &[Column],
    snapshot: &mut Transaction,
    file: &mut Writer,
) -> anyhow::Result<()> {
    let table = TABLES.iter().find(|it| it.name == TRIES);
    let (table, [first, .., last] | [first @ last]) = (table.context(TRIES)?, jobs) else {
        return Ok(());
    };
    let sql = format!(
        "SELECT * FROM {TRIES} WHERE {} AND job BETWEEN $3 AND $4 ORDER BY job, claim",
        table.ours()
    );
    let tries = snapshot
        .scoped(sql)
        .bind(first.get::<i64>("id")?)
        .bind(last.get::<i64>("id")?);
    let tries = tries.timeout(READING_TIMEOUT).all().await?;
    let (mut tries, of_a_try) = (tries.iter().peekable(), table.columns());
    for job in jobs {
        let id: i64 = job.get("id")?;
        if is_the_services_job(&job.get::<String>("kind")?) {
            continue;
        }
        ensure!(
            job.get::<Option<i64>>("event")?.is_none()
                || job.get::<Option<String>>("event_source")?.is_some(),
            "job_{id} has lost its event"
        );
        file.row(JOBS, cells(job, columns)?)?;
        while let Some(row) = tries.next_if(|it| it.get::<i64>("job").is_ok_and(|it| it <= id)) {
            if row.get::<i64>("job")? == id {
                file.row(TRIES, cells(row, &of_a_try)?)?;
            }
        }
    }
    Ok(())
}

fn cells(row: &Row, columns: &[Column]) -> satim_inbox::Result<Cells> {
    let named = |column: &Column| Ok((column.name.into(), cell(row, column)?));
    columns.iter().map(named).collect()
}
