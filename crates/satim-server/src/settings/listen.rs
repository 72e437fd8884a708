//! An address to listen on, in the settings or on the command line.

use std::net::{SocketAddr, ToSocketAddrs};

use serde::{Deserialize, Deserializer, de::Error as _};

/// A name with several addresses stands for its first IPv4 one. Every client reaches `localhost`
/// there, and some do not try IPv6.
pub(crate) fn listen_address(text: &str) -> Result<SocketAddr, &'static str> {
    let text = text.trim();
    let is_well_formed = text.rsplit_once(':').is_some_and(|(host, port)| {
        !host.is_empty() && !host.contains('/') && port.parse::<u16>().is_ok()
    });
    if !is_well_formed {
        return Err(
            "must be a host and a port, such as localhost:8080, 0.0.0.0:8080 or [::1]:8080",
        );
    }
    let found = text.to_socket_addrs().into_iter().flatten();
    let address = found.min_by_key(SocketAddr::is_ipv6);
    address.ok_or("has a host name that this machine does not know: try localhost or an IP address")
}

pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<SocketAddr, D::Error> {
    let value = toml::Value::deserialize(from)?;
    listen_address(value.as_str().unwrap_or_default()).map_err(D::Error::custom)
}
