//! What a merchant would start with, and regret. None of these needs the network.

use jiff::{SignedDuration, Timestamp};
use satim::ReturnUrl;

use super::Finding;
use crate::settings::{Settings, Webhook};

const EXPIRY_NOTICE_DAYS: i64 = 14;

/// `stored` are the webhooks that the database holds.
pub(crate) fn secrets(settings: &Settings, stored: &[Webhook]) -> Vec<Finding> {
    let of_setting = |key: &str, secrets| (key.to_owned(), key.to_owned(), secrets);
    let of = |kind, name: &String, secrets| (format!("the {kind} {name:?}"), name.clone(), secrets);
    let mut lists = vec![of_setting("api_keys", &settings.api_keys)];
    let callbacks = settings.gateway.iter().map(|it| &it.callback_secrets);
    lists.extend(callbacks.map(|it| of_setting("gateway.callback_secrets", it)));
    let webhooks = settings.webhooks.iter().chain(stored);
    lists.extend(webhooks.map(|it| of("webhook", &it.name, &it.secrets)));
    lists.extend((settings.sources.iter()).map(|it| of("source", &it.name, &it.secrets)));

    let now = Timestamp::now();
    let soon = now + SignedDuration::from_hours(24 * EXPIRY_NOTICE_DAYS);
    let advice = "Add a new secret to the list, give it to the other side, and restart.";
    let mut findings = Vec::new();
    for (owner, name, secrets) in lists.into_iter().filter(|(.., it)| !it.is_empty()) {
        if secrets.live_at(now).next().is_none() {
            let detail = format!("every secret of {owner} has expired");
            findings.push(Finding::fail("secrets", "secret-expired", detail, advice).about(name));
        } else if secrets.live_at(soon).next().is_none() {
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
