//! Adding a merchant from the file of an export.
//!
//! The other service may have gone on since, so this is a restore of that merchant (P11).

use std::path::Path;

use anyhow::{Context, anyhow, ensure};
use jiff::Timestamp;
use satim_inbox::Scope;
use satim_payments::Recovery;
use secrecy::ExposeSecret;
use serde::Serialize;

use super::file::{Line, Reader, WebhookFacts};
use super::rows::Rows;
use super::stage::{Hold, Stage};
use super::tables::{EVENTS, PAYMENTS};
use crate::service::merchants::merchant::SETTINGS_SECRET;
use crate::service::merchants::{Merchant, Status};
use crate::service::{Change, Refusal, Service};
use crate::settings::Settings;
use crate::settings::merchant::Document;

#[derive(Serialize)]
pub(crate) struct Imported {
    pub name: String,
    pub status: Status,
    pub exported_at: Timestamp,
    pub public_url: String,
    pub payments: u64,
    pub events: u64,
    pub unknown_operations: u64,
    pub recovery: Option<Recovery>,
    pub warnings: Vec<String>,
}

/// A merchant's settings, as a file gives them.
struct Described {
    document: Document,
    webhooks: Vec<WebhookFacts>,
}

impl Service {
    /// `named` is its name in this service, if not the one that it had. No id derives from a name.
    pub(crate) async fn import_merchant(
        &self,
        path: &Path,
        key: &Path,
        named: Option<&str>,
        actor: &str,
    ) -> anyhow::Result<Imported> {
        // The whole file is read once before anything is stored.
        let mut file = Reader::open(path, key)?;
        let header = file.header.clone();
        let name = named.unwrap_or(&header.merchant);
        // The file's secrets are bound to the name that it had.
        let as_exported = self.database.for_app(&header.merchant);
        let as_exported = as_exported.context("line 1 is damaged")?;
        let scope = as_exported.scope();
        ensure!(
            header.environment == scope.environment().as_str(),
            "it is from the environment {:?}, and this service's is \"{}\"",
            header.environment,
            scope.environment()
        );
        ensure!(header.status != Status::Moving, "line 1 is damaged");
        ensure!(self.vault.has_key(), Refusal::NoEncryptionKey);
        let described = read_settings(&mut file, scope)?;
        let mut rows = Rows::of(&mut file, scope);
        while rows.next()?.is_some() {}
        let settings = self.check_merchant(name, &described.document).await?;

        let (hold, was_begun) = self.reserve(&settings, actor).await?;
        let filled = async {
            if was_begun {
                hold.empty_tables().await?;
            }
            let mut file = Reader::open(path, key)?;
            ensure!(file.header == header, "it has been replaced meanwhile");
            read_settings(&mut file, scope)?;
            Rows::of(&mut file, scope).load(&hold).await?;
            self.put_in_service(&hold, described, &settings, &file, actor)
                .await
        };
        let imported = filled.await;
        if imported.is_err()
            && let Err(error) = self.undo_import(&hold, actor).await
        {
            tracing::warn!(%error, "{}", Stage::Importing.advice(name));
        }
        imported
    }

    /// Takes the name. Also says whether an earlier import had it, and may have left rows.
    async fn reserve(&self, settings: &Settings, actor: &str) -> anyhow::Result<(Hold, bool)> {
        let name = &settings.app;
        let mut change = Change::begin(self, Some(name), actor).await?;
        let record = change.record().await?;
        match record
            .as_ref()
            .map(|it| (it.service == self.name(), it.stage))
        {
            None => change.ensure_name_unused(name).await?,
            Some((true, Some(Stage::Importing))) => {}
            Some((true, Some(stage))) => return Err(stage.refusal(name).into()),
            Some((true, None)) => {
                let sentence = format!(
                    "there is a merchant named {name:?} already, and an import replaces nothing: to give this one another name, write it before the file"
                );
                return Err(Refusal::Conflict("merchant_exists", sentence).into());
            }
            Some((false, _)) => return Err(Refusal::name_taken(name).into()),
        }
        let host = change.claim_host(name, settings).await?;
        let hold = Hold::take(
            &mut change,
            &settings.shop.name,
            host.as_deref(),
            Stage::Importing,
        )
        .await?;
        change.commit().await?;
        Ok((hold, record.is_some()))
    }

    /// The books are marked as restored before any instance can serve them.
    async fn put_in_service(
        &self,
        hold: &Hold,
        Described {
            mut document,
            webhooks,
        }: Described,
        settings: &Settings,
        file: &Reader,
        actor: &str,
    ) -> anyhow::Result<Imported> {
        let (name, status) = (&settings.app, file.header.status);
        let documents = document.take_webhooks();
        let text = document.0.to_string();
        hold.step(async |tx| self.vault.put(tx, SETTINGS_SECRET, &text).await)
            .await?;
        let merchant = Merchant::open(self, name, None).await?;
        let unknown_operations = merchant.mark_restored().await?;
        let recovery = merchant.payments()?.recovery().await?;

        let mut change = hold.change(self, actor).await?;
        for (document, facts) in documents.iter().zip(webhooks) {
            change.put_webhook(document, facts.is_declared).await?;
            let sql = "UPDATE server_webhooks SET created_at = $3 WHERE app = $1 AND environment = $2 AND name = $4";
            let dated = change.tx.scoped(sql).bind(facts.created_at);
            dated.bind(document.name()).execute().await?;
        }
        let host = change.claim_host(name, settings).await?;
        change
            .write_record(&settings.shop.name, host.as_deref(), status)
            .await?;
        let warnings = change.drop_shared_keys().await?;
        change.audit("merchant.imported", name, "").await?;
        change.commit().await?;
        let count = |table| file.counts.get(table).copied().unwrap_or_default();
        Ok(Imported {
            name: name.clone(),
            status,
            exported_at: file.header.exported_at,
            public_url: settings.public_url(),
            payments: count(PAYMENTS),
            events: count(EVENTS),
            unknown_operations,
            recovery,
            warnings,
        })
    }

    async fn undo_import(&self, hold: &Hold, actor: &str) -> anyhow::Result<()> {
        hold.empty_tables().await?;
        let mut change = hold.change(self, actor).await?;
        change.forget_merchant().await?;
        Ok(change.commit().await?)
    }
}

fn read_settings(file: &mut Reader, scope: &Scope) -> anyhow::Result<Described> {
    let damaged = || anyhow!("line 2 is damaged, or the header was changed");
    let Some(Line::Settings { sealed, webhooks }) = file.next()? else {
        return Err(damaged());
    };
    let text = file.key.unseal(scope, SETTINGS_SECRET, &sealed).ok();
    // The parser's error would quote a secret.
    let table = text.and_then(|it| it.expose_secret().parse().ok());
    let document = Document(table.ok_or_else(damaged)?);
    ensure!(
        document.clone().take_webhooks().len() == webhooks.len(),
        damaged()
    );
    Ok(Described { document, webhooks })
}
