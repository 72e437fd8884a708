use std::collections::BTreeMap;

use reqwest::Method;
use satim_simulator::{Endpoint, Fault, Misreport, Target, cards};
use serde_json::json;
use testkit::{TestDatabase, eventually, on_both_engines};

use crate::harness::inbox::source;
use crate::harness::{Inbox, NO_TIMER, Reply, Server, Shop};

/// Each series, by its name and labels.
async fn scrape(server: &Server) -> BTreeMap<String, f64> {
    let text = server.get("/metrics").await.text();
    assert!(text.ends_with("# EOF\n"), "{text}");
    let samples = text
        .lines()
        .filter(|line| !line.starts_with('#'))
        .map(|line| line.rsplit_once(' ').unwrap());
    samples
        .map(|(series, value)| (series.to_owned(), value.parse().unwrap()))
        .collect()
}

pub(crate) async fn until(server: &Server, series: &str, holds: impl Fn(f64) -> bool) {
    eventually(series, || async {
        scrape(server)
            .await
            .get(series)
            .is_some_and(|value| holds(*value))
    })
    .await;
}

on_both_engines!(
    async fn metrics_show_what_needs_a_person(database: &TestDatabase) {
        let mut shop = Shop::open_with(database, &[NO_TIMER, &source("monedo")].concat()).await;
        let calm = scrape(&shop.server).await;
        for gauge in [
            "open_reviews",
            "unknown_operations",
            "unreadable_attempts",
            "dead_jobs",
            "recovering",
            "charges_set_aside",
            "gateway_circuit_open",
        ] {
            assert_eq!(calm[&format!("satim_{gauge}")], 0.0);
        }
        assert_eq!(calm["satim_database_up"], 1.0);

        let odd = shop.create("order-1").await;
        let order = shop.pay(&odd, cards::ACCEPTED).await;
        shop.gateway
            .misreport(&order, Misreport::Currency("978".into()))
            .unwrap();
        shop.sync(&odd).await;
        let (id, _) = shop.paid_and_synced("order-2").await;
        shop.gateway.fault(Endpoint::Refund, Fault::Http(500));
        Reply::to(shop.operation(&id, "refunds", "key", json!({}))).await;
        until(&shop.server, "satim_open_reviews", |reviews| reviews == 2.0).await;
        let troubled = scrape(&shop.server).await;
        assert_eq!(troubled["satim_unknown_operations"], 1.0);
        assert_eq!(
            troubled[r#"satim_gateway_request_duration_seconds_count{endpoint="register.do"}"#],
            2.0
        );
        assert_eq!(
            troubled[r#"satim_gateway_errors_total{endpoint="refund.do",kind="http"}"#],
            1.0
        );

        shop.gateway
            .fault_until_cleared(Target::Any, Fault::Http(503));
        eventually("an open circuit", || async {
            shop.sync(&id).await;
            scrape(&shop.server).await["satim_gateway_circuit_open"] == 1.0
        })
        .await;
        until(&shop.server, "satim_unreadable_attempts", |attempts| {
            attempts == 1.0
        })
        .await;

        shop.restart_without_worker().await;
        assert_eq!(shop.server.offer("evt_1").await, 204);
        until(
            &shop.server,
            r#"satim_oldest_due_job_age_seconds{kind="webhook:shop"}"#,
            |age| age > 0.1,
        )
        .await;
    }
);

#[tokio::test]
async fn no_request_can_add_a_series_of_its_own() {
    let database = TestDatabase::sqlite();
    let Inbox { server, .. } = &Inbox::open(&database).await;
    assert_eq!(
        Reply::to(server.request(Method::GET, "/metrics"))
            .await
            .status,
        401
    );
    let mut series = Vec::new();
    for word in ["FIRST", "SECOND", "THIRD"] {
        for path in ["/", "/v1/jobs/", "/hooks/", "/pay/", "/healthz?"] {
            for method in [Method::GET, Method::POST, word.parse().unwrap()] {
                Reply::to(server.api(method, &format!("{path}{word}"))).await;
            }
        }
        series.push(
            scrape(server)
                .await
                .into_keys()
                .filter(|series| series.contains("http"))
                .collect::<Vec<_>>(),
        );
    }
    // The first scrape does not count itself.
    assert_eq!(series[1], series[2]);
    let counted =
        r#"satim_http_request_duration_seconds_count{route="/hooks/{source}",status="404"}"#;
    assert_eq!(scrape(server).await[counted], 3.0);
}
