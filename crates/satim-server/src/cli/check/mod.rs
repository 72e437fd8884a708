//! What would stop a payment, and how to mend it. Each file here looks at one area.

mod mail;
mod merchants;
mod report;
mod safeguards;
mod settings;
mod start;
mod state;
mod stored;

use std::path::Path;
use std::process::ExitCode;

use self::report::Report;
use super::Output;
use super::existing::Target;
use crate::service::checks;
use crate::settings::Settings;

/// Find what would stop a payment or a certification, and say how to mend it
///
/// It opens the database, logs in to the mail server, and asks the gateway about an order that does
/// not exist. No order is created, no money moves, and nothing is migrated. It exits with 1 if
/// anything fails; a warning does not count. With --merchant, it checks that merchant alone.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  satim check --config /etc/satim/satim.toml\n  satim check --merchant librairie"
)]
pub(super) struct Arguments;

pub(super) async fn run(target: &Target, output: Output) -> anyhow::Result<ExitCode> {
    let (config, mut report) = (&target.config, Report::default());
    match Settings::read(config) {
        Ok(settings) => match target.merchant.as_deref().filter(|it| *it != settings.app) {
            Some(name) => {
                if stored::can_hold_merchants(&settings, &mut report).await {
                    merchants::check_one(name, config, &mut report).await;
                }
            }
            None => examine(settings, config, &mut report).await,
        },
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
    settings::check_api_keys(&settings, report);
    report.include(checks::secrets(&settings, &[]));
    settings::check_console(&settings, report);
    safeguards::check_service(&settings, report);
    check_payments(&settings, report).await;
    start::check(settings, faults.is_empty(), report).await;
}

/// What one merchant needs to take a payment, and to be certified.
async fn check_payments(settings: &Settings, report: &mut Report) {
    if settings.gateway.is_some() {
        report.include(checks::gateway(settings).await);
        report.include(checks::public_url(settings));
        report.include(checks::certification(settings));
    }
    if settings.gateway.is_some() || !settings.alerts.to.is_empty() {
        mail::check(settings.mail.as_ref(), &settings.public_url(), report).await;
    }
    safeguards::check_alerts(settings, report);
}
