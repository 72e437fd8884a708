use std::process::ExitCode;

use serde_json::json;

use super::Output;
use super::existing::{self, Target};

/// Try the alerts by e-mail
#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  satim alerts test")]
pub(super) enum Command {
    /// Send a test alert to each address in alerts.to
    ///
    /// It exits with 1 if the mail server does not take one of them.
    #[command(
        after_help = "Examples:\n  satim alerts test\n  satim alerts test --merchant librairie"
    )]
    Test,
}

pub(super) async fn run(
    Command::Test: Command,
    target: &Target,
    output: Output,
) -> anyhow::Result<ExitCode> {
    let results = existing::with_merchant(target, async |service, merchant| {
        service.send_test_alert(merchant).await
    })
    .await?;
    let data = results
        .iter()
        .map(|(to, error)| json!({ "to": to, "error": error }));
    let lines = results.iter().map(|(to, error)| match error {
        None => format!("Sent to {to}. Look in its spam folder too."),
        Some(error) => format!("Not sent to {to}: {error}."),
    });
    output.print(
        &json!({ "data": Vec::from_iter(data) }),
        Vec::from_iter(lines).join("\n"),
    )?;
    Ok(match results.iter().any(|(_, error)| error.is_some()) {
        true => ExitCode::FAILURE,
        false => ExitCode::SUCCESS,
    })
}
