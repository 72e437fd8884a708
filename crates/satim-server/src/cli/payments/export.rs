use std::io::Write;
use std::path::Path;
use std::pin::pin;

use anyhow::Context;
use futures_util::TryStreamExt;
use satim_payments::{CsvStyle, Filter, Payments};
use serde_json::json;

use crate::cli::Output;
use crate::settings::secrets;

pub(super) async fn export(
    payments: &Payments,
    filter: Filter,
    style: CsvStyle,
    mut to: impl Write,
) -> anyhow::Result<()> {
    let mut chunks = pin!(payments.export_csv(filter, style));
    while let Some(chunk) = chunks.try_next().await? {
        to.write_all(&chunk)?;
    }
    Ok(to.flush()?)
}

pub(super) async fn export_to_file(
    payments: &Payments,
    filter: Filter,
    style: CsvStyle,
    path: &Path,
    output: Output,
) -> anyhow::Result<()> {
    let name = path.display();
    let file = secrets::create_new(path).with_context(|| format!("cannot write {name}"))?;
    if let Err(error) = export(payments, filter, style, file).await {
        // Half an export must not pass for a whole one.
        drop(std::fs::remove_file(path));
        return Err(error.context(format!("cannot write {name}")));
    }
    Ok(output.print(
        &json!({ "file": name.to_string() }),
        format_args!("Wrote {name}."),
    )?)
}
