//! What would stop a payment, and how to mend it. Each file here looks at one area.

mod gateway;
mod mail;
mod report;
mod settings;
mod start;
mod state;

use std::path::Path;
use std::process::ExitCode;

use self::report::Report;
use super::Output;
use crate::settings::Settings;

/// Find what would stop a payment or a certification, and say how to mend it
///
/// It opens the database, logs in to the mail server, and asks the gateway about an order that does
/// not exist. No order is created and no money moves. It exits with 1 if anything fails; a warning
/// does not count.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  satim check --config /etc/satim/satim.toml")]
pub(super) struct Arguments;

pub(super) async fn run(config: &Path, output: Output) -> anyhow::Result<ExitCode> {
    let mut report = Report::default();
    match Settings::read(config) {
        Ok(settings) => examine(settings, config, &mut report).await,
        Err(error) => report.fail(
            "settings",
            format!("{error:#}"),
            "Fix this, then check again: nothing else could be looked at.",
        ),
    }
    output.print(&report, &report)?;
    Ok(if report.has_failure() {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}

async fn examine(settings: Settings, config: &Path, report: &mut Report) {
    let faults = settings.faults();
    for fault in &faults {
        report.fail(
            "settings",
            fault,
            format!(
                "Fix it in {}: the service will not start.",
                config.display()
            ),
        );
    }
    if faults.is_empty() {
        report.pass(
            "settings",
            format!(
                "{}, for the {} environment",
                config.display(),
                settings.environment
            ),
        );
    }
    settings::check_secrets(&settings, report);
    settings::check_console(&settings, report);
    if let Some(account) = &settings.gateway {
        gateway::check(account, &settings, report).await;
        settings::check_public_url(&settings, report);
        settings::check_certification(&settings, report);
        mail::check(settings.mail.as_ref(), &settings.public_url(), report).await;
    }
    start::check(settings, faults.is_empty(), report).await;
}
