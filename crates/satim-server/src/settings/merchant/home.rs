//! The merchant of the settings file, written as a stored merchant is, for an export.

use std::path::Path;

use anyhow::{anyhow, bail};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::{Document, Fault, LOGOS};
use crate::settings::{Image, Secret, Settings, file};

const A_MERCHANTS: [&str; 7] = [
    "public_url",
    "return_schemes",
    "shop",
    "checkout",
    "alerts",
    "gateway",
    "webhooks",
];
const THE_SERVICES: [&str; 7] = [
    "sources",
    "operators",
    "mail",
    "backups",
    "alerts.patience",
    "alerts.heartbeat",
    "alerts.heartbeat_interval",
];
const SECRETS: [&str; 6] = [
    "username",
    "password",
    "terminal_id",
    "callback_secrets",
    "callback_public_key",
    "secrets",
];
/// A shop takes its payments as before without these.
const DISPENSABLE: [&str; 6] = [
    "public_url",
    "shop.logo",
    "checkout.",
    "gateway.timeout",
    "gateway.proxy",
    "gateway.ca_file",
];

/// Where a settings file asks for more than a stored merchant may have. Each gives its reason.
#[derive(Default, Serialize)]
pub(crate) struct Remarks {
    pub left_out: Vec<String>,
    /// These stay in. Another service may allow what this one would not, such as a private address.
    #[serde(skip)]
    pub faults: Vec<String>,
}

impl Document {
    /// Its secrets are written out, and its logos are inside.
    pub(crate) fn of_settings_file(
        path: &Path,
        settings: &Settings,
    ) -> anyhow::Result<(Self, Remarks)> {
        if settings.gateway.is_none() {
            bail!(
                "the settings have no [gateway], so they describe no merchant that another service could take"
            );
        }
        let mut table: Table = file::read(path)?;
        let shared = THE_SERVICES.iter().filter(|key| remove(&mut table, key));
        let left_out =
            Vec::from_iter(shared.map(|key| format!("{key}: only a settings file can have this")));
        table.retain(|key, _| A_MERCHANTS.contains(&key));
        for key in ["gateway", "webhooks"] {
            table.get_mut(key).map(write_out_secrets).transpose()?;
        }
        for (section, key) in LOGOS {
            if let Some(Value::String(logo)) = table.get_mut(section).and_then(|it| it.get_mut(key))
            {
                *logo = Image::read(&file::resolve(&logo))
                    .map_err(|it| anyhow!(it))?
                    .data_url();
            }
        }

        let (mut document, mut remarks) = (
            Self(table),
            Remarks {
                left_out,
                faults: Vec::new(),
            },
        );
        // A fault can hide the next one.
        while let Err(faults) = document.check(&settings.app, settings) {
            let is_dispensable = |key: &str| DISPENSABLE.iter().any(|it| key.starts_with(it));
            let Some(fault) = faults
                .iter()
                .find(|it| is_dispensable(&it.key) && remove(&mut document.0, &it.key))
            else {
                remarks.faults = faults.iter().map(Fault::to_string).collect();
                break;
            };
            remarks.left_out.push(fault.to_string());
        }
        Ok((document, remarks))
    }
}

/// Goes through `[gateway]`, its former accounts, or the webhooks.
fn write_out_secrets(value: &mut Value) -> anyhow::Result<()> {
    match value {
        Value::Array(tables) => tables.iter_mut().try_for_each(write_out_secrets),
        Value::Table(table) => {
            table
                .iter_mut()
                .try_for_each(|(key, value)| match (key.as_str(), value) {
                    ("former", accounts) => write_out_secrets(accounts),
                    ("headers", Value::Table(headers)) => {
                        headers.iter_mut().try_for_each(|(_, it)| write_out(it))
                    }
                    (key, secret) if SECRETS.contains(&key) => write_out(secret),
                    _ => Ok(()),
                })
        }
        _ => Ok(()),
    }
}

/// Puts the value itself in place of `{ env = … }` or `{ file = … }`.
fn write_out(secret: &mut Value) -> anyhow::Result<()> {
    match secret {
        Value::Array(secrets) => return secrets.iter_mut().try_for_each(write_out),
        Value::Table(table) => {
            let end = table.remove("expires");
            let value = Secret::deserialize(table.clone())?.expose().to_owned();
            *secret = match end {
                Some(end) => {
                    Table::from_iter([("value".into(), value.into()), ("expires".into(), end)])
                        .into()
                }
                None => value.into(),
            };
        }
        _ => {}
    }
    Ok(())
}

/// False if the table has no such key.
fn remove(table: &mut Table, dotted: &str) -> bool {
    match dotted.split_once('.') {
        Some((first, rest)) => {
            (table.get_mut(first).and_then(Value::as_table_mut)).is_some_and(|it| remove(it, rest))
        }
        None => table.remove(dotted).is_some(),
    }
}
