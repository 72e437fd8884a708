//! Writing an export to the file that `--output` names.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::pin::pin;

use anyhow::Context;
use futures_util::{Stream, TryStreamExt};
use serde_json::json;

use super::Output;
use crate::settings::secrets;

pub(super) async fn pour(
    chunks: impl Stream<Item = Result<Vec<u8>, satim_payments::Error>>,
    mut to: impl Write,
) -> anyhow::Result<()> {
    let mut chunks = pin!(chunks);
    while let Some(chunk) = chunks.try_next().await? {
        to.write_all(&chunk)?;
    }
    Ok(to.flush()?)
}

/// Fails if the file exists.
pub(super) async fn write_new(
    path: &Path,
    output: Output,
    write: impl AsyncFnOnce(File) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    let name = path.display();
    let file = secrets::create_new(path).with_context(|| format!("cannot write {name}"))?;
    if let Err(error) = write(file).await {
        // Half an export must not pass for a whole one.
        drop(std::fs::remove_file(path));
        return Err(error.context(format!("cannot write {name}")));
    }
    Ok(output.print(
        &json!({ "file": name.to_string() }),
        format_args!("Wrote {name}."),
    )?)
}
