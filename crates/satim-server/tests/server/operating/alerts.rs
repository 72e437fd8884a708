//! The example alerts see the first of anything.

use testkit::{TestDatabase, repository_root};
use tokio::process::Command;

use crate::harness::Shop;

#[tokio::test]
#[ignore = "needs promtool"]
async fn prometheus_raises_each_alert_when_it_should() {
    let mut promtool = Command::new("promtool");
    promtool.current_dir(repository_root().join("crates/satim-server/tests/scripts/alerts"));
    promtool.args(["test", "rules", "minutes.yml", "weeks.yml"]);
    let output = promtool.output().await.unwrap();
    let said = [output.stdout, output.stderr].concat();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&said)
    );
}

#[tokio::test]
async fn the_gateway_s_counters_are_there_at_zero_before_the_first_call() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let scrape = shop.server.get("/metrics").await.text();
    for series in [
        r#"satim_gateway_errors_total{endpoint="register.do",kind="invalid_credentials"}"#,
        r#"satim_gateway_errors_total{endpoint="registerPreAuth.do",kind="timeout"}"#,
        r#"satim_gateway_request_duration_seconds_count{endpoint="register.do"}"#,
    ] {
        assert!(scrape.contains(&format!("\n{series} 0\n")), "no {series}");
    }
}
