use std::path::PathBuf;

use anyhow::Context;

use super::Chosen;
use crate::cli::existing::{self, Target};
use crate::cli::layout::{count, printable, time};
use crate::cli::{Output, actor, output};
use crate::service::merchants::Status;
use crate::service::merchants::moving::{Imported, key_beside};

#[derive(clap::Args)]
#[command(allow_missing_positional = true)]
pub(in crate::cli) struct Arguments {
    /// Its name in this service [default: the one that it had]
    name: Option<String>,
    /// A file that `satim merchants export` wrote
    file: PathBuf,
    /// The file's key [default: FILE.key]
    #[arg(long, value_name = "FILE")]
    key_file: Option<PathBuf>,
}

pub(super) async fn run(
    Arguments {
        name,
        file,
        key_file,
    }: Arguments,
    target: &Target,
    output: Output,
) -> anyhow::Result<()> {
    let (chosen, key) = (
        Chosen { name },
        key_file.unwrap_or_else(|| key_beside(&file)),
    );
    let name = chosen.name(target)?;
    let imported = existing::with_new_or_existing(&target.config, async |service| {
        (service.import_merchant(&file, &key, name, &actor::name())).await
    });
    let imported =
        (imported.await).with_context(|| format!("{} was not imported", file.display()))?;
    for warning in &imported.warnings {
        output::warn(printable(warning));
    }
    Ok(output.print(&imported, text(&imported))?)
}

fn text(imported: &Imported) -> String {
    let Imported { name, .. } = imported;
    let mut text = format!(
        "Imported {name} as it was at {} (Algiers), with {} and {}.\n",
        time(imported.exported_at),
        count(imported.payments, "payment"),
        count(imported.events, "event"),
    );
    if imported.unknown_operations > 0 {
        let operations = count(imported.unknown_operations, "open operation");
        text += &format!("{operations} became unknown, and will not be sent from here.\n");
    }
    let resume = match imported.status {
        Status::Suspended => {
            format!("Run `satim merchants resume {name}`: it is suspended, as it was in the file.")
        }
        _ => "Suspend it at once on the other service: it is active here, as it was in the file."
            .into(),
    };
    format!(
        "{text}
The service now searches the gateway for orders made since the export. Until that is over, no
customer can start paying. Refunds of earlier orders wait for the settling period.

Next:
  1. Run `satim reconcile --merchant {name}`. It waits for the search, and says if a person is needed.
  2. Point the shop at this service. Its checkout links now begin with {}.
     A shop that polls /v1/events must start again without a cursor.
  3. {resume}
  4. Remove it from the other service, and delete the file and its key.
  5. Invite its people, who were not in the file.",
        printable(&imported.public_url)
    )
}
