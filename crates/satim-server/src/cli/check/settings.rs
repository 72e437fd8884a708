//! What the service would start with, and its users would regret.

use super::Report;
use crate::settings::Settings;

pub(super) const NO_API_KEY: &str = "there is no API key, so /v1 and /metrics refuse everybody";

pub(super) fn check_api_keys(settings: &Settings, report: &mut Report) {
    if settings.api_keys.is_empty() {
        report.warn(
            "secrets",
            NO_API_KEY,
            "Make one with `satim keys create`, or put a long random text in api_keys.",
        );
    }
}

pub(super) fn check_console(settings: &Settings, report: &mut Report) {
    if !settings.operators.is_empty() {
        check_proxy(settings, report);
    }
}

/// The service speaks plain HTTP, so an HTTPS address means that a proxy is in front.
pub(super) fn check_proxy(settings: &Settings, report: &mut Report) {
    if settings.trusted_proxies.is_empty() && settings.public_url().starts_with("https:") {
        report.warn(
            "console",
            "every visitor has the proxy's address, so one stranger's wrong passwords lock all operators out",
            "List the proxy in trusted_proxies, and have it set X-Forwarded-For.",
        );
    }
}
