//! Logs go to standard error.

use std::io::{IsTerminal, stderr};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::settings::{Log, LogFormat};

/// For a command that a person runs and watches.
pub(crate) const WARNINGS: Log = Log {
    format: LogFormat::Text,
    level: LevelFilter::WARN,
};

pub(crate) fn start(settings: Log) {
    // Only our own crates promise to log no secret, so the others are heard only when they fail.
    let filter = Targets::new()
        .with_target("satim", settings.level)
        .with_default(LevelFilter::ERROR);
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(stderr)
        .with_target(false)
        .log_internal_errors(false);
    let logs = tracing_subscriber::registry().with(filter);
    match settings.format {
        LogFormat::Json => logs
            .with(lines.json().flatten_event(true).with_current_span(false))
            .init(),
        LogFormat::Text => logs.with(lines.with_ansi(stderr().is_terminal())).init(),
    }
}
