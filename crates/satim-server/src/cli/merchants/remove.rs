use std::io::{self, IsTerminal, Write};

use anyhow::ensure;
use serde_json::json;

use super::Chosen;
use crate::cli::existing::{self, Target};
use crate::cli::layout::count;
use crate::cli::{Output, actor};
use crate::service::merchants::moving::Removal;

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    #[command(flatten)]
    chosen: Chosen,
    /// Do not ask for the name to be typed
    #[arg(long, short)]
    yes: bool,
}

pub(super) async fn run(
    Arguments { chosen, yes }: Arguments,
    target: &Target,
    output: Output,
) -> anyhow::Result<()> {
    let (name, actor) = (chosen.required(target)?, actor::name());
    let removal = existing::with_service(&target.config, async |service| {
        let removal = service.plan_removal(name, &actor).await?;
        if !yes && io::stdin().is_terminal() {
            confirm(name, &removal)?;
        }
        service.remove_merchant(&removal, &actor).await?;
        Ok(removal)
    })
    .await?;
    let report = json!({
        "name": name,
        "result": "removed",
        "payments": removal.payments,
        "undelivered_events": removal.undelivered_events,
    });
    let text = format!(
        "Removed {name}, with {}. The audit log is kept.",
        contents(&removal)
    );
    Ok(output.print(&report, text)?)
}

fn contents(removal: &Removal) -> String {
    let payments = count(removal.payments, "payment");
    match removal.undelivered_events {
        0 => payments,
        events => format!(
            "{payments} and {} that its shop never received",
            count(events, "event")
        ),
    }
}

fn confirm(name: &str, removal: &Removal) -> anyhow::Result<()> {
    write!(
        io::stderr(),
        "This deletes {name} for ever, with {}.\n\
         `satim merchants export` can save it first.\n\
         Type its name to go on: ",
        contents(removal)
    )?;
    let mut typed = String::new();
    io::stdin().read_line(&mut typed)?;
    ensure!(
        typed.trim() == name,
        "that is not its name, so {name} was not removed"
    );
    Ok(())
}
