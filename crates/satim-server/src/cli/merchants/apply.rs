use std::path::Path;

use serde_json::json;

use crate::cli::layout::printable;
use crate::cli::{Output, actor, existing};
use crate::service::Refusal;
use crate::service::merchants::{Applied, Edition};
use crate::settings::merchant::Document;

pub(super) async fn run(
    name: &str,
    file: &Path,
    config: &Path,
    output: Output,
) -> anyhow::Result<()> {
    let (document, actor) = (Document::read(file)?, actor::name());
    let applied = existing::with_new_or_existing(config, async |service| {
        (service.apply_merchant(name, document, Edition::File, &actor)).await
    });
    let Applied { is_new, changes } =
        applied.await.map_err(|error| match error.downcast_ref() {
            Some(Refusal::Invalid(_)) => {
                error.context(format!("{} was not applied", file.display()))
            }
            _ => error,
        })?;
    let (result, text) = match (is_new, changes.is_empty()) {
        (true, _) => (
            "created",
            format!(
                "Added the merchant {name}.\n\n\
                 To test its credentials  satim check --merchant {name}\n\
                 To give its shop a key   satim keys create --merchant {name} --name shop --scope read --scope payments"
            ),
        ),
        (false, true) => ("unchanged", format!("{name} has these settings already.")),
        (false, false) => (
            "updated",
            format!("Updated {name}: {}.", printable(&changes.join(", "))),
        ),
    };
    let report = json!({ "name": name, "result": result, "changes": changes });
    Ok(output.print(&report, text)?)
}
