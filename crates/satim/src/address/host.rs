//! Which hosts are on the public internet. Parsed addresses are judged, never their spelling.

use std::net::IpAddr;
use std::sync::LazyLock;

use ipnet::IpNet;
use url::{Host, Url};

static NOT_PUBLIC: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let ranges = [
        "0.0.0.0/8",       // this network
        "10.0.0.0/8",      // private
        "100.64.0.0/10",   // carrier-grade NAT
        "127.0.0.0/8",     // loopback
        "169.254.0.0/16",  // link-local, where clouds keep their metadata
        "172.16.0.0/12",   // private
        "192.0.0.0/24",    // protocol assignments
        "192.168.0.0/16",  // private
        "198.18.0.0/15",   // benchmarking
        "224.0.0.0/4",     // multicast
        "240.0.0.0/4",     // reserved, and broadcast
        "::/96",           // unspecified, loopback, and IPv4-compatible
        "::ffff:0:0/96",   // IPv4-mapped
        "::ffff:0:0:0/96", // IPv4-translated
        "64:ff9b::/96",    // NAT64
        "64:ff9b:1::/48",  // local NAT64
        "2001::/32",       // Teredo
        "2002::/16",       // 6to4
        "fc00::/7",        // unique local
        "fe80::/10",       // link-local
        "fec0::/10",       // site-local
        "ff00::/8",        // multicast
    ];
    ranges
        .iter()
        .map(|range| range.parse().expect("a valid range"))
        .collect()
});

/// Names are not resolved: what a name points to today says nothing about tomorrow.
pub(super) fn is_public(url: &Url) -> bool {
    let address = match url.host() {
        Some(Host::Ipv4(address)) => IpAddr::V4(address),
        Some(Host::Ipv6(address)) => IpAddr::V6(address),
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            let reserved = matches!(name, "" | "localhost" | "metadata.google.internal");
            return !reserved && !name.ends_with(".localhost");
        }
        None => return false,
    };
    !NOT_PUBLIC.iter().any(|range| range.contains(&address))
}

/// Whether traffic stays on this machine or its own network. This is narrower than "not public":
/// a 6to4 address, for one, is neither.
pub(super) fn is_local(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback() || address.is_private(),
        Some(Host::Ipv6(address)) => address.is_loopback() || address.is_unique_local(),
        Some(Host::Domain(name)) => name.trim_end_matches('.') == "localhost",
        None => false,
    }
}

/// Whether an IPv4 address was written in octal, in hexadecimal, as one number, with escapes or
/// with parts left out. Parsers disagree on those, and nobody writes them by accident.
pub(super) fn is_disguised(text: &str, url: &Url) -> bool {
    let Some(Host::Ipv4(address)) = url.host() else {
        return false;
    };
    let after_scheme = text.split_once(':').map_or(text, |(_, rest)| rest);
    let mut parts = after_scheme
        .trim_start_matches(['/', '\\'])
        .split([':', '/', '\\', '?', '#']);
    parts.next() != Some(&address.to_string())
}
