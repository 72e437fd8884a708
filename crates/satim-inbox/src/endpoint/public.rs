//! M6: a URL that a stranger typed is called only at an address on the public internet.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::LazyLock;
use std::time::Duration;

use ipnet::IpNet;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use tokio::net::lookup_host;

use crate::{Error, Result};

/// How long a person waits for a name to be checked.
const CHECK_TIMEOUT: Duration = Duration::from_secs(3);

/// All of IPv6 outside `2000::/3` is local, multicast or reserved, so it needs no line here.
static NOT_PUBLIC: LazyLock<Vec<IpNet>> = LazyLock::new(|| {
    let ranges = [
        "0.0.0.0/8",        // this network
        "10.0.0.0/8",       // private
        "100.64.0.0/10",    // carrier-grade NAT
        "127.0.0.0/8",      // loopback
        "168.63.129.16/32", // on Azure, the machine's own host
        "169.254.0.0/16",   // link-local, where clouds keep their metadata
        "172.16.0.0/12",    // private
        "192.0.0.0/24",     // protocol assignments
        "192.0.2.0/24",     // documentation
        "192.88.99.0/24",   // 6to4 relays
        "192.168.0.0/16",   // private
        "198.18.0.0/15",    // benchmarking
        "198.51.100.0/24",  // documentation
        "203.0.113.0/24",   // documentation
        "224.0.0.0/4",      // multicast
        "240.0.0.0/4",      // reserved, and broadcast
        "2001::/23",        // protocol assignments, such as Teredo
        "2001:db8::/32",    // documentation
        "2002::/16",        // 6to4
        "3fff::/20",        // documentation
    ];
    ranges
        .iter()
        .map(|range| range.parse().expect("a valid range"))
        .collect()
});

pub(super) fn is_public(address: IpAddr) -> bool {
    let address = match address {
        IpAddr::V6(address) => match carried_by(address) {
            Some(carried) => carried.into(),
            None if address.segments()[0] & 0xe000 == 0x2000 => address.into(),
            None => return false,
        },
        IpAddr::V4(_) => address,
    };
    !NOT_PUBLIC.iter().any(|range| range.contains(&address))
}

/// The IPv4 address that a mapped or a NAT64 address leads to. A machine that has only IPv6
/// reaches most shops through NAT64, so that form cannot simply be refused.
fn carried_by(address: Ipv6Addr) -> Option<Ipv4Addr> {
    match (address.segments(), address.octets()) {
        ([0x64, 0xff9b, 0, 0, 0, 0, ..], [.., a, b, c, d]) => Some(Ipv4Addr::new(a, b, c, d)),
        _ => address.to_ipv4_mapped(),
    }
}

/// The error shows no address: it is read by whoever chose the name.
fn keep_public(found: impl Iterator<Item = SocketAddr>) -> Result<Vec<SocketAddr>> {
    let public: Vec<_> = found.filter(|each| is_public(each.ip())).collect();
    if public.is_empty() {
        return Err(Error::invalid(
            "the URL's host has no public address, and private ones are not allowed",
        ));
    }
    Ok(public)
}

/// A name that does not resolve passes: its owner may not have published it yet.
pub(super) async fn check(name: &str) -> Result<()> {
    match tokio::time::timeout(CHECK_TIMEOUT, lookup_host((name, 0))).await {
        Ok(Ok(found)) => keep_public(found).map(drop),
        Ok(Err(_)) | Err(_) => Ok(()),
    }
}

/// The connection is made to the very addresses that were judged, so a name gains nothing by
/// changing its answer. It is not asked about a host that is written as an address.
pub(super) struct PublicResolver;

impl Resolve for PublicResolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let public = keep_public(lookup_host((name.as_str(), 0)).await?)?;
            Ok(Box::new(public.into_iter()) as Addrs)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn m6_only_addresses_on_the_public_internet_are_public() {
        let refused = "0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 100.127.255.255 127.0.0.1 127.9.9.9
            168.63.129.16 169.254.0.1 172.16.0.1 172.31.255.255 192.0.0.8 192.0.2.1 192.88.99.1
            192.168.1.1 198.19.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
            :: ::1 ::10.0.0.1 ::ffff:127.0.0.1 ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1
            100::1 2001::1 2001:2::1 2001:db8::1 2002:a00:1::1 3fff::1 5f00::1 fc00::1 fd00::1
            fe80::1 fec0::1 ff02::1";
        for address in refused.split_whitespace() {
            assert!(!is_public(address.parse().unwrap()), "{address}");
        }
        let allowed = "41.111.0.1 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0
            223.255.255.255 ::ffff:41.111.0.1 64:ff9b::41.111.0.1 2001:4340::1 2c0f:f000::1";
        for address in allowed.split_whitespace() {
            assert!(is_public(address.parse().unwrap()), "{address}");
        }
    }

    #[test]
    fn m6_a_name_with_both_kinds_of_address_keeps_the_public_ones() {
        let found = ["127.0.0.1:0", "41.111.0.1:0", "[fd00::1]:0"].map(|it| it.parse().unwrap());
        assert_eq!(keep_public(found.into_iter()).unwrap(), [found[1]]);
    }

    #[tokio::test]
    async fn m6_the_check_resolves_the_name() {
        let error = check("localhost").await.unwrap_err();
        assert!(error.to_string().contains("no public address"));
    }
}
