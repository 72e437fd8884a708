use std::io::ErrorKind;
use std::path::Path;
use std::process::ExitCode;

use anyhow::anyhow;
use serde_json::json;

use super::{DEFAULT_CONFIG, Output};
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
        .replace("{encryption_key}", &secrets::new_encryption_key())
        .replace("{webhook_secret}", &secrets::new_webhook_secret());
    secrets::write_new(config, &text).map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => anyhow!("{name} exists already, and was left as it is"),
        _ => anyhow!("cannot write {name}: {error}"),
    })?;
    let option = if config == Path::new(DEFAULT_CONFIG) {
        String::new()
    } else {
        format!(" --config {config:?}")
    };
    output.print(
        &json!({ "file": name.to_string() }),
        format_args!(
            "Wrote {name}. Its [gateway] points at the simulator, where no money moves.\n\n\
             To try it       Start `satim simulator` in another terminal, then run `satim check{option}`.\n\
             To reach SATIM  Remove gateway.base_url, put in your SATIM credentials, and check again."
        ),
    )?;
    Ok(ExitCode::SUCCESS)
}
