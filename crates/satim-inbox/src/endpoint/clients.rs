use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use reqwest::Client;

use super::public::PublicResolver;
use crate::error::with_causes;
use crate::{Error, Result};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);

/// How an endpoint is reached.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Route {
    /// Plain HTTP to a private host.
    Plain,
    /// HTTPS to a private host.
    Private,
    /// HTTPS to any address, through the system's proxy if it has one.
    Trusted,
    /// HTTPS, to public addresses only (M6).
    PublicOnly,
}

/// One client for each route, made when it is first needed: loading certificates is costly.
/// Routes share no connection, so none can use one that its own rule would have refused.
#[derive(Default)]
pub(super) struct Clients(Mutex<HashMap<Route, Client>>);

impl Clients {
    pub(super) fn by(&self, route: Route) -> Result<Client> {
        let mut made = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(client) = made.get(&route) {
            return Ok(client.clone());
        }
        let client = build(route)?;
        made.insert(route, client.clone());
        Ok(client)
    }
}

/// A client that sends each request once, and only to the host that the request names.
fn build(route: Route) -> Result<Client> {
    let builder = Client::builder()
        .user_agent(concat!("satim/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .timeout(REQUEST_TIMEOUT);
    let builder = match route {
        // Spares loading the system's certificates, which may not be there.
        Route::Plain => builder.no_proxy().tls_certs_only([]),
        Route::Private => builder.no_proxy(),
        Route::Trusted => builder,
        // A proxy would resolve the name in our place.
        Route::PublicOnly => builder.no_proxy().dns_resolver(PublicResolver),
    };
    builder
        .build()
        .map_err(|error| Error::invalid(with_causes(&error)).context("cannot set up TLS"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn m6_a_name_that_resolves_to_a_private_address_is_not_connected_to() {
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let listener = listener.into_std().unwrap();
        let url = format!(
            "https://localhost:{}",
            listener.local_addr().unwrap().port()
        );
        let client = Clients::default().by(Route::PublicOnly).unwrap();
        let error = with_causes(&client.post(url).send().await.unwrap_err().without_url());
        assert!(error.contains("no public address"), "{error}");
        assert!(!error.contains("127.") && !error.contains("::1"), "{error}");
        let knock = listener.accept().unwrap_err();
        assert_eq!(knock.kind(), std::io::ErrorKind::WouldBlock);
    }
}
