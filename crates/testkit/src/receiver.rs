use std::io;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use axum::Router;
use axum::extract::State;
use axum::http::{HeaderMap, HeaderName, HeaderValue, StatusCode, Uri};
use axum::serve::Listener;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinHandle;

use crate::eventually_some;

/// A shop's webhook endpoint on loopback. It records every request, on any path.
#[derive(Debug)]
pub struct Receiver {
    address: SocketAddr,
    script: Shared,
    server: JoinHandle<()>,
}

/// One request, as the [`Receiver`] saw it.
#[derive(Clone, Debug)]
pub struct Received {
    /// The path and query, still percent-encoded.
    pub target: String,
    /// The request's headers.
    pub headers: HeaderMap,
    /// The request's body.
    pub body: String,
    /// The status it was answered with.
    pub status: u16,
}

#[derive(Debug, Default)]
struct Script {
    down: bool,
    delay: Duration,
    status: StatusCode,
    headers: HeaderMap,
    body: String,
    received: Vec<Received>,
}

#[derive(Clone, Debug, Default)]
struct Shared(Arc<Mutex<Script>>);

impl Shared {
    fn lock(&self) -> MutexGuard<'_, Script> {
        self.0.lock().expect("an unpoisoned lock")
    }
}

impl Receiver {
    /// Starts a receiver that answers 200.
    pub async fn start() -> Self {
        let socket = TcpListener::bind("127.0.0.1:0").await.expect("a free port");
        let address = socket.local_addr().expect("an address");
        let script = Shared::default();
        let router = Router::new().fallback(record).with_state(script.clone());
        let door = Door {
            socket,
            script: script.clone(),
        };
        let server = tokio::spawn(async move {
            axum::serve(door, router).await.expect("a running server");
        });
        Self {
            address,
            script,
            server,
        }
    }

    /// Its origin, such as `http://127.0.0.1:4000`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    /// Hangs up on new connections, and answers 503 on open ones, recording neither.
    /// The port stays bound, so that no other test can take it.
    pub fn go_down(&self) {
        self.script.lock().down = true;
    }

    /// Undoes [`go_down`](Self::go_down).
    pub fn come_up(&self) {
        self.script.lock().down = false;
    }

    /// Answers with this status from now on.
    pub fn answer(&self, status: u16) {
        self.answer_with(status, &[], "");
    }

    /// Answers with this status, these headers and this body from now on.
    pub fn answer_with(&self, status: u16, headers: &[(&'static str, &str)], body: &str) {
        let mut script = self.script.lock();
        script.status = StatusCode::from_u16(status).expect("a status");
        script.body = body.to_owned();
        script.headers = headers
            .iter()
            .map(|(name, value)| {
                let value = HeaderValue::from_str(value).expect("a header value");
                (HeaderName::from_static(name), value)
            })
            .collect();
    }

    /// Waits this long between recording a request and answering it.
    pub fn delay(&self, delay: Duration) {
        self.script.lock().delay = delay;
    }

    /// Every request so far, oldest first.
    pub fn received(&self) -> Vec<Received> {
        self.script.lock().received.clone()
    }

    /// Waits for at least `count` requests, and gives them all.
    pub async fn wait_for(&self, count: usize) -> Vec<Received> {
        eventually_some(&format!("{count} requests at the receiver"), || async {
            Some(self.received()).filter(|received| received.len() >= count)
        })
        .await
    }
}

impl Drop for Receiver {
    fn drop(&mut self) {
        self.server.abort();
    }
}

impl Received {
    /// The value of a header that must be there.
    pub fn header(&self, name: &str) -> &str {
        let value = self.headers.get(name).and_then(|value| value.to_str().ok());
        value.unwrap_or_else(|| panic!("no {name} header"))
    }

    /// The body, which must be JSON.
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.body).expect("a JSON body")
    }
}

async fn record(
    State(script): State<Shared>,
    uri: Uri,
    headers: HeaderMap,
    body: String,
) -> (StatusCode, HeaderMap, String) {
    let (delay, answer) = {
        let mut script = script.lock();
        if script.down {
            return (
                StatusCode::SERVICE_UNAVAILABLE,
                HeaderMap::new(),
                String::new(),
            );
        }
        let (target, status) = (uri.to_string(), script.status.as_u16());
        script.received.push(Received {
            target,
            headers,
            body,
            status,
        });
        (
            script.delay,
            (script.status, script.headers.clone(), script.body.clone()),
        )
    };
    if !delay.is_zero() {
        tokio::time::sleep(delay).await;
    }
    answer
}

struct Door {
    socket: TcpListener,
    script: Shared,
}

impl Listener for Door {
    type Io = TcpStream;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (TcpStream, SocketAddr) {
        loop {
            let connection = Listener::accept(&mut self.socket).await;
            if !self.script.lock().down {
                return connection;
            }
        }
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }
}
