//! Alerts, the heartbeat and backups. It opens no database, sends nothing and writes no backup.

use std::path::Path;

use anyhow::Context;

use super::Report;
use crate::service::backups::ensure_room;
use crate::settings::{Backups, Settings, secrets};

pub(super) fn check_alerts(settings: &Settings, report: &mut Report) {
    let to = Vec::from_iter(settings.alerts.to.iter().map(ToString::to_string));
    if to.is_empty() && settings.is_live() {
        report.warn(
            "alerts",
            "nobody is told by e-mail of a review, or of a gateway that fails",
            "Put an address in alerts.to, unless Prometheus watches this service.",
        );
    } else if !to.is_empty() && settings.mail.is_some() {
        let detail = format!(
            "they go to {}; `satim alerts test` sends one",
            to.join(", ")
        );
        report.pass("alerts", detail);
    }
}

pub(super) fn check_service(settings: &Settings, report: &mut Report) {
    let alerts = &settings.alerts;
    if alerts.heartbeat.is_some() {
        let seconds = alerts.heartbeat_interval.as_secs();
        report.pass(
            "heartbeat",
            format!("the service calls its URL every {seconds} s"),
        );
    } else if settings.is_live() {
        report.warn(
            "heartbeat",
            "nobody is told if the service itself stops",
            "Set alerts.heartbeat to the URL that a monitoring service gives you, unless Prometheus watches this service.",
        );
    }
    match (settings.database.sqlite_file(), &settings.backups) {
        (Some(file), Some(backups)) => check_backups(backups, file, report),
        (Some(_), None) if settings.is_live() => report.warn(
            "backups",
            "the service makes no backups",
            "Set backups.directory, unless you schedule `satim backup` yourself.",
        ),
        _ => {}
    }
}

fn check_backups(backups: &Backups, database: &Path, report: &mut Report) {
    let directory = &backups.directory.0;
    let trial = directory.join(format!(".satim-check-{}", rand::random::<u32>()));
    let written = secrets::create_new(&trial).and_then(|_| std::fs::remove_file(&trial));
    let written =
        written.with_context(|| format!("cannot write in the folder {}", directory.display()));
    match written.and_then(|()| ensure_room(directory, database)) {
        Ok(()) => {
            let interval = jiff::SignedDuration::try_from(backups.interval.0).unwrap_or_default();
            let (folder, keep) = (directory.display(), backups.keep);
            report.pass("backups", format!("one goes to {folder} every {interval:#}, and {keep} are kept"));
        }
        Err(error) => report.fail(
            "backups",
            format!("{error:#}"),
            "backups.directory must be a folder that exists, that the service's user can write to, and that has room.",
        ),
    }
}
