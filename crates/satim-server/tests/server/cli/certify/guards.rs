//! Where `certify` refuses to run, and what it leaves alone.

use satim_simulator::{Simulator, USERNAME};
use testkit::TestDatabase;

use super::{Bench, Run, scenario};
use crate::cli::{assert_says, run};
use crate::harness::{Agency, Shop};

#[tokio::test]
async fn it_runs_only_in_test() {
    let mut bench = Bench::new().await;
    bench.folder.set("environment = 'live'");
    assert_says(
        &run(&bench.folder, "certify", 1).await.stderr,
        &["only with environment = \"test\""],
    );
    assert!(bench.gateway.calls().is_empty());

    // `--report` makes no call, whatever the settings are.
    bench
        .folder
        .set("environment = 'test'\ngateway.base_url = 'https://cib.satim.dz/payment/rest'");
    assert_says(
        &run(&bench.folder, "certify --report", 1).await.stderr,
        &["live platform"],
    );
    assert!(!bench.folder.path().join("certification").exists());
}

#[tokio::test]
async fn a_folder_serves_one_run_and_one_gateway_and_is_never_overwritten() {
    let mut bench = Bench::new().await;
    let mut first = bench.start("");
    first.event("task").await;
    assert_says(
        &run(&bench.folder, "certify", 1).await.stderr,
        &["already using"],
    );
    first.kill().await;

    let other = Simulator::start().await.unwrap();
    bench
        .folder
        .set(&format!("gateway.base_url = '{}'", other.base_url()));
    assert_says(
        &run(&bench.folder, "certify", 1).await.stderr,
        &["another gateway", "--folder"],
    );

    let progress = bench
        .folder
        .write("certification/progress.json", "{\"format\": 1, ");
    assert_says(
        &run(&bench.folder, "certify", 1).await.stderr,
        &["progress.json", "--folder"],
    );
    assert_eq!(std::fs::read(progress).unwrap(), b"{\"format\": 1, ");
    assert!(other.calls().is_empty());
}

#[tokio::test]
async fn wrong_credentials_stop_the_run_and_answer_no_question() {
    let bench = Bench::new().await;
    bench.gateway.set_password(USERNAME, "another").unwrap();
    for name in ["accepted", "centimes", "status"] {
        let ran = run(&bench.folder, &format!("certify --only {name}"), 1).await;
        assert_says(&ran.stderr, &["credentials"]);
    }
    let summary = run(&bench.folder, "certify --report --json", 0)
        .await
        .json();
    assert!(
        summary["answers"]
            .as_array()
            .unwrap()
            .iter()
            .all(|it| it["answer"] == "unknown")
    );
}

#[tokio::test]
async fn v1_a_running_shop_learns_nothing_of_its_orders() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open_with(
        &database,
        "gateway.callback_secrets = ['simulator-callback-secret']",
    )
    .await;
    let options = "--only accepted,refund,callbacks --through-api";
    let summary = Run::start(&shop.folder, &shop.gateway, options)
        .finish(0)
        .await;
    assert_eq!(
        super::answer(&summary, "callbacks_signed")["value"],
        "verified"
    );

    let (id, order) = shop.paid("order-1").await;
    assert!(
        shop.server
            .events()
            .await
            .iter()
            .all(|it| it["data"]["id"] == id)
    );
    for it in shop.gateway.orders() {
        assert_eq!(it.order_number.len(), if it.id == order { 10 } else { 9 });
    }
}

#[tokio::test]
async fn a_stored_merchant_has_its_own_folder() {
    let database = TestDatabase::sqlite();
    let agency = Agency::open(&database).await;
    agency.add("bakery", "").await;
    let run = Run::start(
        &agency.folder,
        &agency.gateway,
        "--merchant bakery --only accepted",
    );
    assert_eq!(
        scenario(&run.finish(0).await, "accepted")["status"],
        "passed"
    );
    assert!(
        agency
            .folder
            .path()
            .join("certification-bakery/results.pdf")
            .exists()
    );
}

#[tokio::test]
async fn a_rehearsal_does_not_recommend_its_settings() {
    let bench = super::Bench::new().await;
    bench.start("--only centimes").finish(0).await;
    let said = bench.folder.run(&["certify", "--report"]).await.stdout;
    assert!(said.contains("Do not use them with SATIM:\n\n[gateway]\nallow_centimes = true"));
}
