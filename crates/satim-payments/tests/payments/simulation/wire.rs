//! The way from a client to the simulator, with no socket. It can refuse a connection, and can
//! stop its caller just before or just after a call.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use axum::Router;
use axum::body::{Body, to_bytes};
use satim::{Endpoint, Request, Response, Transport, TransportError};
use satim_inbox::{Database, Outbox};
use satim_simulator::Simulator;
use tokio::sync::Notify;
use tower::ServiceExt;

use crate::shop::{Shop, client};

#[derive(Clone)]
pub(crate) struct Wire(Arc<Line>);

struct Line {
    gateway: Simulator,
    router: Router,
    refusals_left: AtomicU32,
    /// Counts down to the moment of the freeze, at which it is 1; 0 never freezes.
    moments_left: AtomicU32,
    frozen: Notify,
    thawed: Notify,
}

impl Wire {
    pub(crate) fn to(gateway: &Simulator) -> Self {
        Self::by(gateway, gateway.router())
    }

    /// Another wire to the same gateway.
    pub(crate) fn beside(&self) -> Self {
        Self::by(&self.0.gateway, self.0.router.clone())
    }

    fn by(gateway: &Simulator, router: Router) -> Self {
        Self(Arc::new(Line {
            gateway: gateway.clone(),
            router,
            refusals_left: AtomicU32::new(0),
            moments_left: AtomicU32::new(0),
            frozen: Notify::new(),
            thawed: Notify::new(),
        }))
    }

    /// Starts a service that reaches the gateway by this wire.
    pub(crate) async fn serve(&self, database: Database) -> Shop {
        let gateway = self.0.gateway.clone();
        let client = client(&gateway).transport(self.clone());
        Shop::assemble(Outbox::new(database), client, gateway).await
    }

    pub(crate) fn gateway(&self) -> &Simulator {
        &self.0.gateway
    }

    /// The next `times` registrations, refunds, captures or reversals get no connection.
    pub(crate) fn refuse_connections(&self, times: u32) {
        self.0.refusals_left.store(times, Ordering::SeqCst);
    }

    /// Stops the caller once: at 0 just before its next call, at 1 just after it, and so on.
    pub(crate) fn freeze_at(&self, moment: u32) {
        self.0.moments_left.store(moment + 1, Ordering::SeqCst);
    }

    /// Returns once the caller is stopped.
    pub(crate) async fn frozen(&self) {
        self.0.frozen.notified().await;
    }

    pub(crate) fn thaw(&self) {
        self.0.thawed.notify_one();
    }

    async fn pass_a_moment(&self) {
        if count_down(&self.0.moments_left) == 1 {
            self.0.frozen.notify_one();
            self.0.thawed.notified().await;
        }
    }

    async fn carry(&self, request: &Request) -> Result<Response, TransportError> {
        let is_a_change = matches!(
            request.endpoint(),
            Endpoint::Register | Endpoint::Refund | Endpoint::Deposit | Endpoint::Reverse
        );
        if is_a_change && count_down(&self.0.refusals_left) > 0 {
            return Err(TransportError::Unreachable);
        }
        let mut post = axum::http::Request::post(request.url());
        for (name, value) in request.headers() {
            post = post.header(*name, *value);
        }
        let post = post.body(Body::from(request.body().to_owned())).unwrap();
        let (head, body) = self
            .0
            .router
            .clone()
            .oneshot(post)
            .await
            .unwrap()
            .into_parts();
        let body = to_bytes(body, usize::MAX)
            .await
            .map_err(|_| TransportError::Interrupted)?;
        Ok(Response::new(head.status.as_u16(), body))
    }
}

impl Transport for Wire {
    async fn send(&self, request: &Request) -> Result<Response, TransportError> {
        self.pass_a_moment().await;
        let reply = self.carry(request).await;
        self.pass_a_moment().await;
        reply
    }
}

/// Gives what the counter was. It stops at 0.
fn count_down(counter: &AtomicU32) -> u32 {
    let lowered = counter.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |left| {
        left.checked_sub(1)
    });
    lowered.unwrap_or(0)
}
