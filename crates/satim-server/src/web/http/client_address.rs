//! Who is calling, when a proxy may stand between.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use axum::extract::{FromRef, FromRequestParts};
use axum::http::HeaderMap;
use axum::http::request::Parts;

use crate::service::Service;
use crate::settings::Network;

/// The other end of the connection.
#[derive(Clone, Copy)]
pub(super) struct Peer(pub IpAddr);

/// The nearest address, on the way back to the client, that is not one of `trusted_proxies`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ClientAddress(pub IpAddr);

impl<S: Send + Sync> FromRequestParts<S> for ClientAddress
where
    Service: FromRef<S>,
{
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Infallible> {
        let peer = parts
            .extensions
            .get()
            .map_or(Ipv4Addr::UNSPECIFIED.into(), |Peer(peer)| *peer);
        Ok(Self(behind(
            peer,
            &parts.headers,
            &Service::from_ref(state).settings.trusted_proxies,
        )))
    }
}

/// Each proxy appends the address that it saw, so the header is read from its end: whatever the
/// client wrote itself comes before the first address that we do not trust.
fn behind(peer: IpAddr, headers: &HeaderMap, proxies: &[Network]) -> IpAddr {
    let lines = headers.get_all("x-forwarded-for").iter().rev();
    let mut hops = lines
        .flat_map(|line| line.as_bytes().rsplit(|byte| *byte == b','))
        .map_while(address);
    let mut client = peer;
    while proxies.iter().any(|Network(range)| range.contains(&client))
        && let Some(hop) = hops.next()
    {
        client = hop;
    }
    client
}

fn address(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    let address = hop
        .parse()
        .or_else(|_| hop.parse().map(|with_port: SocketAddr| with_port.ip()));
    address.ok().map(|address| address.to_canonical())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn client(peer: &str, forwarded: &'static str) -> String {
        let headers = HeaderMap::from_iter([(
            "x-forwarded-for".parse().unwrap(),
            forwarded.parse().unwrap(),
        )]);
        let proxies = [Network("10.0.0.0/8".parse().unwrap())];
        behind(peer.parse().unwrap(), &headers, &proxies).to_string()
    }

    #[test]
    fn only_a_trusted_proxy_is_believed() {
        assert_eq!(client("192.0.2.1", "198.51.100.7"), "192.0.2.1");
        assert_eq!(client("10.0.0.1", "198.51.100.7"), "198.51.100.7");
        assert_eq!(
            client("10.0.0.1", "198.51.100.7:4000, 10.0.0.2"),
            "198.51.100.7"
        );
    }

    #[test]
    fn what_the_client_wrote_itself_is_not_believed() {
        assert_eq!(
            client("10.0.0.1", "10.9.9.9, 203.0.113.5, 198.51.100.7"),
            "198.51.100.7"
        );
        assert_eq!(client("10.0.0.1", "203.0.113.5, unknown"), "10.0.0.1");
    }
}
