//! What needs a person, the most pressing first.

use std::time::Duration;

use satim::CircuitState;

use crate::console::failure::Failure;
use crate::console::frame::Frame;
use crate::service::Service;

/// A job that is due waits this long only if no worker runs, or none keeps up.
const STALLED_AFTER: Duration = Duration::from_secs(120);

pub(super) struct Alert {
    /// Names its texts.
    pub cause: &'static str,
    /// How many, or since when.
    pub figure: String,
    /// Where it is dealt with, if that is in the console.
    pub page: Option<&'static str>,
}

pub(super) async fn all(service: &Service, frame: &Frame<'_>) -> Result<Vec<Alert>, Failure> {
    let counted = |cause, count: u64, page| {
        (count > 0).then(|| Alert {
            cause,
            figure: frame.number(count),
            page: Some(page),
        })
    };
    let since = |time| {
        frame
            .t
            .with("console-since", &[("time", &frame.time(time))])
    };
    let (stats, now) = (service.database.stats().await?, service.database.now());
    let mut alerts = Vec::new();

    let longest_wait = stats
        .kinds
        .iter()
        .map(|kind| kind.oldest_due)
        .max()
        .unwrap_or_default();
    if longest_wait >= STALLED_AFTER {
        let figure = since(now.saturating_sub(longest_wait).unwrap_or(now));
        alerts.push(Alert {
            cause: "worker",
            figure,
            page: Some("/deliveries?show=waiting"),
        });
    }
    if let Some(gateway) = &service.gateway {
        let attention = gateway.payments.attention().await?;
        // The circuit is this instance's alone, and failed reads are everybody's.
        if attention.unreadable_since.is_some()
            || gateway.client.circuit_state() == CircuitState::Open
        {
            alerts.push(Alert {
                cause: "gateway",
                figure: attention.unreadable_since.map(since).unwrap_or_default(),
                page: None,
            });
        }
        alerts.extend(counted(
            "reviews",
            attention.open_reviews,
            "/payments?status=in_review",
        ));
        alerts.extend(counted(
            "unknown",
            attention.unknown_operations,
            "/payments?status=unknown_operation",
        ));
    }
    alerts.extend(counted("dead", stats.dead, "/deliveries?show=dead"));
    Ok(alerts)
}
