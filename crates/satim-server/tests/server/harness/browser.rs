use serde_json::Value;
use tokio::sync::Semaphore;

/// More browsers than this would starve the tests that run beside them.
static BROWSERS: Semaphore = Semaphore::const_new(2);

/// Runs a script of `tests/scripts/browser` against the service that `service` describes.
pub(crate) async fn browse(script: &str, language: &str, service: Value) {
    let _turn = BROWSERS.acquire().await.unwrap();
    let script = format!("crates/satim-server/tests/scripts/browser/{script}.js");
    testkit::node(&script, &[language], &service.to_string()).await;
}
