use serde_json::json;
use testkit::{TestDatabase, on_both_engines};
use tokio::process::Command;

use crate::harness::{API_KEY, Shop, text};

const CHECKS: &str = "not_a_server_error,status_code_conformance,content_type_conformance,\
                      response_headers_conformance,response_schema_conformance,ignored_auth";

on_both_engines!(
    #[ignore = "needs Schemathesis on the PATH"]
    async fn schemathesis_finds_no_server_error_and_no_mismatch(database: &TestDatabase) {
        // With no encryption key, no generated URL becomes a webhook, and so none is ever called.
        let shop = Shop::open_with(database, r#"gateway.poll_interval = "15s""#).await;
        // With ids that exist, generated requests get past "not found".
        let paid = shop.create("paid").await;
        shop.pay(&paid, satim_simulator::cards::ACCEPTED).await;
        shop.server
            .post(&format!("/v1/payments/{paid}/sync"), json!({}))
            .await
            .json(200);
        let jobs = shop
            .server
            .get("/v1/jobs?kind=webhook:shop")
            .await
            .json(200);
        let ids = [
            ("^/v1/payments/.*", paid.as_str()),
            ("^/v1/jobs/.*", text(&jobs["data"][0], "id")),
        ];
        let known = ids.map(|(paths, id)| format!("[[operations]]\ninclude-path-regex = {paths:?}\nparameters = {{ \"path.id\" = {id:?} }}\n"));
        shop.folder.write("schemathesis.toml", known.concat());

        let output = Command::new("schemathesis")
            .args([
                "run",
                &format!("{}/openapi.json", shop.server.url),
                "--checks",
                CHECKS,
            ])
            .args(["--header", &format!("Authorization: Bearer {API_KEY}")])
            .args([
                "--max-examples",
                "20",
                "--seed",
                "1",
                "--no-color",
                "--suppress-health-check",
                "all",
            ])
            .current_dir(shop.folder.path())
            .kill_on_drop(true)
            .output()
            .await
            .unwrap();
        let report =
            String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
        println!("{report}");
        assert!(output.status.success());
    }
);
