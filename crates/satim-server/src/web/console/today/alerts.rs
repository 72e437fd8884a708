//! What needs a person, the most pressing first.

use std::time::Duration;

use satim::CircuitState;
use satim_payments::Recovery;

use crate::service::{Merchant, terminals};
use crate::web::console::ADOPT_COMMAND;
use crate::web::console::failure::Failure;
use crate::web::console::frame::Frame;
use crate::web::console::jobs::failing_webhooks;

/// A job that is due waits this long only if no worker runs, or none keeps up.
const STALLED_AFTER: Duration = Duration::from_secs(120);

pub(super) struct Alert {
    /// Names its texts.
    pub cause: &'static str,
    /// How many, or since when.
    pub figure: String,
    pub advice: String,
    /// Where it is dealt with, if that is in the console.
    pub page: Option<&'static str>,
}

pub(super) async fn all(merchant: &Merchant, frame: &Frame<'_>) -> Result<Vec<Alert>, Failure> {
    let alert = |cause, figure, page| Alert {
        cause,
        figure,
        advice: frame.name("advice", cause),
        page,
    };
    let counted = |cause, count: u64, page| {
        (count > 0).then(|| alert(cause, frame.number(count), Some(page)))
    };
    let since = |time| {
        frame
            .t
            .with("console-since", &[("time", &frame.time(time))])
    };
    let (stats, now) = (merchant.database.stats().await?, merchant.database.now());
    let mut alerts = Vec::new();

    let longest_wait = stats
        .kinds
        .iter()
        .map(|kind| kind.oldest_due)
        .max()
        .unwrap_or_default();
    if longest_wait >= STALLED_AFTER {
        let figure = since(now.saturating_sub(longest_wait).unwrap_or(now));
        alerts.push(alert("worker", figure, Some("/deliveries?show=waiting")));
    }
    if !terminals::unannounced(merchant).await?.is_empty() {
        let command = [("check", "satim check")];
        alerts.push(Alert {
            cause: "terminal",
            figure: String::new(),
            advice: frame.t.with("console-advice-terminal", &command),
            page: None,
        });
    }
    if let Some(gateway) = &merchant.gateway {
        if let Some(recovery) = gateway.payments.recovery().await? {
            alerts.push(of_recovery(&recovery, since(recovery.since), frame));
        }
        let attention = gateway.payments.attention().await?;
        // The circuit is this instance's alone, and failed reads are everybody's.
        if attention.unreadable_since.is_some()
            || gateway.client.circuit_state() == CircuitState::Open
        {
            let figure = attention.unreadable_since.map(since).unwrap_or_default();
            alerts.push(alert("gateway", figure, None));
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
    let failing = failing_webhooks(merchant).await?;
    if let Some(first) = failing.values().min() {
        let names = Vec::from_iter(failing.keys().copied()).join(", ");
        alerts.push(Alert {
            cause: "webhook",
            figure: since(*first),
            advice: frame.t.with("console-advice-webhook", &[("names", &names)]),
            page: Some("/deliveries?show=waiting"),
        });
    }
    alerts.extend(counted("dead", stats.dead, "/deliveries?show=dead"));
    Ok(alerts)
}

fn of_recovery(recovery: &Recovery, figure: String, frame: &Frame) -> Alert {
    let (cause, advice) = match recovery.obstacle {
        None => ("recovery", frame.t.get("console-advice-recovery")),
        Some(obstacle) => {
            let commands = [("adopt", ADOPT_COMMAND), ("end", "satim recovery end")];
            let steps = frame.t.with("console-advice-recovery-blocked", &commands);
            let why = frame.name("obstacle", obstacle);
            ("recovery-blocked", format!("{why} {steps}"))
        }
    };
    Alert {
        cause,
        figure,
        advice,
        page: None,
    }
}
