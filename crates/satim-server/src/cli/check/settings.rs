//! What the service would start with, and its users would regret.

use jiff::{SignedDuration, Timestamp};
use satim::ReturnUrl;

use super::Report;
use crate::settings::Settings;

const EXPIRY_NOTICE_DAYS: i64 = 14;

pub(super) fn check_secrets(settings: &Settings, report: &mut Report) {
    if settings.api_keys.is_empty() {
        report.warn(
            "secrets",
            "there is no API key, so /v1 and /metrics refuse everybody",
            "Put a long random text in api_keys.",
        );
    }
    let mut lists = vec![("api_keys".to_owned(), &settings.api_keys)];
    lists.extend(
        settings
            .gateway
            .iter()
            .map(|gateway| ("gateway.callback_secrets".into(), &gateway.callback_secrets)),
    );
    lists.extend(
        settings
            .webhooks
            .iter()
            .map(|webhook| (format!("the webhook {:?}", webhook.name), &webhook.secrets)),
    );
    lists.extend(
        settings
            .sources
            .iter()
            .map(|source| (format!("the source {:?}", source.name), &source.secrets)),
    );

    let now = Timestamp::now();
    let soon = now + SignedDuration::from_hours(24 * EXPIRY_NOTICE_DAYS);
    for (owner, secrets) in lists.into_iter().filter(|(_, secrets)| !secrets.is_empty()) {
        let advice = "Add a new secret to the list, give it to the other side, and restart.";
        if secrets.live_at(now).next().is_none() {
            report.fail(
                "secrets",
                format!("every secret of {owner} has expired"),
                advice,
            );
        } else if secrets.live_at(soon).next().is_none() {
            report.warn(
                "secrets",
                format!("the last secret of {owner} expires within {EXPIRY_NOTICE_DAYS} days"),
                advice,
            );
        }
    }
}

/// When live, the rules of the settings refuse the same things outright.
pub(super) fn check_public_url(settings: &Settings, report: &mut Report) {
    let url = settings.public_url();
    let lack = if !url.starts_with("https:") {
        "is not HTTPS"
    } else if ReturnUrl::public(&url).is_err() {
        "is on a private host"
    } else {
        return report.pass("public_url", url);
    };
    if !settings.is_live() {
        let advice = "Before SATIM's tests, put a reverse proxy with a certificate in front, and set public_url to its address.";
        report.warn("public_url", format!("{url} {lack}"), advice);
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

pub(super) fn check_certification(settings: &Settings, report: &mut Report) {
    let (shop, checkout) = (&settings.shop, &settings.checkout);
    let gaps = [
        (
            shop.name == settings.app,
            "the pages do not name the shop",
            "Set shop.name to the name that SATIM knows.",
        ),
        (
            shop.logo.is_none(),
            "the shop has no logo",
            "Set shop.logo to an image file.",
        ),
        (
            shop.terms_url.is_none(),
            "there are no terms of sale",
            "Set shop.terms_url to the page that holds them.",
        ),
        (
            checkout.card_logo.is_none(),
            "the pay button has no CIB/Edahabia logo",
            "Get it from SATIM or your bank, and set checkout.card_logo.",
        ),
        (
            checkout.support_logo.is_none(),
            "SATIM's support number has no logo",
            "Get it from SATIM, and set checkout.support_logo.",
        ),
        (
            !checkout.captcha,
            "the checkout has no captcha",
            "Remove checkout.captcha = false.",
        ),
    ];
    if let Some(cause) = shop.logo_fault() {
        let gap = format!("PDF receipts have no logo: {cause}");
        report.warn(
            "certification",
            gap,
            "Save the logo again, as a PNG if you can.",
        );
    }
    if gaps.iter().all(|(is_open, ..)| !is_open) {
        report.pass(
            "certification",
            "the shop's name, logos and terms are set, and the captcha is on",
        );
    }
    for (_, gap, advice) in gaps.into_iter().filter(|(is_open, ..)| *is_open) {
        report.warn("certification", gap, advice);
    }
}
