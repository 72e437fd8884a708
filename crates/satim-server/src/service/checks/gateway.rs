//! The way to the gateway, the credentials, and what the terminal may do.

use satim::{Capabilities, Capability, Endpoint, Error, ErrorKind, TransportError};

use super::Finding;
use crate::settings::Settings;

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

/// It asks about an order that does not exist, so no order is made and no money moves.
pub(crate) async fn gateway(settings: &Settings) -> Vec<Finding> {
    let (account, environment) = (settings.gateway.clone(), settings.environment);
    // Its own client, so that the metrics count none of these errors. It loads certificates.
    let build = move || account?.client(environment).ok()?.build().ok();
    // Why a client cannot be built is among the faults of the settings.
    let Ok(Some(client)) = tokio::task::spawn_blocking(build).await else {
        return Vec::new();
    };
    let url = client.base_url();
    let found = client.check_capabilities().await;
    if let Some(error) = found
        .as_ref()
        .err()
        .filter(|error| error.kind() != ErrorKind::InvalidCredentials)
    {
        return vec![unreachable(url, error).about(url)];
    }
    let mut findings =
        vec![Finding::pass("gateway", "gateway-answers", format!("{url} answers")).about(url)];
    if url.starts_with("https:") {
        let detail = "the gateway's certificate is trusted";
        findings.push(Finding::pass("tls", "tls-trusted", detail));
    }
    match found {
        Ok(capabilities) => {
            findings.push(Finding::pass(
                "credentials",
                "credentials-accepted",
                "the username and the password are accepted; only a payment tests terminal_id",
            ));
            findings.extend(entitlements(&capabilities));
        }
        Err(error) => findings.push(Finding::fail(
            "credentials",
            "credentials-refused",
            error,
            credentials_advice(settings),
        )),
    }
    findings
}

fn unreachable(url: &str, error: &Error) -> Finding {
    let detail = format!("{url}: {error}");
    if let Some(advice) = error.transport_error().and_then(tls_advice) {
        return Finding::fail("tls", "tls-failed", detail, advice);
    }
    let (code, advice) = match (error.kind(), error.http_status()) {
        (ErrorKind::Network | ErrorKind::Timeout, _) => (
            "gateway-unreachable",
            "Check gateway.base_url, and that this machine may reach it: gateway.proxy sets a proxy.\n\
             If it is the simulator's address, start `satim simulator`.",
        ),
        (_, Some(500..)) | (ErrorKind::Gateway, _) => (
            "gateway-failing",
            "The gateway is failing. Try again later, and tell SATIM if it lasts.",
        ),
        _ => (
            "gateway-other",
            "This is not the gateway's API, or it is closed for maintenance. gateway.base_url must end in /payment/rest.",
        ),
    };
    Finding::fail("gateway", code, detail, advice)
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

fn entitlements(capabilities: &Capabilities) -> Vec<Finding> {
    let is_available = |endpoint| capabilities.get(endpoint) == Capability::Available;
    let (available, missing): (Vec<_>, Vec<_>) = CALLS
        .into_iter()
        .partition(|(endpoint, _)| is_available(*endpoint));
    let mut findings = Vec::new();
    if !available.is_empty() {
        let names = Vec::from_iter(available.iter().map(|(endpoint, _)| endpoint.as_str()));
        let detail = format!("the terminal may use {}", names.join(", "));
        let code = if missing.is_empty() {
            "calls-all"
        } else {
            "calls-some"
        };
        findings.push(Finding::pass("capabilities", code, detail));
    }
    for (endpoint, loss) in missing {
        findings.push(lacking(endpoint, capabilities.get(endpoint), loss).about(endpoint));
    }
    findings
}

fn lacking(endpoint: Endpoint, capability: Capability, loss: &str) -> Finding {
    let name = "capabilities";
    let lack = match capability {
        Capability::NotPermitted => "the terminal is not entitled to",
        Capability::Unavailable => "the gateway does not offer",
        _ => {
            let detail = format!("the reply to {endpoint} does not tell whether it may be used");
            return Finding::warn(name, "call-unclear", detail, "Check again later.");
        }
    };
    let detail = format!("{lack} {endpoint}: {loss}");
    let (code, advice) = match endpoint {
        Endpoint::Refund => {
            let advice = "Ask SATIM, through your bank, to enable it.";
            return Finding::fail(name, "no-refund", detail, advice);
        }
        Endpoint::Status => (
            "no-status",
            "Only `satim gateway status` needs it. SATIM can enable it.",
        ),
        Endpoint::StatusExtended => (
            "no-search",
            "Ask SATIM to enable it. Without it, a person may have to find those orders in SATIM's console.",
        ),
        Endpoint::Decline => (
            "no-decline",
            "Ask SATIM to enable it. Without it, such a payment opens a review, where you can refund it.",
        ),
        _ => (
            "no-holds",
            "If you use manual capture, ask SATIM to enable pre-authorisation.",
        ),
    };
    Finding::warn(name, code, detail, advice)
}
