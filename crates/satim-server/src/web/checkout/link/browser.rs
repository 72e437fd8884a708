//! The little that a link knows of a visitor: their network, and their browser's last payment.

use std::net::{IpAddr, Ipv6Addr};

use axum::http::HeaderMap;
use axum::http::header::{COOKIE, HeaderName, SET_COOKIE};
use cookie::time::Duration;
use cookie::{Cookie, SameSite};
use satim_billing::Link;
use secrecy::ExposeSecret;
use sha2::{Digest, Sha256};

use super::reading::KEY_PREFIX;
use crate::service::Service;
use crate::web::checkout::permanent::Arrival;

const NAME: &str = "satim_begun";
/// Longer than a link's payment stays open.
const LIFETIME: Duration = Duration::hours(2);
/// An IPv6 subscriber may have a whole /56 to choose from.
const HOST_BITS: u32 = 72;

/// It differs from one link to the next, so that it cannot follow a person.
pub(super) fn network(service: &Service, link: &Link, address: IpAddr) -> String {
    let network = match address.to_canonical() {
        IpAddr::V6(it) => Ipv6Addr::from_bits(it.to_bits() >> HOST_BITS << HOST_BITS).into(),
        other => other,
    };
    let secret = service.captcha_key.expose_secret();
    let digest = Sha256::digest(format!("visitor:{}:{network}:{secret}", link.id));
    hex::encode(&digest[..16])
}

/// The key lets this browser replace its payment, and cannot be used to see it.
pub(super) fn remember(arrival: &Arrival, link: &Link, key: &str) -> [(HeaderName, String); 1] {
    let cookie = Cookie::build((NAME, key))
        .path(arrival.path())
        .max_age(LIFETIME)
        .http_only(true)
        .secure(link.url.starts_with("https:"))
        .same_site(SameSite::Lax);
    [(SET_COOKIE, cookie.to_string())]
}

pub(super) fn last_key(headers: &HeaderMap) -> Option<String> {
    let lines = headers.get_all(COOKIE).iter();
    let lines = lines.map(|line| String::from_utf8_lossy(line.as_bytes()));
    let mut cookies = lines.flat_map(Cookie::split_parse).flatten();
    let ours = cookies.find(|it| it.name() == NAME && it.value().starts_with(KEY_PREFIX))?;
    Some(ours.value().into())
}
