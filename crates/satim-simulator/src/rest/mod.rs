//! The gateway's API, under `/payment/rest/`.

mod dispatch;
mod intake;
mod reading;
mod registration;
mod reply;

use std::sync::Arc;

use axum::Router;
use axum::extract::State;
use axum::http::uri::Authority;
use axum::http::{HeaderMap, header};
use axum::routing::get;

use self::intake::Answer;
pub(crate) use self::intake::Held;
use self::reply::Reply;
use crate::Endpoint;
use crate::form::Form;
use crate::gateway::Shared;

pub(crate) const BASE_PATH: &str = "/payment/rest";

/// A call as it arrived. A fault may keep it for later.
pub(crate) struct Request {
    endpoint: Endpoint,
    form: Form,
    origin: String,
}

pub(crate) fn routes() -> Router<Arc<Shared>> {
    Endpoint::ALL
        .iter()
        .fold(Router::new(), |router, &endpoint| {
            let handler = move |State(shared): State<Arc<Shared>>,
                                headers: HeaderMap,
                                form: Form| async move {
                let origin = origin(&shared, &headers);
                answer(
                    &shared,
                    Request {
                        endpoint,
                        form,
                        origin,
                    },
                )
                .await
            };
            router.route(
                &format!("{BASE_PATH}/{endpoint}"),
                get(handler).post(handler),
            )
        })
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
