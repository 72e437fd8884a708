//! Clients are generated from the served document, compiled, and run against the server.

use std::path::Path;

use satim_simulator::cards;
use serde_json::json;
use testkit::{TestDatabase, read_file, repository_root};
use tokio::process::Command;

use crate::harness::{API_KEY, Shop};

const SCRIPTS: &str = "crates/satim-server/tests/scripts/clients";

/// Puts the document and the shop's program in the shop's folder.
async fn prepare(shop: &Shop, script: &str) {
    let document = shop.server.get("/openapi.json").await;
    shop.folder.write("openapi.json", document.body);
    shop.folder
        .write(script, read_file(&format!("{SCRIPTS}/{script}")));
}

async fn run(folder: &Path, line: &str) {
    let mut words = line.split_whitespace();
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(folder).kill_on_drop(true);
    let output = command.output().await;
    let output = output.unwrap_or_else(|error| panic!("{line}: {error}"));
    let report = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{line}\n{report}");
}

#[tokio::test]
#[ignore = "needs Node.js, and `npm ci`"]
async fn a_typescript_client_compiles_and_runs() {
    let database = TestDatabase::sqlite();
    let shop = Shop::open(&database).await;
    let (paid, _) = shop.paid("paid").await;
    prepare(&shop, "shop.mts").await;
    let (folder, url) = (shop.folder.path(), &shop.server.url);
    let packages = repository_root().join("node_modules");
    std::os::unix::fs::symlink(packages, folder.join("node_modules")).unwrap();

    for line in [
        "node node_modules/.bin/openapi-typescript openapi.json --output satim.ts",
        "node node_modules/.bin/tsc --strict --skipLibCheck --module nodenext --types node shop.mts",
        &format!("node shop.mjs {url} {API_KEY} {paid}"),
    ] {
        run(folder, line).await;
    }
}

#[tokio::test]
#[ignore = "needs openapi-python-client and mypy on the PATH"]
async fn a_python_client_compiles_runs_and_survives_a_new_value_of_every_enum() {
    let database = TestDatabase::sqlite();
    let mail = "mail = { from = 'shop@example.dz', directory = 'mail' }";
    let shop = Shop::open_with(&database, mail).await;
    let (paid, _) = shop.paid("paid").await;
    let delivery = shop.delivered(&paid, "payment.paid").await;
    shop.folder
        .write("webhook.json", delivery.json().to_string());
    shop.keep_old_pages_open();
    let late = shop.create("late").await;
    let order = shop.attempt(&late).await;
    let cancel = format!("/v1/payments/{late}/cancel");
    shop.server.post(&cancel, json!({})).await.json(200);
    shop.gateway.pay(&order, cards::ACCEPTED).unwrap();
    shop.until_review(&late, "late_payment").await;
    prepare(&shop, "shop.py").await;
    let files_as_bytes = "content_type_overrides:\n  application/pdf: application/octet-stream\n  application/vnd.openxmlformats-officedocument.spreadsheetml.sheet: application/octet-stream";
    shop.folder.write("client.yaml", files_as_bytes);
    // That module is the same for any document, and mypy finds fault with it.
    let mypy = "[mypy]\n[mypy-satim_client.client]\nignore_errors = True";
    shop.folder.write("mypy.ini", mypy);

    let url = &shop.server.url;
    for line in [
        "openapi-python-client generate --path openapi.json --config client.yaml --meta none --fail-on-warning",
        "mypy --strict shop.py",
        &format!("python3 shop.py {url} {API_KEY} {paid} webhook.json"),
    ] {
        run(shop.folder.path(), line).await;
    }
}
