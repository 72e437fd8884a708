//! Prometheus metrics. Every label takes its values from the code, the settings or a capped list
//! of merchants, never from a request, so their number is bounded.
//! `docs/reference/operations.md` lists them.

mod backlog;

use std::time::Duration;

use axum::http::StatusCode;
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::Registry;
use satim::{CircuitState, Endpoint, ErrorKind};

use self::backlog::Backlog;
use super::{Merchant, Service};

const PREFIX: &str = "satim";
const SECONDS: [f64; 11] = [
    0.005, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0,
];

type Labels<const N: usize> = [(&'static str, String); N];
type Durations<const N: usize> = Family<Labels<N>, Histogram>;

/// What this process has seen. The rest is read from the database at each scrape.
#[derive(Clone)]
pub(crate) struct Metrics {
    requests: Durations<2>,
    refusals: Family<Labels<1>, Counter>,
    gateway_calls: Durations<1>,
    gateway_errors: Family<Labels<2>, Counter>,
}

impl Metrics {
    pub(crate) fn new() -> Self {
        Self {
            requests: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            refusals: Family::default(),
            gateway_calls: Family::new_with_constructor(|| Histogram::new(SECONDS)),
            gateway_errors: Family::default(),
        }
    }

    pub(crate) fn count_request(&self, route: &str, status: StatusCode, took: Duration) {
        let labels = [("route", route.into()), ("status", status.as_str().into())];
        self.requests
            .get_or_create(&labels)
            .observe(took.as_secs_f64());
    }

    pub(crate) fn count_refusal(&self, share: &'static str) {
        self.refusals
            .get_or_create(&[("share", share.into())])
            .inc();
    }

    pub(crate) fn gateway_observer(
        &self,
    ) -> impl Fn(Endpoint, Duration, Option<&satim::Error>) + Send + Sync + use<> {
        let (calls, errors) = (self.gateway_calls.clone(), self.gateway_errors.clone());
        // Prometheus sees no increase in a series that first appears at 1, so each begins at 0.
        for endpoint in Endpoint::ALL {
            let endpoint = ("endpoint", endpoint.to_string());
            drop(calls.get_or_create(std::array::from_ref(&endpoint)));
            for kind in ErrorKind::ALL {
                drop(errors.get_or_create(&[endpoint.clone(), ("kind", kind.to_string())]));
            }
        }
        move |endpoint, took, error| {
            let endpoint = ("endpoint", endpoint.to_string());
            calls
                .get_or_create(std::array::from_ref(&endpoint))
                .observe(took.as_secs_f64());
            if let Some(error) = error {
                errors
                    .get_or_create(&[endpoint, ("kind", error.kind().to_string())])
                    .inc();
            }
        }
    }

    fn register(&self, registry: &mut Registry) {
        registry.register(
            "http_request_duration_seconds",
            "Requests answered",
            self.requests.clone(),
        );
        registry.register(
            "http_requests_shed",
            "Requests that found their share full, and were told to try again",
            self.refusals.clone(),
        );
        registry.register(
            "gateway_request_duration_seconds",
            "Requests to the gateway",
            self.gateway_calls.clone(),
        );
        registry.register(
            "gateway_errors",
            "Requests to the gateway that failed",
            self.gateway_errors.clone(),
        );
    }
}

impl Service {
    /// This process, the home merchant, and the stored merchants that need attention.
    pub(crate) async fn all_metrics(&self, takes_writes: impl Future<Output = bool>) -> String {
        let (mut registry, home) = (Registry::with_prefix(PREFIX), self.home());
        self.metrics.register(&mut registry);
        register_circuit(&mut registry, &home);
        self.backups.register(&mut registry);
        let read = async {
            let (own, stored) = (Backlog::of(&home).await?, Backlog::of_stored(self).await?);
            own.register(&mut registry, &stored);
            registry.register(
                "clock_difference_seconds",
                "How far this machine's clock is ahead of the database's",
                ConstGauge::new(self.database.clock_difference().await?.as_secs_f64()),
            );
            anyhow::Ok(())
        };
        // An outage leaves these out rather than failing the scrape, when it is needed most.
        let (read, takes_writes) = tokio::join!(read, takes_writes);
        registry.register(
            "database_up",
            "1 if the database could be read and written during this scrape",
            ConstGauge::new(u64::from(read.is_ok() && takes_writes)),
        );
        encode(&registry)
    }
}

impl Merchant {
    /// Nothing of the process, or of another merchant.
    pub(crate) async fn own_metrics(&self) -> anyhow::Result<String> {
        let mut registry = Registry::with_prefix(PREFIX);
        register_circuit(&mut registry, self);
        Backlog::of(self).await?.register(&mut registry, &[]);
        Ok(encode(&registry))
    }
}

fn register_circuit(registry: &mut Registry, merchant: &Merchant) {
    if let Some(gateway) = &merchant.gateway {
        let is_open = gateway.client.circuit_state() != CircuitState::Closed;
        registry.register(
            "gateway_circuit_open",
            "1 while calls to the gateway are held back",
            ConstGauge::new(u64::from(is_open)),
        );
    }
}

fn encode(registry: &Registry) -> String {
    let mut text = String::new();
    text::encode(&mut text, registry)
        .map(|()| text)
        .unwrap_or_default()
}
