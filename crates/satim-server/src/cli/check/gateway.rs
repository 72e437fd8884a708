//! The way to the gateway, the credentials, and what the terminal may do.

use satim::{Capabilities, Capability, Endpoint, Error, ErrorKind, TransportError};

use super::Report;
use crate::settings::{Gateway, Settings};

/// The calls that the service makes beyond register and acknowledge, and what it loses without each.
const CALLS: [(Endpoint, &str); 6] = [
    (Endpoint::Refund, "refunds will fail"),
    (Endpoint::Deposit, "holds cannot be captured"),
    (Endpoint::Reverse, "holds cannot be released"),
    (
        Endpoint::Status,
        "paid orders are read with the acknowledgement instead, which works",
    ),
    (
        Endpoint::StatusExtended,
        "after a restore, the gateway cannot be searched for the orders that the backup lacks",
    ),
    (
        Endpoint::Decline,
        "a replaced or cancelled card page stays open, so a customer can still pay on it",
    ),
];

pub(super) async fn check(account: &Gateway, settings: &Settings, report: &mut Report) {
    // Why a client cannot be built is among the faults of the settings.
    let Some(client) = account
        .client(settings.environment)
        .ok()
        .and_then(|client| client.build().ok())
    else {
        return;
    };
    let url = client.base_url();
    let found = client.check_capabilities().await;
    if let Some(error) = found
        .as_ref()
        .err()
        .filter(|error| error.kind() != ErrorKind::InvalidCredentials)
    {
        return unreachable(url, error, report);
    }
    report.pass("gateway", format!("{url} answers"));
    if url.starts_with("https:") {
        report.pass("tls", "the gateway's certificate is trusted");
    }
    match found {
        Ok(capabilities) => {
            report.pass(
                "credentials",
                "the username and the password are accepted; only a payment tests terminal_id",
            );
            entitlements(&capabilities, report);
        }
        Err(error) => report.fail("credentials", error, credentials_advice(settings)),
    }
}

fn unreachable(url: &str, error: &Error, report: &mut Report) {
    if let Some(advice) = error.transport_error().and_then(tls_advice) {
        return report.fail("tls", format!("{url}: {error}"), advice);
    }
    let advice = match (error.kind(), error.http_status()) {
        (ErrorKind::Network | ErrorKind::Timeout, _) => {
            "Check gateway.base_url, and that this machine may reach it: gateway.proxy sets a proxy.\n\
             If it is the simulator's address, start `satim simulator`."
        }
        (_, Some(500..)) | (ErrorKind::Gateway, _) => {
            "The gateway is failing. Try again later, and tell SATIM if it lasts."
        }
        _ => {
            "This is not the gateway's API, or it is closed for maintenance. gateway.base_url must end in /payment/rest."
        }
    };
    report.fail("gateway", format!("{url}: {error}"), advice);
}

/// None if TLS is not what failed.
fn tls_advice(error: TransportError) -> Option<&'static str> {
    Some(match error {
        TransportError::UnknownAuthority | TransportError::Certificate => {
            "Get the authority's certificate from SATIM, and set gateway.ca_file to that file.\n\
             If SSL_CERT_FILE or SSL_CERT_DIR is set, it replaces the system's authorities."
        }
        TransportError::CertificateOutOfDate => {
            "Check this machine's date. If it is right, tell SATIM that its certificate is out of date."
        }
        TransportError::CertificateForAnotherHost => {
            "Check the host in gateway.base_url. It must be the name that SATIM gave you, and not an IP address."
        }
        TransportError::Handshake => {
            "Check the port in gateway.base_url. If it is the simulator's, write http:// and not https://.\n\
             Otherwise tell SATIM: the server must offer TLS 1.2 or 1.3."
        }
        _ => return None,
    })
}

/// The other platform is not tried: credentials go only where the settings send them.
fn credentials_advice(settings: &Settings) -> String {
    let other = if settings.is_live() { "test" } else { "live" };
    format!(
        "Check gateway.username and gateway.password. They are the API's, which may differ from those of SATIM's console.\n\
         Each environment has its own. This one is \"{}\": if yours are for the other, set environment = \"{other}\".",
        settings.environment
    )
}

fn entitlements(capabilities: &Capabilities, report: &mut Report) {
    let is_available = |endpoint| capabilities.get(endpoint) == Capability::Available;
    let (available, missing): (Vec<_>, Vec<_>) = CALLS
        .into_iter()
        .partition(|(endpoint, _)| is_available(*endpoint));
    if !available.is_empty() {
        let names: Vec<_> = available
            .iter()
            .map(|(endpoint, _)| endpoint.as_str())
            .collect();
        report.pass(
            "capabilities",
            format!("the terminal may use {}", names.join(", ")),
        );
    }
    for (endpoint, loss) in missing {
        let lack = match capabilities.get(endpoint) {
            Capability::NotPermitted => "the terminal is not entitled to",
            Capability::Unavailable => "the gateway does not offer",
            _ => {
                report.warn(
                    "capabilities",
                    format!("the reply to {endpoint} does not tell whether it may be used"),
                    "Check again later.",
                );
                continue;
            }
        };
        let detail = format!("{lack} {endpoint}: {loss}");
        match endpoint {
            Endpoint::Refund => report.fail(
                "capabilities",
                detail,
                "Ask SATIM, through your bank, to enable it.",
            ),
            Endpoint::Status => report.warn(
                "capabilities",
                detail,
                "Only `satim gateway status` needs it. SATIM can enable it.",
            ),
            Endpoint::StatusExtended => report.warn(
                "capabilities",
                detail,
                "Ask SATIM to enable it. Without it, a person may have to find those orders in SATIM's console.",
            ),
            Endpoint::Decline => report.warn(
                "capabilities",
                detail,
                "Ask SATIM to enable it. Without it, such a payment opens a review, where you can refund it.",
            ),
            _ => report.warn(
                "capabilities",
                detail,
                "If you use manual capture, ask SATIM to enable pre-authorisation.",
            ),
        }
    }
}
