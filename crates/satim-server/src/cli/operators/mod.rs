mod invite;
mod list;

use std::process::ExitCode;

use anyhow::{bail, ensure};
use serde_json::json;

use super::existing::{self, Target};
use super::layout::{printable, time};
use super::{Output, actor, output};
use crate::service::Service;
use crate::service::people::Person;
use crate::settings::OperatorName;

/// Invite and manage the people who use the console
#[derive(clap::Subcommand)]
#[command(
    after_help = "Example:\n  satim operators invite accounts@example.dz --role administrator"
)]
pub(super) enum Command {
    Invite(invite::Arguments),
    /// List the operators, and the invitations that are still open
    #[command(after_help = "Example:\n  satim operators list --merchant librairie")]
    List,
    /// Forget somebody's wrong passwords and codes, so that they can try again now
    #[command(after_help = "Example:\n  satim operators unlock accounts@example.dz")]
    Unlock(Who),
    /// Print a link that lets somebody choose a new password
    #[command(after_help = "Example:\n  satim operators reset accounts@example.dz")]
    Reset(Who),
    /// Turn off the TOTP of somebody who has lost their phone and their recovery codes
    #[command(after_help = "Example:\n  satim operators remove-totp accounts@example.dz")]
    RemoveTotp(Who),
    /// Remove somebody and their invitations: from the merchant that --merchant names, or else from the whole service
    #[command(
        after_help = "Example:\n  satim operators remove accounts@example.dz --merchant librairie"
    )]
    Remove(Who),
}

#[derive(clap::Args)]
pub(super) struct Who {
    /// An e-mail address, a name of the settings file, or an id from `satim operators list`
    name: String,
}

pub(super) async fn run(
    command: Command,
    target: &Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let merchant = target.merchant.as_deref();
    let work = async |service: &Service| {
        if let Some(name) = merchant {
            let is_known = name == service.name() || service.listing().get(name).is_some();
            ensure!(
                is_known,
                crate::service::Refusal::NoSuchMerchant(name.into())
            );
        }
        match &command {
            Command::Invite(arguments) => invite::run(arguments, service, merchant, output).await,
            Command::List => list::run(service, merchant, output).await,
            Command::Unlock(who) => {
                unlock(service, who.all(service, merchant).await?, who, output).await
            }
            Command::Reset(who) => reset(service, who.one(service, merchant).await?, output).await,
            Command::RemoveTotp(who) => {
                remove_totp(service, who.one(service, merchant).await?, output).await
            }
            Command::Remove(who) => remove(service, who, merchant, output).await,
        }
    };
    match command {
        // It is how a new service gets its first administrator.
        Command::Invite(_) => existing::with_new_or_existing(&target.config, work).await,
        _ => existing::with_service(&target.config, work).await,
    }?;
    Ok(ExitCode::SUCCESS)
}

impl Who {
    fn is(&self, name: &str) -> bool {
        OperatorName::fold(name) == OperatorName::fold(&self.name)
    }

    /// Several accounts may have one address.
    async fn all(&self, service: &Service, merchant: Option<&str>) -> anyhow::Result<Vec<Person>> {
        let mut people = list::people(service, merchant).await?;
        people.retain(|it| self.is(&it.name) || self.is(&it.id));
        Ok(people)
    }

    async fn one(&self, service: &Service, merchant: Option<&str>) -> anyhow::Result<Person> {
        let mut people = self.all(service, merchant).await?;
        if people.len() > 1 {
            let ids = Vec::from_iter(people.iter().map(|it| &*it.id)).join(", ");
            bail!(
                "several accounts have that address: add --merchant, or give one of the ids {ids}. \
                 `satim operators list` shows their roles"
            );
        }
        people.pop().ok_or_else(|| self.unknown())
    }

    fn unknown(&self) -> anyhow::Error {
        anyhow::anyhow!(
            "there is no operator {:?} here: `satim operators list` shows them",
            self.name
        )
    }
}

async fn unlock(
    service: &Service,
    people: Vec<Person>,
    who: &Who,
    output: Output,
) -> anyhow::Result<()> {
    let name = &people.first().ok_or_else(|| who.unknown())?.name;
    let actor = actor::name();
    let mut change = service.change(&actor).await?;
    for person in &people {
        change.unlock(person).await?;
    }
    change.commit().await?;
    let text = format!("{} can try to log in again.", printable(name));
    Ok(output.print(&json!({ "name": name, "unlocked": true }), text)?)
}

async fn reset(service: &Service, person: Person, output: Output) -> anyhow::Result<()> {
    let actor = actor::name();
    let mut change = service.change(&actor).await?;
    let link = change.print_reset_link(&person.id, None, None).await?;
    change.commit().await?;
    let text = format!(
        "Give this link to {}. It works once, until {}:\n\n{}",
        person.name,
        time(link.expires_at),
        link.url
    );
    let facts = json!({ "id": person.id, "name": person.name, "url": link.url, "expires_at": link.expires_at });
    Ok(output.print(&facts, text)?)
}

async fn remove_totp(service: &Service, person: Person, output: Output) -> anyhow::Result<()> {
    let actor = actor::name();
    let mut change = service.change(&actor).await?;
    change.disable_totp(&person).await?;
    change.commit().await?;
    let text = format!(
        "{} now logs in with a password alone.",
        printable(&person.name)
    );
    Ok(output.print(
        &json!({ "id": person.id, "name": person.name, "totp": false }),
        text,
    )?)
}

async fn remove(
    service: &Service,
    who: &Who,
    merchant: Option<&str>,
    output: Output,
) -> anyhow::Result<()> {
    let people = who.all(service, merchant).await?;
    let mut invitations = service.invitations(merchant).await?;
    invitations.retain(|it| who.is(&it.email));
    if people.is_empty() && invitations.is_empty() {
        return Err(who.unknown());
    }
    let actor = actor::name();
    let mut change = service.change(&actor).await?;
    for invitation in &invitations {
        change.withdraw(invitation).await?;
    }
    for person in &people {
        match merchant {
            Some(_) => change.remove_role(&person.id, merchant).await?,
            None => change.remove_person(&person.id).await?,
        }
    }
    let was_the_last =
        people.iter().any(|it| it.is_administrator) && !change.has_administrator().await?;
    change.commit().await?;
    if was_the_last {
        output::warn("the service has no administrator now: `satim operators invite` makes one");
    }
    let ids = Vec::from_iter(people.iter().map(|it| &it.id));
    let text = format!(
        "{} is removed from {}.",
        printable(who.name.trim()),
        merchant.unwrap_or("the service")
    );
    let facts = json!({ "removed": ids, "withdrawn_invitations": invitations.len() });
    Ok(output.print(&facts, text)?)
}
