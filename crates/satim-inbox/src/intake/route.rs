use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::{Body, HttpBody};
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request, State};
use axum::routing::post;
use bytes::Bytes;
use http::{HeaderMap, StatusCode};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use tokio::sync::Semaphore;
use tokio::time::timeout;

use super::arrival::Arrival;
use super::refusal::Refusal;
use super::{Intake, Source};
use crate::database::{GroupCommit, Grouped, TIMEOUT};
use crate::limits::MAX_BODY_BYTES;
use crate::outbox::Entry;
use crate::throttle::{Throttle, throttled_warn};
use crate::{Error, ErrorKind, Result, request_id};

const BODY_TIMEOUT: Duration = Duration::from_secs(30);
/// The most bytes of events that may wait for the disk. Past it, senders are told to come back.
const MAX_WAITING_BYTES: usize = 16 * MAX_BODY_BYTES;

struct Route {
    intake: Intake,
    writer: GroupCommit<Entry>,
    waiting_bytes: Semaphore,
    /// Apart, so that forged requests cannot hide an outage.
    refusals: Throttle,
    outages: Throttle,
}

pub(super) fn router<S>(intake: Intake) -> Router<S> {
    let route = Route {
        writer: GroupCommit::default(),
        intake,
        waiting_bytes: Semaphore::new(MAX_WAITING_BYTES),
        refusals: Throttle::default(),
        outages: Throttle::default(),
    };
    request_id::on_every_route(Router::new().route("/hooks/{source}", post(receive)))
        .with_state(Arc::new(route))
}

async fn receive(
    State(route): State<Arc<Route>>,
    name: Result<Path<String>, PathRejection>,
    request: Request,
) -> Result<StatusCode, Refusal> {
    let source = name
        .ok()
        .and_then(|Path(name)| route.intake.source(&name))
        .ok_or(Refusal::UnknownSource)?;
    let (head, body) = request.into_parts();
    let request_id = request_id::of(&head.headers);
    match route.accept(source, &head.headers, body, request_id).await {
        Ok(()) => Ok(StatusCode::NO_CONTENT),
        Err(error) => {
            if !matches!(error, Refusal::Storage(_)) {
                let source = source.name();
                throttled_warn!(route.refusals, source, request_id, result = "refused", %error, "event refused");
            }
            Err(error)
        }
    }
}

impl Route {
    /// J1: succeeds only once the event and its jobs are on disk. J6: calls no other server.
    async fn accept(
        &self,
        source: &Source,
        headers: &HeaderMap,
        body: Body,
        request_id: &str,
    ) -> Result<(), Refusal> {
        let outbox = &self.intake.outbox;
        let body = read(body).await?;
        source
            .verifier
            .verify(headers, &body, outbox.database().now())?;
        let environment = outbox.database().scope().environment();
        let arrival =
            Arrival::parse(source, headers, &body, environment).map_err(Refusal::Event)?;

        let stored = if source.filter.matches(&arrival.event_type) {
            let entry = arrival
                .entry(source, outbox, request_id)
                .map_err(Refusal::Event)?;
            self.store(entry).await.map(|()| "stored")
        } else {
            Ok("filtered")
        };
        let (source, event_id, event_type) = (source.name(), &*arrival.id, &*arrival.event_type);
        match stored {
            Ok(result) => {
                tracing::info!(
                    source,
                    event_id,
                    event_type,
                    request_id,
                    result,
                    "event accepted"
                );
                Ok(())
            }
            Err(error) => {
                let result = "unavailable";
                throttled_warn!(self.outages, source, event_id, event_type, request_id, result, %error, "event not stored");
                Err(Refusal::Storage(error))
            }
        }
    }

    async fn store(&self, entry: Entry) -> Result<()> {
        let outage = |message: &str| Error::new(ErrorKind::Outage, message);
        let bytes = u32::try_from(entry.bytes()).unwrap_or(u32::MAX);
        let _room = (self.waiting_bytes.try_acquire_many(bytes))
            .map_err(|_| outage("too many events are waiting for the disk (MAX_WAITING_BYTES)"))?;
        let written = timeout(TIMEOUT, self.writer.write(self.intake.database(), entry)).await;
        written.map_err(|_| outage("the database did not answer in time"))?
    }
}

async fn read(body: Body) -> Result<Bytes, Refusal> {
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Err(Refusal::TooLarge);
    }
    match timeout(BODY_TIMEOUT, Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(Refusal::TooLarge),
        _ => Err(Refusal::Incomplete),
    }
}
