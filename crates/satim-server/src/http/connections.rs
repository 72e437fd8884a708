//! Accepting connections, bounding them, and draining them at shutdown.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::server::graceful::GracefulShutdown;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tower::ServiceExt;

use super::SEND_TIMEOUT;
use super::client_address::Peer;

/// More wait in the system's queue until one closes.
const MAX_CONNECTIONS: usize = 4096;
const MAX_HEADER_BYTES: usize = 64 * 1024;
/// Starting an attempt, the longest request, can take two calls to the gateway.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(65);

/// Serves until `shutdown`, then finishes the requests in flight.
pub(crate) async fn serve(
    mut listener: TcpListener,
    router: Router,
    shutdown: impl Future<Output = ()>,
) {
    let mut http = http1::Builder::new();
    http.timer(TokioTimer::new())
        .header_read_timeout(SEND_TIMEOUT)
        .max_buf_size(MAX_HEADER_BYTES);
    let slots = Arc::new(Semaphore::new(MAX_CONNECTIONS));
    let connections = GracefulShutdown::new();
    let mut shutdown = pin!(shutdown);
    loop {
        let next = async {
            (
                Arc::clone(&slots).acquire_owned().await,
                Listener::accept(&mut listener).await,
            )
        };
        let (slot, (stream, peer)) = tokio::select! {
            next = next => next,
            () = &mut shutdown => break,
        };
        tune(&stream);
        let router = router.clone();
        let handle = service_fn(move |mut request: hyper::Request<_>| {
            request
                .extensions_mut()
                .insert(Peer(peer.ip().to_canonical()));
            router.clone().oneshot(request)
        });
        let connection = connections.watch(http.serve_connection(TokioIo::new(stream), handle));
        tokio::spawn(async move {
            // A connection that fails is the client's affair.
            drop(connection.await);
            drop(slot);
        });
    }
    drop(listener);
    if tokio::time::timeout(DRAIN_TIMEOUT, connections.shutdown())
        .await
        .is_err()
    {
        tracing::warn!("some requests did not finish in time, and were cut off");
    }
}

/// A socket works without these options, so failing to set one is no error.
fn tune(stream: &TcpStream) {
    drop(stream.set_nodelay(true));
    // Ends a connection whose client has stopped reading.
    #[cfg(target_os = "linux")]
    drop(socket2::SockRef::from(stream).set_tcp_user_timeout(Some(SEND_TIMEOUT)));
}
