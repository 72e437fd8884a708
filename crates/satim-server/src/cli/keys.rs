use std::io::{IsTerminal, stdout};
use std::process::ExitCode;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use jiff::Timestamp;
use secrecy::ExposeSecret;
use serde_json::json;

use super::existing::{self, Target};
use super::layout::{self, Table};
use super::{Output, actor};
use crate::service::keys::{self, NewKey, Scope};
use crate::service::{Refusal, Service};
use crate::text::dates;

/// Make, list and revoke named API keys. A running service follows at once
#[derive(clap::Subcommand)]
#[command(
    after_help = "Example:\n  satim keys create --name website --scope read --scope payments"
)]
pub(super) enum Command {
    /// Make a key, and print it this once
    ///
    /// Into a pipe or a file it prints {"id", "key"}, even without --json.
    #[command(after_help = "\
Examples:
  satim keys create --name website --scope read --scope payments
  satim keys create --name prometheus --scope metrics | jq -r .key")]
    Create(Creation),
    /// List the keys, and when each was last used
    #[command(after_help = "Example:\n  satim keys list --merchant librairie")]
    List,
    /// Stop a key from working, for good
    #[command(after_help = "Example:\n  satim keys revoke key_3f9a1c0b7d2e")]
    Revoke {
        /// The key's id, from `satim keys list`
        id: String,
    },
}

#[derive(clap::Args)]
pub(super) struct Creation {
    /// What uses the key. Timelines show this name
    #[arg(long)]
    name: String,
    /// What the key may do. Give one or more
    #[arg(long = "scope", value_name = "SCOPE", required = true, value_delimiter = ',', value_parser = scope())]
    scopes: Vec<Scope>,
    /// It stops working when this day begins in Algiers, or at this RFC 3339 time
    #[arg(long, value_name = "DATE", value_parser = dates::start)]
    expires: Option<Timestamp>,
}

fn scope() -> impl TypedValueParser<Value = Scope> {
    let names = Scope::ALL.map(<&str>::from);
    PossibleValuesParser::new(names).try_map(|name| name.parse::<Scope>())
}

pub(super) async fn run(
    command: Command,
    target: &Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let may_come_first = matches!(command, Command::Create(_)) && target.merchant.is_none();
    // The merchant is not opened: a key must be revoked even if its settings are broken.
    let work = async |service: &Service| {
        let merchant = target.merchant.as_deref().unwrap_or(service.name());
        match command {
            Command::Create(creation) => create(service, merchant, creation, output).await,
            Command::List => list(service, merchant, output).await,
            Command::Revoke { id } => revoke(service, merchant, id.trim(), output).await,
        }
    };
    match may_come_first {
        true => existing::with_new_or_existing(&target.config, work).await?,
        false => existing::with_service(&target.config, work).await?,
    }
    Ok(ExitCode::SUCCESS)
}

async fn create(
    service: &Service,
    merchant: &str,
    creation: Creation,
    mut output: Output,
) -> anyhow::Result<()> {
    let new = NewKey {
        request: &rand::random::<u128>().to_string(),
        name: &creation.name,
        scopes: creation.scopes.into_iter().collect(),
        expires_at: creation.expires,
    };
    let (id, key) = service.create_key(merchant, new, &actor::name()).await?;
    let key = key.expose_secret();
    output.json |= !stdout().is_terminal();
    let text = format!("{key}\n\nCopy this key now: it is not shown again. Its id is {id}.");
    Ok(output.print(&json!({ "id": id, "key": key }), text)?)
}

async fn list(service: &Service, merchant: &str, output: Output) -> anyhow::Result<()> {
    if merchant != service.name() && service.listing().get(merchant).is_none() {
        return Err(Refusal::NoSuchMerchant(merchant.into()).into());
    }
    let keys = keys::list((&service.database.for_app(merchant)?).into()).await?;
    let headings = [
        "ID",
        "NAME",
        "BEGINS",
        "SCOPES",
        "STATUS",
        "LAST USED",
        "EXPIRES",
    ];
    let mut table = Table::headed(&headings);
    let time = |time: Option<Timestamp>| time.map_or("never".into(), layout::time);
    for key in &keys {
        table.row(&[
            &key.id,
            &key.name,
            &key.prefix,
            &Scope::join(&key.scopes, ","),
            &key.status,
            &time(key.last_used_at),
            &time(key.expires_at),
        ]);
    }
    let text = match keys.is_empty() {
        true => format!("{merchant} has no named key."),
        false => table.to_string(),
    };
    Ok(output.print(&json!({ "data": keys }), text)?)
}

async fn revoke(service: &Service, merchant: &str, id: &str, output: Output) -> anyhow::Result<()> {
    let key = service.revoke_key(merchant, id, &actor::name()).await?;
    // What was typed is not repeated: it may be the key itself.
    let key = key.with_context(|| {
        format!("{merchant} has no key with that id: `satim keys list` shows the ids, and --merchant chooses another merchant")
    })?;
    let text = match key.revoked_at {
        Some(_) => format!("{id} ({}) was revoked already.", key.name),
        None => format!("{id} ({}) no longer works.", key.name),
    };
    Ok(output.print(&json!({ "id": id, "status": "revoked" }), text)?)
}
