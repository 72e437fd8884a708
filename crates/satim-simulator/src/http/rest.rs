//! The gateway's API, under `/payment/rest/`.

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};
use axum::routing::get;

use crate::Endpoint;
use crate::bank::addresses::API_PATH;
use crate::bank::api::{Answer, Form, Reply, Request};
use crate::http::Shared;

pub(crate) fn routes() -> Router<Arc<Shared>> {
    Endpoint::ALL
        .iter()
        .fold(Router::new(), |router, &endpoint| {
            let handler = move |State(shared): State<Arc<Shared>>,
                                headers: HeaderMap,
                                form: Form| async move {
                let origin = origin(&shared, &headers);
                let request = Request {
                    endpoint,
                    form,
                    origin,
                };
                travel(&shared).await;
                let reply = answer(&shared, request).await;
                travel(&shared).await;
                reply
            };
            router.route(
                &format!("{API_PATH}/{endpoint}"),
                get(handler).post(handler),
            )
        })
}

/// One way between the caller and the bank.
async fn travel(shared: &Shared) {
    if !shared.latency.is_zero() {
        tokio::time::sleep(shared.latency / 2).await;
    }
}

async fn answer(shared: &Shared, request: Request) -> Reply {
    let answer = shared.lock().receive(request);
    match answer {
        Answer::Now(reply) => reply,
        Answer::Never => {
            if shared.has_socket {
                shared.stop.cancelled().await;
            }
            Reply::Broken
        }
        Answer::OnRelease(reply) => {
            shared.call_held.notify_waiters();
            let released = shared.stop.run_until_cancelled(reply).await;
            released.and_then(Result::ok).unwrap_or(Reply::Broken)
        }
    }
}

/// A client trusts a form URL only on the origin it called, whichever of our names that is.
fn origin(shared: &Shared, headers: &HeaderMap) -> String {
    headers
        .get(header::HOST)
        .filter(|_| shared.follows_host)
        .and_then(|host| Authority::try_from(host.as_bytes()).ok())
        .map_or_else(|| shared.origin.clone(), |host| format!("http://{host}"))
}
