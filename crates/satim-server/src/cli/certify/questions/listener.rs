//! An address of our own for callbacks. The service would refuse them: the orders are not in its books.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, anyhow};
use axum::Router;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use satim::ReturnUrl;
use satim::callback::MAX_CALLBACK_BYTES;
use tokio::net::TcpListener;
use url::{Url, form_urlencoded};

use crate::cli::certify::session::Session;
use crate::cli::serve;
use crate::service::CALLBACK_PATH;
use crate::settings::origin_of;

const MAX_CALLBACKS: usize = 20;
const RETURN: &str = "-return";

#[derive(Clone)]
pub(super) struct Received {
    pub method: String,
    pub fields: BTreeMap<String, String>,
}

#[derive(Default)]
pub(super) struct Heard {
    pub callbacks: Vec<Received>,
    /// Without this, silence may only mean that the address leads nowhere.
    pub is_reachable: bool,
}

#[derive(Clone)]
pub(super) struct Listener {
    pub address: SocketAddr,
    pub callback_url: ReturnUrl,
    /// The person's browser comes back here, which shows that the address works.
    pub return_url: ReturnUrl,
    /// Only the gateway and that browser know it.
    token: String,
    heard: Arc<Mutex<Heard>>,
}

impl Listener {
    /// Its error tells a person what to change.
    pub(super) fn open(session: &Session<'_>) -> anyhow::Result<(Self, TcpListener)> {
        let (options, gateway) = (session.options, Url::parse(&session.progress.base_url)?);
        let is_on_this_machine = matches!(
            gateway.host_str(),
            Some("127.0.0.1" | "localhost" | "[::1]")
        );
        let is_direct = is_on_this_machine && options.public_url.is_none();
        let usual = match is_direct {
            true => (Ipv4Addr::LOCALHOST, 0).into(),
            false => session.settings.listen,
        };
        let address = options.listen.unwrap_or(usual);
        let socket = serve::listen(address).map_err(|_| {
            anyhow!(
                "certify cannot listen on {address}. Stop the service for this question, or give \
                 another address with --listen and --public-url."
            )
        })?;
        let address = socket.local_addr()?;
        let base = match &options.public_url {
            Some(url) => url.as_str().trim_end_matches('/').to_owned(),
            None if is_direct => origin_of(address),
            None => session.settings.public_url(),
        };
        let guard = match ReturnUrl::public(gateway.as_str()) {
            Ok(_) => ReturnUrl::public,
            Err(_) => ReturnUrl::allow_private,
        };
        let token = format!("certify-{:032x}", rand::random::<u128>());
        let url = |end: &str| {
            guard(&format!("{base}{CALLBACK_PATH}/{token}{end}"))
                .ok()
                .context("The gateway needs a public address to call. Set public_url, or give --public-url.")
        };
        let heard = Heard {
            is_reachable: is_direct,
            ..Heard::default()
        };
        let listener = Self {
            address,
            callback_url: url("")?,
            return_url: url(RETURN)?,
            token,
            heard: Arc::new(Mutex::new(heard)),
        };
        Ok((listener, socket))
    }

    pub(super) fn heard(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) async fn serve(self, socket: TcpListener) -> std::io::Result<()> {
        axum::serve(socket, Router::new().fallback(receive).with_state(self)).await
    }
}

async fn receive(State(listener): State<Listener>, request: Request) -> (StatusCode, &'static str) {
    let (head, body) = request.into_parts();
    // A proxy may have added or removed a prefix.
    let last_segment = head.uri.path().rsplit('/').next().unwrap_or_default();
    match last_segment.strip_prefix(&listener.token) {
        Some("") => {}
        Some(RETURN) => {
            listener.heard().is_reachable = true;
            return (StatusCode::OK, "Go back to satim certify.");
        }
        // Whatever is meant for the stopped service may be tried again.
        _ => return (StatusCode::SERVICE_UNAVAILABLE, ""),
    }
    let body = axum::body::to_bytes(body, MAX_CALLBACK_BYTES)
        .await
        .unwrap_or_default();
    let query = form_urlencoded::parse(head.uri.query().unwrap_or_default().as_bytes());
    let fields = query.chain(form_urlencoded::parse(&body));
    let fields = fields
        .map(|(name, value)| (name.into_owned(), value.into_owned()))
        .collect();
    let mut heard = listener.heard();
    if heard.callbacks.len() < MAX_CALLBACKS {
        let method = head.method.to_string();
        heard.callbacks.push(Received { method, fields });
    }
    (StatusCode::OK, "")
}
