//! What a merchant may not ask for, because the host or the other merchants would pay for it.

use std::time::Duration;

use url::Url;

use super::Fault;
use crate::settings::{Gateway, Settings, Wait};
use crate::text::i18n::LANGUAGES;

const MAX_TEXT_CHARS: usize = 2000;
/// Fluent parses them by recursion, so deep ones would overflow the stack.
const MAX_TEXT_BRACKETS: usize = 32;
/// Each call holds a connection for this long when the gateway hangs.
const MAX_GATEWAY_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_FORMER_ACCOUNTS: usize = 16;

pub(super) fn faults(settings: &Settings) -> Vec<Fault> {
    let mut faults = texts(settings);
    if let Some(gateway) = &settings.gateway {
        check_gateway(gateway, settings.allow_private_urls, &mut faults);
    }
    faults
}

fn check_gateway(gateway: &Gateway, allows_any_host: bool, faults: &mut Vec<Fault>) {
    let former = gateway
        .former
        .iter()
        .map(|it| ("gateway.former", &it.base_url));
    for (key, base_url) in former.chain([("gateway.base_url", &gateway.base_url)]) {
        if !allows_any_host && base_url.as_deref().is_some_and(|url| !is_satims(url)) {
            let message = "a merchant's gateway must be SATIM's own, with https:// and a host under satim.dz. \
                           To rehearse with the simulator, set allow_private_urls = true in the settings file";
            faults.push(Fault::new(key, message));
        }
    }
    if gateway
        .timeout
        .is_some_and(|Wait(it)| it > MAX_GATEWAY_TIMEOUT)
    {
        let seconds = MAX_GATEWAY_TIMEOUT.as_secs();
        let message = format!("must be {seconds} seconds at most (MAX_GATEWAY_TIMEOUT)");
        faults.push(Fault::new("gateway.timeout", message));
    }
    faults.extend(check_former_accounts(gateway.former.len()).err());
    if gateway.renamed_from.len() > MAX_FORMER_ACCOUNTS {
        let message = format!("takes {MAX_FORMER_ACCOUNTS} names at most (MAX_FORMER_ACCOUNTS)");
        faults.push(Fault::new("gateway.renamed_from", message));
    }
}

pub(super) fn check_former_accounts(count: usize) -> Result<(), Fault> {
    if count <= MAX_FORMER_ACCOUNTS {
        return Ok(());
    }
    let message = format!(
        "a merchant keeps {MAX_FORMER_ACCOUNTS} former accounts at most (MAX_FORMER_ACCOUNTS)"
    );
    Err(Fault::new("gateway.former", message))
}

/// M6: no merchant decides what these names resolve to.
fn is_satims(base_url: &str) -> bool {
    Url::parse(base_url.trim()).is_ok_and(|url| {
        let host = url.domain().unwrap_or_default().trim_end_matches('.');
        // The host goes into the pages' security policy, where a semicolon would mean something.
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-".contains(c);
        url.scheme() == "https" && host.chars().all(is_plain) && host.ends_with(".satim.dz")
    })
}

fn texts(settings: &Settings) -> Vec<Fault> {
    let mut faults = Vec::new();
    for language in LANGUAGES {
        for (key, text) in settings.checkout.texts.of(language) {
            let message = if key.starts_with("console-") {
                "is a text of the console, which all merchants share".into()
            } else if text.chars().count() > MAX_TEXT_CHARS {
                format!("is longer than {MAX_TEXT_CHARS} characters (MAX_TEXT_CHARS)")
            } else if text.matches(['{', '(']).count() > MAX_TEXT_BRACKETS {
                format!(
                    "opens more than {MAX_TEXT_BRACKETS} braces and brackets (MAX_TEXT_BRACKETS)"
                )
            } else {
                continue;
            };
            faults.push(Fault::new(
                format!("checkout.texts.{language}.{key}"),
                message,
            ));
        }
    }
    faults
}

/// A page may be opened on either of a merchant's addresses, so its own adds no path.
pub(super) fn check_own_address(public_url: &str) -> Result<(), Fault> {
    let url = Url::parse(public_url.trim()).ok();
    if url.is_some_and(|url| url.path() == "/") {
        return Ok(());
    }
    let message = "must be an address with no path, such as https://pay.example.dz";
    Err(Fault::new("public_url", message))
}

pub(super) fn undecodable_logos(settings: &Settings) -> Vec<Fault> {
    let shop = settings.shop.logo_fault();
    let mut faults = Vec::from_iter(shop.map(|cause| Fault::new("shop.logo", cause)));
    let checkout = &settings.checkout;
    for (key, logo) in [
        ("checkout.card_logo", &checkout.card_logo),
        ("checkout.support_logo", &checkout.support_logo),
    ] {
        let decoded = logo
            .as_ref()
            .map(|it| satim_receipt::Logo::from_image(&it.bytes));
        faults.extend(decoded.and_then(Result::err).map(|it| Fault::new(key, it)));
    }
    faults
}
