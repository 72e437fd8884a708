use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use serde::Serialize;

use super::Chosen;
use crate::cli::existing::{self, Target};
use crate::cli::layout::{count, printable};
use crate::cli::{Output, actor, output, signals};
use crate::service::merchants::Status;
use crate::service::merchants::moving::{Exported, describe_unsettled, key_beside};

#[derive(clap::Args)]
pub(in crate::cli) struct Arguments {
    /// The merchant. --merchant names it too
    name: Option<String>,
    /// The file to write. Nothing is overwritten
    file: Option<PathBuf>,
    /// Another way to name that file
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    output: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report<'a> {
    name: &'a str,
    file: String,
    key_file: String,
    #[serde(flatten)]
    exported: &'a Exported,
}

pub(super) async fn run(
    arguments: Arguments,
    target: &Target,
    output: Output,
) -> anyhow::Result<()> {
    let (name, file) = match (arguments.name, arguments.file.or(arguments.output)) {
        (name, Some(file)) => (name, file),
        (Some(file), None) if target.merchant.is_some() => (None, file.into()),
        _ => bail!(
            "name the merchant and the file, as in `satim merchants export librairie librairie.satim`"
        ),
    };
    let (chosen, config) = (Chosen { name }, &target.config);
    let name = chosen.name(target)?;
    let (name, exported) = existing::with_service(config, async |service| {
        let (name, actor) = (name.unwrap_or(service.name()), actor::name());
        let interrupted = signals::stop_requested()?;
        let exported = tokio::select! {
            exported = service.export_merchant(name, &file, config, &actor) => exported,
            () = interrupted => Err(anyhow!("interrupted")),
        };
        let exported = exported.with_context(|| format!("{name} was not exported"))?;
        Ok((name.to_owned(), exported))
    })
    .await?;
    warn(&name, &exported);
    let report = Report {
        name: &name,
        file: file.display().to_string(),
        key_file: key_beside(&file).display().to_string(),
        exported: &exported,
    };
    Ok(output.print(&report, text(&name, &file, &exported))?)
}

fn warn(name: &str, exported: &Exported) {
    for fault in &exported.remarks.faults {
        output::warn(format_args!(
            "an import may refuse this file: {}",
            printable(fault)
        ));
    }
    for setting in &exported.remarks.left_out {
        output::warn(format_args!("left out of the file: {}", printable(setting)));
    }
    if exported.status != Status::Suspended {
        output::warn(format_args!(
            "{name} is not suspended, so it goes on taking payments that the file lacks. To move it, \
             run `satim merchants suspend {name}`, and export it again"
        ));
    }
    if !exported.unsettled.is_empty() {
        output::warn(format_args!(
            "some of {name}'s money is unsettled. Settle it here and export again, or each service will \
             ask you to settle its own copy:\n{}",
            describe_unsettled(&exported.unsettled, name)
        ));
    }
}

fn text(name: &str, file: &Path, exported: &Exported) -> String {
    let (key, file) = (key_beside(file), file.display());
    let last = match exported.is_home {
        true => "Stop this service, once it has no other merchant.".into(),
        false => format!("Here, run `satim merchants remove {name}`."),
    };
    format!(
        "Wrote {file}, with {} and {} of {name}.
Its key is in {}. Whoever has both files has the merchant's gateway password.

To move the merchant:
  1. Copy both files, and run `satim merchants import {file}` on the other service.
  2. Point the shop and the checkout address at that service, and resume the merchant there.
  3. {last}",
        count(exported.payments, "payment"),
        count(exported.events, "event"),
        key.display(),
    )
}
