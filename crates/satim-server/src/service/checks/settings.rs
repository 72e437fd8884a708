//! What a merchant would start with, and regret. None of these needs the network.

use jiff::{SignedDuration, Timestamp};
use satim::ReturnUrl;

use super::Finding;
use crate::settings::{Settings, Webhook};

pub(crate) const EXPIRY_NOTICE: SignedDuration =
    SignedDuration::from_hours(24 * EXPIRY_NOTICE_DAYS);
const EXPIRY_NOTICE_DAYS: i64 = 14;

/// Something that stops working when its last secret expires.
#[derive(Clone)]
pub(crate) struct Expiry {
    /// `setting`, `webhook`, `source` or `key`.
    pub kind: &'static str,
    pub name: String,
    pub at: Timestamp,
}

/// `stored` are the webhooks that the database holds.
pub(crate) fn expiries(settings: &Settings, stored: &[Webhook]) -> Vec<Expiry> {
    let mut lists = vec![("setting", "api_keys", &settings.api_keys)];
    let callbacks = settings.gateway.iter().map(|it| &it.callback_secrets);
    lists.extend(callbacks.map(|it| ("setting", "gateway.callback_secrets", it)));
    let webhooks = settings.webhooks.iter().chain(stored);
    lists.extend(webhooks.map(|it| ("webhook", &*it.name, &it.secrets)));
    lists.extend((settings.sources.iter()).map(|it| ("source", &*it.name, &it.secrets)));
    let ending = lists.into_iter().filter_map(|(kind, name, secrets)| {
        let (name, at) = (name.into(), secrets.end()?);
        Some(Expiry { kind, name, at })
    });
    ending.collect()
}

pub(crate) fn secrets(settings: &Settings, stored: &[Webhook]) -> Vec<Finding> {
    let now = Timestamp::now();
    let advice = "Add a new secret to the list, give it to the other side, and restart.";
    let mut findings = Vec::new();
    for Expiry { kind, name, at } in expiries(settings, stored) {
        let owner = match kind {
            "setting" => name.clone(),
            _ => format!("the {kind} {name:?}"),
        };
        if at <= now {
            let detail = format!("every secret of {owner} has expired");
            findings.push(Finding::fail("secrets", "secret-expired", detail, advice).about(name));
        } else if at <= now + EXPIRY_NOTICE {
            let detail =
                format!("the last secret of {owner} expires within {EXPIRY_NOTICE_DAYS} days");
            findings.push(Finding::warn("secrets", "secret-expiring", detail, advice).about(name));
        }
    }
    findings
}

/// When live, the rules of the settings refuse the same things outright.
pub(crate) fn public_url(settings: &Settings) -> Option<Finding> {
    let url = settings.public_url();
    let lack = if !url.starts_with("https:") {
        "is not HTTPS"
    } else if ReturnUrl::public(&url).is_err() {
        "is on a private host"
    } else {
        return Some(Finding::pass("public_url", "address-public", &url).about(&url));
    };
    let advice = "Before SATIM's tests, put a reverse proxy with a certificate in front, and set public_url to its address.";
    let finding = Finding::warn(
        "public_url",
        "address-private",
        format!("{url} {lack}"),
        advice,
    );
    (!settings.is_live()).then(|| finding.about(&url))
}

pub(crate) fn certification(settings: &Settings) -> Vec<Finding> {
    let (shop, checkout) = (&settings.shop, &settings.checkout);
    let gaps = [
        (
            shop.name == settings.app,
            "no-name",
            "the pages do not name the shop",
            "Set shop.name to the name that SATIM knows.",
        ),
        (
            shop.logo.is_none(),
            "no-logo",
            "the shop has no logo",
            "Set shop.logo to an image file.",
        ),
        (
            shop.terms_url.is_none(),
            "no-terms",
            "there are no terms of sale",
            "Set shop.terms_url to the page that holds them.",
        ),
        (
            checkout.card_logo.is_none(),
            "no-card-logo",
            "the pay button has no CIB/Edahabia logo",
            "Get it from SATIM or your bank, and set checkout.card_logo.",
        ),
        (
            checkout.support_logo.is_none(),
            "no-support-logo",
            "SATIM's support number has no logo",
            "Get it from SATIM, and set checkout.support_logo.",
        ),
        (
            !checkout.captcha,
            "no-captcha",
            "the checkout has no captcha",
            "Remove checkout.captcha = false.",
        ),
    ];
    let (name, mut findings) = ("certification", Vec::new());
    if let Some(cause) = shop.logo_fault() {
        let gap = format!("PDF receipts have no logo: {cause}");
        let advice = "Save the logo again, as a PNG if you can.";
        findings.push(Finding::warn(name, "no-receipt-logo", gap, advice));
    }
    if gaps.iter().all(|(is_open, ..)| !is_open) {
        let detail = "the shop's name, logos and terms are set, and the captcha is on";
        findings.push(Finding::pass(name, "pages-complete", detail));
    }
    for (_, code, gap, advice) in gaps.into_iter().filter(|(is_open, ..)| *is_open) {
        findings.push(Finding::warn(name, code, gap, advice));
    }
    findings
}
