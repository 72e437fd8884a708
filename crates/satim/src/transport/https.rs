//! The built-in transport.

use std::path::{Path, PathBuf};
use std::time::Duration;

use reqwest::{Certificate, Proxy, redirect, retry};
use secrecy::{ExposeSecret, SecretString};

use super::diagnosis::{classify, missing_authorities};
use super::{Request, Response, Transport, TransportError};
use crate::{Error, MAX_REPLY_BYTES};

const IDLE_CONNECTION_LIFE: Duration = Duration::from_secs(30);

#[derive(Clone, Default)]
pub(crate) struct HttpsSettings {
    pub(crate) ca_file: Option<PathBuf>,
    pub(crate) proxy: Option<SecretString>,
}

impl HttpsSettings {
    /// These settings, with `other`'s in place of those that are not set.
    pub(crate) fn or(self, other: &Self) -> Self {
        Self {
            ca_file: self.ca_file.or_else(|| other.ca_file.clone()),
            proxy: self.proxy.or_else(|| other.proxy.clone()),
        }
    }
}

impl PartialEq for HttpsSettings {
    fn eq(&self, other: &Self) -> bool {
        let [ours, theirs] = [self, other].map(|it| it.proxy.as_ref().map(|it| it.expose_secret()));
        self.ca_file == other.ca_file && ours == theirs
    }
}

pub(crate) struct Https {
    pooled: reqwest::Client,
    /// For calls that move money. A kept connection that has died meanwhile fails in a way that
    /// cannot be told from a lost reply; a new one fails before anything is sent.
    unpooled: reqwest::Client,
}

impl Https {
    pub(crate) fn new(
        settings: &HttpsSettings,
        timeout: Duration,
        is_https: bool,
    ) -> Result<Self, Error> {
        let authorities = settings
            .ca_file
            .as_deref()
            .map(read_authorities)
            .transpose()?;
        let proxy = settings.proxy.as_ref().map(parse_proxy).transpose()?;
        let build = |idle_connections| {
            let mut builder = reqwest::Client::builder()
                .tls_backend_rustls()
                .redirect(redirect::Policy::none())
                .retry(retry::never())
                .no_proxy()
                // Ahead of the call's own timeout, which cannot tell whether anything was sent.
                .connect_timeout(timeout * 2 / 3)
                .pool_idle_timeout(IDLE_CONNECTION_LIFE)
                .pool_max_idle_per_host(idle_connections);
            if let Some(proxy) = &proxy {
                builder = builder.proxy(proxy.clone());
            }
            let extra = authorities.iter().flatten().cloned();
            // Without TLS there is no need for the system's authorities, which may be absent.
            builder = if is_https || proxy.is_some() {
                builder.tls_certs_merge(extra)
            } else {
                builder.tls_certs_only(extra)
            };
            builder.build().map_err(|_| match authorities {
                Some(_) => Error::invalid(
                    "ca_file",
                    "holds a certificate that cannot be used as an authority",
                ),
                None => missing_authorities(),
            })
        };
        Ok(Self {
            pooled: build(usize::MAX)?,
            unpooled: build(0)?,
        })
    }
}

impl Transport for Https {
    async fn send(&self, request: &Request) -> Result<Response, TransportError> {
        let client = if request.endpoint().is_operation() {
            &self.unpooled
        } else {
            &self.pooled
        };
        let mut post = client.post(request.url()).body(request.body().to_owned());
        for (name, value) in request.headers() {
            post = post.header(*name, *value);
        }
        let mut response = post.send().await.map_err(|error| classify(&error))?;
        let mut body = Vec::new();
        while body.len() <= MAX_REPLY_BYTES {
            match response
                .chunk()
                .await
                .map_err(|_| TransportError::Interrupted)?
            {
                Some(chunk) => body.extend_from_slice(&chunk),
                None => break,
            }
        }
        Ok(Response::new(response.status().as_u16(), body))
    }
}

fn read_authorities(path: &Path) -> Result<Vec<Certificate>, Error> {
    let invalid =
        |problem: &str| Error::invalid("ca_file", format_args!("{} {problem}", path.display()));
    let bytes =
        std::fs::read(path).map_err(|cause| invalid(&format!("cannot be read: {cause}")))?;
    // Browsers export a `.cer` as DER, which opens with a long-form ASN.1 sequence.
    let found = if bytes.starts_with(&[0x30, 0x82]) {
        Certificate::from_der(&bytes).map(|certificate| vec![certificate])
    } else {
        Certificate::from_pem_bundle(bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes))
    };
    found
        .ok()
        .filter(|found| !found.is_empty())
        .ok_or_else(|| invalid("holds no certificate in PEM or DER form"))
}

/// The error never repeats the URL, which may hold a password.
fn parse_proxy(text: &SecretString) -> Result<Proxy, Error> {
    url::Url::parse(text.expose_secret().trim())
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https"))
        .and_then(|url| Proxy::all(url).ok())
        .ok_or_else(|| {
            Error::invalid(
                "proxy",
                "must be a URL like http://host:3128, with any login percent-encoded",
            )
        })
}
