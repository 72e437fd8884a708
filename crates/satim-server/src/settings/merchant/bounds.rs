//! What a merchant may not ask for, because the host or the other merchants would pay for it.

use std::time::Duration;

use toml::{Table, Value};
use url::Url;

use super::{Fault, LOGOS};
use crate::settings::{Gateway, Link, Settings, Wait};
use crate::text::i18n::LANGUAGES;

const MAX_TEXT_CHARS: usize = 2000;
const MAX_LINK_BYTES: usize = 2048;
/// Beside the logos. A save reads and writes it all while other changes wait.
const MAX_DOCUMENT_BYTES: usize = 256 * 1024;
/// Each call holds a connection for this long when the gateway hangs.
const MAX_GATEWAY_TIMEOUT: Duration = Duration::from_secs(120);
const MAX_FORMER_ACCOUNTS: usize = 16;

pub(super) fn faults(settings: &Settings) -> Vec<Fault> {
    let mut faults = texts(settings);
    faults.extend(long_links(settings));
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
pub(super) fn is_satims(base_url: &str) -> bool {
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
            } else if !has_only_plain_placeables(text) {
                r#"may have only a variable or a quoted sign between braces, as in { $shop } or {"*"}"#.into()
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

/// The rest of Fluent's syntax nests without limit, and can fail only when a page is shown.
fn has_only_plain_placeables(text: &str) -> bool {
    let is_plain = |inside: &str| match inside.trim().as_bytes() {
        [b'$', name @ ..] => name
            .iter()
            .all(|it| it.is_ascii_alphanumeric() || b"-_".contains(it)),
        [b'"', sign, b'"'] => *sign != b'\\',
        _ => false,
    };
    let mut placeables = text.split('{').skip(1);
    placeables.all(|rest| {
        rest.split_once('}')
            .is_some_and(|(inside, _)| is_plain(inside))
    })
}

pub(super) fn check_size(document: &Table) -> Result<(), Fault> {
    let mut rest = document.clone();
    for (table, key) in LOGOS {
        let table = rest.get_mut(table).and_then(Value::as_table_mut);
        table.and_then(|it| it.remove(key));
    }
    if rest.to_string().len() <= MAX_DOCUMENT_BYTES {
        return Ok(());
    }
    let message = format!(
        "without its logos, a merchant's settings have {MAX_DOCUMENT_BYTES} bytes at most (MAX_DOCUMENT_BYTES)"
    );
    Err(Fault::new("", message))
}

fn long_links(settings: &Settings) -> impl Iterator<Item = Fault> {
    let links = [
        ("shop.url", &settings.shop.url),
        ("shop.terms_url", &settings.shop.terms_url),
        (
            "checkout.payment_terms_url",
            &settings.checkout.payment_terms_url,
        ),
    ];
    let is_long = |link: &Option<Link>| link.as_ref().is_some_and(|it| it.0.len() > MAX_LINK_BYTES);
    let long = links.into_iter().filter(move |(_, link)| is_long(link));
    long.map(|(key, _)| {
        Fault::new(
            key,
            format!("is longer than {MAX_LINK_BYTES} bytes (MAX_LINK_BYTES)"),
        )
    })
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
