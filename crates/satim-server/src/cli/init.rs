use std::io::ErrorKind;
use std::path::Path;
use std::process::ExitCode;

use anyhow::anyhow;
use serde_json::json;

use super::Output;
use crate::settings::secrets;

const TEMPLATE: &str = include_str!("../../templates/satim.toml");

/// Write a commented settings file with fresh secrets. Overwrites nothing
#[derive(clap::Args)]
#[command(after_help = "Example:\n  satim init --config /etc/satim/satim.toml")]
pub(super) struct Arguments;

pub(super) fn run(config: &Path, output: Output) -> anyhow::Result<ExitCode> {
    let name = config.display();
    let text = TEMPLATE
        .replace("{api_key}", &secrets::new_api_key())
        .replace("{webhook_secret}", &secrets::new_webhook_secret());
    secrets::write_new(config, &text).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => anyhow!("{name} exists already, and was left as it is"),
        _ => anyhow!("cannot write {name}: {error}"),
    })?;
    output.print(
        &json!({ "file": name.to_string() }),
        format_args!("Wrote {name}. Put your SATIM credentials in it, then run `satim check`."),
    )?;
    Ok(ExitCode::SUCCESS)
}
