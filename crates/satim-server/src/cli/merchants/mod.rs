mod apply;
mod export;
mod import;
mod remove;
mod show;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::bail;
use serde_json::json;

use super::existing::{self, Target};
use super::{Output, actor};
use crate::service::Service;

/// Add and manage the merchants that the database holds. A running service follows within 5 s
#[derive(clap::Subcommand)]
#[command(after_help = "Examples:
  satim merchants apply librairie librairie.toml
  satim merchants list")]
pub(super) enum Command {
    /// Add a merchant, or replace its settings, from a TOML file
    ///
    /// The file has the [shop], [gateway], [checkout] and [[webhooks]] tables of the settings, and
    /// may have a public_url. Secrets are written out, and logos are beside the file.
    #[command(after_help = "Example:\n  satim merchants apply librairie librairie.toml")]
    Apply {
        /// A short name that never changes: letters, digits, '-', '_' and '.'
        name: String,
        /// Its settings
        file: PathBuf,
    },
    /// List the merchants
    #[command(after_help = "Example:\n  satim merchants list")]
    List,
    /// Show a merchant's settings, without its secrets
    #[command(after_help = "Example:\n  satim merchants show librairie")]
    Show(Chosen),
    /// Refuse a merchant's new payments. Its earlier ones are still checked, refunded and reported
    #[command(after_help = "Example:\n  satim merchants suspend librairie")]
    Suspend(Chosen),
    /// Let a suspended merchant take payments again
    #[command(after_help = "Example:\n  satim merchants resume librairie")]
    Resume(Chosen),
    /// Write a merchant's settings, keys, payments and events to a file, even while the service runs
    ///
    /// The file's secrets are encrypted under a new key, which goes in FILE.key. The merchant of the
    /// settings file can be exported too. To move a merchant, suspend it first.
    #[command(after_help = "Example:\n  satim merchants export librairie librairie.satim")]
    Export(export::Arguments),
    /// Add a merchant from the file that another service exported
    ///
    /// That service may have gone on since, so this is a restore of the merchant: its open refunds
    /// are not sent, and the gateway is searched for later orders. If it is interrupted, run it again.
    #[command(after_help = "Example:\n  satim merchants import librairie.satim")]
    Import(import::Arguments),
    /// Delete a merchant and all its data. It is refused while any of its money is unsettled
    ///
    /// The audit log is kept. If it is interrupted, run it again.
    #[command(after_help = "Example:\n  satim merchants remove librairie")]
    Remove(remove::Arguments),
}

#[derive(clap::Args)]
pub(super) struct Chosen {
    /// The merchant. --merchant names it too
    name: Option<String>,
}

impl Chosen {
    /// None if neither names one.
    fn name<'a>(&'a self, target: &'a Target) -> anyhow::Result<Option<&'a str>> {
        match (&self.name, &target.merchant) {
            (Some(name), Some(other)) if name != other => {
                bail!("the command names the merchant {name:?}, and --merchant names {other:?}")
            }
            (name, other) => Ok(name.as_deref().or(other.as_deref())),
        }
    }

    /// For a change that a forgotten name must not make to the home merchant.
    fn required<'a>(&'a self, target: &'a Target) -> anyhow::Result<&'a str> {
        let name = self.name(target)?;
        anyhow::Context::context(name, "name the merchant: `satim merchants list` shows them")
    }
}

pub(super) async fn run(
    command: Command,
    target: &Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let config = &target.config;
    match command {
        Command::Apply { name, file } => {
            let chosen = Chosen { name: Some(name) };
            apply::run(chosen.required(target)?, &file, config, output).await
        }
        Command::Export(arguments) => export::run(arguments, target, output).await,
        Command::Import(arguments) => import::run(arguments, target, output).await,
        Command::Remove(arguments) => remove::run(arguments, target, output).await,
        Command::List => {
            existing::with_service(config, async |service| show::list(service, output).await).await
        }
        Command::Show(chosen) => {
            let name = chosen.name(target)?;
            existing::with_service(config, async |service| {
                show::one(service, name, output).await
            })
            .await
        }
        Command::Suspend(ref chosen) | Command::Resume(ref chosen) => {
            let (name, is_suspended) = (
                chosen.required(target)?,
                matches!(command, Command::Suspend(_)),
            );
            existing::with_service(config, async |service| {
                suspend(service, name, is_suspended, output).await
            })
            .await
        }
    }?;
    Ok(ExitCode::SUCCESS)
}

async fn suspend(
    service: &Service,
    name: &str,
    is_suspended: bool,
    output: Output,
) -> anyhow::Result<()> {
    service.call_off_removal(name, &actor::name()).await?;
    let has_changed = service
        .suspend_merchant(name, is_suspended, &actor::name())
        .await?;
    let status = if is_suspended { "suspended" } else { "active" };
    let text = match (has_changed, is_suspended) {
        (false, _) => format!("{name} was {status} already."),
        (true, true) => format!(
            "{name} takes no new payment. Its earlier ones are still checked and can be refunded."
        ),
        (true, false) => format!("{name} takes payments again."),
    };
    Ok(output.print(&json!({ "name": name, "status": status }), text)?)
}
