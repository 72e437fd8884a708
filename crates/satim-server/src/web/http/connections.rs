//! Accepting connections, bounding them, and draining them at shutdown.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;
use tower::ServiceExt;

use super::SEND_TIMEOUT;
use super::capacity::{Occupancy, max_connections};
use super::client_address::Peer;

const MAX_HEADER_BYTES: usize = 64 * 1024;
/// Starting an attempt, the longest request, can take two calls to the gateway.
const DRAIN_TIMEOUT: Duration = Duration::from_secs(65);
/// After our last answer, a client that is silent for this long has finished sending.
const LINGER_TIMEOUT: Duration = Duration::from_secs(5);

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
    let slots = Arc::new(Semaphore::new(max_connections()));
    let (in_flight, stopping) = (TaskTracker::new(), CancellationToken::new());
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
        let connection = converse(
            http.clone(),
            stream,
            peer,
            router.clone(),
            Arc::clone(&slots),
            stopping.child_token(),
        );
        let connection = in_flight.track_future(connection);
        tokio::spawn(async move {
            if let Some(stream) = connection.await {
                drop(timeout(SEND_TIMEOUT, linger(stream)).await);
            }
            drop(slot);
        });
    }
    drop(listener);
    stopping.cancel();
    in_flight.close();
    if timeout(DRAIN_TIMEOUT, in_flight.wait()).await.is_err() {
        tracing::warn!("some requests did not finish in time, and were cut off");
    }
}

/// Answers a connection's requests. Gives the stream back, unless its client was too slow.
async fn converse(
    http: http1::Builder,
    mut stream: TcpStream,
    peer: SocketAddr,
    router: Router,
    slots: Arc<Semaphore>,
    stopping: CancellationToken,
) -> Option<TcpStream> {
    tune(&stream);
    let handle = service_fn(move |mut request: hyper::Request<_>| {
        let facts = request.extensions_mut();
        facts.insert(Peer(peer.ip().to_canonical()));
        facts.insert(Occupancy(max_connections() - slots.available_permits()));
        router.clone().oneshot(request)
    });
    let ending = {
        let mut connection = pin!(http.serve_connection(TokioIo::new(&mut stream), handle));
        tokio::select! {
            ending = &mut connection => ending,
            () = stopping.cancelled() => {
                connection.as_mut().graceful_shutdown();
                connection.await
            }
        }
    };
    // A connection that fails is the client's affair, and is not logged.
    (!ending.is_err_and(|error| error.is_timeout())).then_some(stream)
}

/// Discards what the client is still sending. Closing on unread input resets the connection, and a
/// client that reads only once it has sent everything would never see why it was refused.
async fn linger(mut stream: TcpStream) {
    drop(stream.shutdown().await);
    let mut discarded = vec![0; 4 * 1024];
    while let Ok(Ok(1..)) = timeout(LINGER_TIMEOUT, stream.read(&mut discarded)).await {}
}

/// A socket works without these options, so failing to set one is no error.
fn tune(stream: &TcpStream) {
    drop(stream.set_nodelay(true));
    // Ends a connection whose client has stopped reading.
    #[cfg(target_os = "linux")]
    drop(socket2::SockRef::from(stream).set_tcp_user_timeout(Some(SEND_TIMEOUT)));
}
